#include "simulator/tracer/losses.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <set>
#include <unordered_map>

namespace casebook::simulator::tracer {
namespace {

using evidence::OriginKind;
using Wide = __int128;

/// How a value is being read by the one that it feeds.
struct Reading {
  bool is_signed = true;
  bool forgives_wraps = false;

  std::size_t index() const { return (is_signed ? 1 : 0) + (forgives_wraps ? 2 : 0); }
};
constexpr std::array<Reading, 4> readings{
    {{false, false}, {true, false}, {false, true}, {true, true}}};

bool can_wrap(const Value& value) {
  return value.operation == Operation::add || value.operation == Operation::subtract ||
         value.operation == Operation::multiply || value.operation == Operation::shift_left;
}

/// PTX adds and multiplies without a sign. A variable's type shows it, or else what uses the value.
std::optional<bool> declared_sign(const Value& value, const Program& program) {
  const rec::Type& type = program.type(value.declared_type);
  if (type.size != value.type.bytes) return std::nullopt;
  if (type.kind == rec::Type::Kind::signed_integer) return true;
  return type.kind == rec::Type::Kind::unsigned_integer ? std::optional(false) : std::nullopt;
}

Reading reading_of_inputs(const Value& value, const Program& program, Reading reading,
                          Suspicion suspicion) {
  reading.is_signed = declared_sign(value, program).value_or(reading.is_signed);
  switch (value.operation) {
    case Operation::shift_right:
    case Operation::multiply_high:
      // A hash keeps the upper bits of a product that wrapped on purpose.
      reading.forgives_wraps |= suspicion == Suspicion::plain_mistakes && !value.type.is_signed();
      [[fallthrough]];
    case Operation::extend:
    case Operation::divide:
    case Operation::remainder:
    case Operation::minimum:
    case Operation::maximum:
    case Operation::absolute:
      reading.is_signed = value.type.is_signed();
      break;
    default:
      break;
  }
  return reading;
}

/// Empty for an operation that is not recomputed: its result stands, whatever came before.
std::optional<Wide> compute(const Value& value, Wide left, Wide right) {
  const bool shift_fits = right >= 0 && right < 64;
  switch (value.operation) {
    case Operation::add:
      return left + right;
    case Operation::subtract:
      return left - right;
    case Operation::multiply:
      return left * right;
    case Operation::multiply_high:
      return value.width() < 64 ? std::optional(left * right >> value.width()) : std::nullopt;
    case Operation::divide:
      return right != 0 ? std::optional(left / right) : std::nullopt;
    case Operation::remainder:
      // An unsigned remainder is in range whatever wrapped before it.
      return right != 0 && value.type.is_signed() ? std::optional(left % right) : std::nullopt;
    case Operation::shift_left:
      return shift_fits ? std::optional(left * (Wide{1} << right)) : std::nullopt;
    case Operation::shift_right:
      return shift_fits ? std::optional(left >> right) : std::nullopt;
    case Operation::bit_and:
      return left & right;
    case Operation::negate:
      return -left;
    case Operation::bit_not:
      return ~left;
    case Operation::minimum:
      return std::min(left, right);
    case Operation::maximum:
      return std::max(left, right);
    case Operation::absolute:
      return left < 0 ? -left : left;
    case Operation::extend:
    case Operation::narrow:
      return left;
    default:
      return std::nullopt;
  }
}

class Recomputation {
 public:
  Recomputation(const ValueGraph& graph, const Program& program, ValueId root, Suspicion suspicion)
      : graph_(graph), program_(program), suspicion_(suspicion) {
    for (const ValueId id : graph.feeding(root)) {
      if (is_scrambled(graph[id])) scrambled_.insert(id);
      std::array<Exact, readings.size()>& exact = exact_[id];
      for (const Reading reading : readings) exact[reading.index()] = recompute(id, reading);
    }
  }

