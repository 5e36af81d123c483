// Sums, and products with a value that all threads share, are exact however they wrap. Whatever
// widens or compares a value needs it not to wrap between one thread and another.
#include "simulator/machine/fast_path/formulas.hpp"

#include <utility>

#include "simulator/machine/instructions/lanewise.hpp"

namespace casebook::simulator::fast_path {
namespace {

struct Interval {
  __int128_t lowest;
  __int128_t highest;
};

/// The threads' values as numbers of that type; none if they wrap.
std::optional<Interval> interval_of(const Formula& formula, ptx::Type type) {
  const std::uint64_t bits = extend(formula.first, type);
  const __int128_t first = type.is_signed() ? __int128_t{static_cast<std::int64_t>(bits)} : bits;
  if (formula.spread == nullptr) return Interval{first, first};
  const __int128_t count = __int128_t{1} << 8 * type.bytes;
  const __int128_t least = type.is_signed() ? -count / 2 : 0;
  const Interval interval{first + formula.spread->lowest, first + formula.spread->highest};
  if (interval.lowest < least || interval.highest >= least + count) return std::nullopt;
  return interval;
}

/// A comparison has a formula if all threads get the same answer.
std::optional<Formula> compare_formulas(const Instruction& instruction, const Formula* sources) {
  const std::optional<Interval> left = interval_of(sources[0], instruction.source_type);
  const std::optional<Interval> right = interval_of(sources[1], instruction.source_type);
  if (!left || !right) return std::nullopt;
  const auto bit_if = [](bool possible, Comparison relation) {
    return possible ? static_cast<unsigned>(relation) : 0;
  };
  const unsigned possible =
      bit_if(left->lowest < right->highest, Comparison::less) |
      bit_if(left->highest > right->lowest, Comparison::greater) |
      bit_if(left->lowest <= right->highest && right->lowest <= left->highest, Comparison::equal);
  const unsigned accepted = possible & static_cast<unsigned>(instruction.comparison);
  if (accepted != 0 && accepted != possible) return std::nullopt;
  return Formula{accepted != 0 ? 1U : 0U};
}

}  // namespace

inline std::optional<Formula> Formulas::combine(const Step& step, std::uint64_t first, Term left,
                                                Term right) {
  if (!step.instruction->operands[0].is_wide()) first = static_cast<std::uint32_t>(first);
  if (left.is_zero()) std::swap(left, right);
  if (left.is_zero()) return Formula{first};
  if (right.is_zero() && left.factor == 1) return Formula{first, left.spread};
  Sum& last = last_sums_[&step - plan_.steps.data()];
  if (last.left != left || last.right != right) last = {left, right, spreads_.sum(left, right)};
  if (!last.spread) return std::nullopt;
  return Formula{first, *last.spread};
}

std::optional<Formula> Formulas::multiply(const Step& step, const Formula* sources) {
  const Instruction& instruction = *step.instruction;
  Formula varying = sources[0];
  Formula shared = sources[1];
  if (shared.spread != nullptr) std::swap(varying, shared);
  if (shared.spread != nullptr) return std::nullopt;
  ptx::Type type = instruction.type;
  if (instruction.product == ProductPart::wide) {
    if (!interval_of(varying, type)) return std::nullopt;
  } else {
    // The sign changes no low bit, and as a negative number a factor may be small.
    type.family = ptx::Type::Family::signed_integer;
  }
  const std::uint64_t factor = extend(shared.first, type);
  const Formula addend = instruction.opcode == Opcode::multiply_add ? sources[2] : Formula();
  return combine(step, extend(varying.first, type) * factor + addend.first,
                 {varying.spread, static_cast<std::int64_t>(factor)}, {addend.spread, 1});
}

std::optional<Formula> Formulas::result_of(const Step& step, const Formula* sources) {
  const Instruction& instruction = *step.instruction;
  const Formula& a = sources[0];
  const Formula& b = sources[1];
  switch (step.rule) {
    case Step::Rule::copy:
      return combine(step, a.first + instruction.displacement, {a.spread, 1});
    case Step::Rule::add:
      return combine(step, a.first + b.first, {a.spread, 1}, {b.spread, 1});
    case Step::Rule::subtract:
      return combine(step, a.first - b.first, {a.spread, 1}, {b.spread, -1});
    case Step::Rule::negate:
      return combine(step, 0 - a.first, {a.spread, -1});
    case Step::Rule::multiply:
      return multiply(step, sources);
    case Step::Rule::shift:
      if (b.spread != nullptr || b.first >= 32) return std::nullopt;
      return combine(step, a.first << b.first, {a.spread, std::int64_t{1} << b.first});
    case Step::Rule::resize:
      if (instruction.type.bytes > instruction.source_type.bytes &&
          !interval_of(a, instruction.source_type)) {
        return std::nullopt;
      }
      return combine(step, extend(a.first, instruction.source_type), {a.spread, 1});
    case Step::Rule::order:
      return compare_formulas(instruction, sources);
    case Step::Rule::none:
      break;
  }
  return std::nullopt;
}

}  // namespace casebook::simulator::fast_path