  Blame blame(ValueId root, Reading of_root) const {
    Blame blame{.error = exact_.at(root)[of_root.index()].error};
    std::set<std::pair<ValueId, std::size_t>> visited;
    std::vector<std::pair<ValueId, Reading>> pending{{root, of_root}};
    while (!pending.empty()) {
      const auto [id, reading] = pending.back();
      pending.pop_back();
      const Exact& exact = exact_.at(id)[reading.index()];
      if (exact.error == 0 || !visited.emplace(id, reading.index()).second) continue;
      Damage& damage = blame.damaged[id];
      if (!damage.loss) damage = {true_value(id, reading), exact.loss, reading.is_signed};
      for (const ValueId input : graph_[id].inputs) {
        pending.emplace_back(input, reading_of_inputs(graph_[id], program_, reading, suspicion_));
      }
    }
    return blame;
  }

 private:
  struct Exact {
    std::int64_t error = 0;  ///< the true value minus the one held
    std::optional<OriginKind> loss;
    std::int64_t before_loss = 0;  ///< the result that the inputs, as held, should have given
  };

  /// Whether it is part of a hash, whose bits are meant to be lost.
  bool is_scrambled(const Value& value) const {
    constexpr std::uint64_t least_hash_factor = 1ULL << 30;
    const auto any_input = [&](auto test) {
      return std::any_of(value.inputs.begin(), value.inputs.end(), test);
    };
    const auto is_hash_factor = [&](ValueId id) {
      const Value& factor = graph_[graph_.behind_copies(id)];
      return factor.operation == Operation::literal && factor.bits % 2 == 1 &&
             std::min(factor.bits, 0 - static_cast<std::uint64_t>(factor.integer(true))) >=
                 least_hash_factor;
    };
    switch (value.operation) {
      case Operation::bit_xor:
        // Not the lane ^ 1 of a butterfly.
        return value.bits > 0xffff;
      case Operation::multiply:
        if (any_input(is_hash_factor)) return true;
        [[fallthrough]];
      case Operation::add:
      case Operation::shift_left:
      case Operation::narrow:
      case Operation::extend:
      case Operation::skipped:
      case Operation::copy:
        return any_input([&](ValueId id) { return scrambled_.contains(id); });
      default:
        return false;
    }
  }

  /// An input as it was held, or as it should have been.
  Wide input_of(const Value& value, std::size_t index, Reading reading, bool corrected) const {
    if (index >= value.inputs.size()) return 0;
    const ValueId id = value.inputs[index];
    const Value& input = graph_[id];
    // PTX subtracts a constant by adding its negative, whatever the type.
    const bool is_negative_constant =
        input.operation == Operation::literal &&
        (value.operation == Operation::add || value.operation == Operation::multiply ||
         value.operation == Operation::bit_and);
    const auto held =
        static_cast<std::uint64_t>(input.integer(reading.is_signed || is_negative_constant));
    return static_cast<std::int64_t>(held + (corrected ? exact_.at(id)[reading.index()].error : 0));
  }

  std::optional<Wide> result_of(const Value& value, Reading reading, bool corrected) const {
    return compute(value, input_of(value, 0, reading, corrected),
                   input_of(value, 1, reading, corrected));
  }

  Exact saturation_of(const Value& value, Reading reading) const {
    constexpr double largest = 0x1p62;
    const double real = graph_[value.inputs[0]].real();
    const std::int64_t held = value.integer(reading.is_signed);
    const double distance =
        std::abs(real - static_cast<double>(value.integer(value.type.is_signed())));
    if (distance < 1 || (held == 0 && suspicion_ == Suspicion::plain_mistakes)) return {};
    const auto wanted =
        static_cast<std::int64_t>(std::isnan(real) ? 0 : std::clamp(real, -largest, largest));
    return {static_cast<std::int64_t>(Wide{wanted} - held), OriginKind::saturation, wanted};
  }

  bool is_forgiven(ValueId id, Reading reading) const {
    const Value& value = graph_[id];
    if (scrambled_.contains(id) || value.width() == 64) return true;
    const bool narrows = value.operation == Operation::narrow;

    // The low bits of a pointer tell its alignment.
    if (narrows && graph_[value.inputs[0]].is_address && suspicion_ == Suspicion::plain_mistakes)
      return true;
    if (suspicion_ == Suspicion::any_loss) return false;
    if (narrows && (value.width() < 16 || graph_[graph_.behind_names(value.inputs[0])].is_split))
      return true;
    if (!narrows && reading.forgives_wraps) return true;
    // Unsigned arithmetic on what are really negative numbers.
    return !reading.is_signed && result_of(value, {true}, false) == value.integer(true);
  }

  /// `x - x / n * n`, as the optimiser writes `x % n`. It is in range whatever wrapped before it.
  bool is_remainder(const Value& value) const {
    if (value.operation != Operation::subtract) return false;
    const Value& product = graph_[value.inputs[1]];
    if (product.operation != Operation::multiply || value.bits >= graph_[product.inputs[1]].bits ||
        graph_[product.inputs[1]].operation != Operation::literal)
      return false;
    return graph_[product.inputs[0]].bits ==
           graph_[value.inputs[0]].bits / graph_[product.inputs[1]].bits;
  }

  /// A signed variable can be given an unsigned one that it cannot hold.
  Exact passed_on(const Value& value, Reading reading) const {
    const Exact& given = exact_.at(value.inputs[0])[reading.index()];
    const Value& input = graph_[graph_.behind_copies(value.inputs[0])];
    const bool changes_sign = value.operation == Operation::copy && value.width() < 64 &&
                              value.integer(true) < -(1 << 24) &&
                              declared_sign(value, program_) == true &&
                              declared_sign(input, program_) == false;
    if (!changes_sign) return {given.error};
    return {value.integer(false) - value.integer(true), OriginKind::wrap, value.integer(false)};
  }

  Exact recompute(ValueId id, Reading reading) const {
    const Value& value = graph_[id];
    if (value.inputs.empty() || !value.type.is_integer()) return {};
    if (value.operation == Operation::to_integer) return saturation_of(value, reading);
    if (suspicion_ == Suspicion::plain_mistakes && is_remainder(value)) return {};
    const Reading of_inputs = reading_of_inputs(value, program_, reading, suspicion_);
    if (value.passes_on()) return passed_on(value, of_inputs);
    const std::optional<Wide> local = result_of(value, of_inputs, false);
    const std::optional<Wide> exact = result_of(value, of_inputs, true);
    if (!local || !exact) return {};

    const std::int64_t held = value.integer(reading.is_signed);
    Exact result{static_cast<std::int64_t>(*exact - held)};
    if (*local == held) return result;
    if (!can_wrap(value) && value.operation != Operation::narrow)
      return {static_cast<std::int64_t>(*exact - *local)};
    if (is_forgiven(id, reading)) return {};
    const bool narrows = value.operation == Operation::narrow;
    result.loss = narrows ? OriginKind::narrowing : OriginKind::wrap;
    result.before_loss = static_cast<std::int64_t>(*local);
    return result;
  }

  std::int64_t true_value(ValueId id, Reading reading) const {
    const Exact& exact = exact_.at(id)[reading.index()];
    const Wide corrected = Wide{graph_[id].integer(reading.is_signed)} + exact.error;
    return static_cast<std::int64_t>(exact.loss ? exact.before_loss : corrected);
  }

  const ValueGraph& graph_;
  const Program& program_;
  Suspicion suspicion_;
  std::unordered_map<ValueId, std::array<Exact, readings.size()>> exact_;
  std::set<ValueId> scrambled_;
};

}  // namespace

bool Blame::has_loss() const {
  return std::ranges::any_of(damaged,
                             [](const auto& entry) { return entry.second.loss.has_value(); });
}

Blame find_losses(const ValueGraph& graph, const Program& program, ValueId root, bool is_signed,
                  Suspicion suspicion) {
  return Recomputation(graph, program, root, suspicion).blame(root, {is_signed});
}

}  // namespace casebook::simulator::tracer
