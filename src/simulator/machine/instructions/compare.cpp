// Comparison and selection.
#include <array>

#include "simulator/machine/instructions/float_format.hpp"
#include "simulator/machine/instructions/lanewise.hpp"
#include "simulator/machine/instructions/opcodes.hpp"

namespace casebook::simulator {
namespace {

constexpr std::uint32_t relations_in(Comparison comparison) {
  return static_cast<std::uint32_t>(comparison);
}

template <typename T>
std::uint32_t holds(Comparison comparison, T a, T b) {
  constexpr std::uint32_t equal = relations_in(Comparison::equal);
  std::uint32_t found = std::is_floating_point_v<T> ? relations_in(Comparison::unordered) : equal;
  if constexpr (std::is_floating_point_v<T>) found = a == b ? equal : found;
  found = a < b ? relations_in(Comparison::less) : found;
  found = a > b ? relations_in(Comparison::greater) : found;
  return (found & relations_in(comparison)) != 0 ? 1 : 0;
}

std::uint32_t combined(const Warp& warp, const Instruction& instruction, unsigned lane,
                       std::uint32_t result) {
  const Combiner combiner = instruction.combiner;
  if (combiner == Combiner::none) return result;
  const auto other = static_cast<std::uint32_t>(warp.read(instruction.sources()[2], lane) & 1);
  if (combiner == Combiner::conjunction) return result & other;
  return combiner == Combiner::disjunction ? result | other : result ^ other;
}

/// What `set` writes for true, in one half if its source is a pair.
std::uint32_t true_bits(const Instruction& instruction) {
  if (instruction.type.is_half()) return half_bits(1);
  if (instruction.type.is_float()) return std::bit_cast<std::uint32_t>(1.0F);
  return instruction.source_type.family == ptx::Type::Family::half_pair ? 0xffff : ~0U;
}

bool compares_true(const Instruction& instruction, std::uint64_t a, std::uint64_t b) {
  const ptx::Type type = instruction.source_type;
  const auto number = [&](std::uint64_t bits) -> double {
    if (type == ptx::types::f64) return std::bit_cast<double>(bits);
    const auto half = static_cast<std::uint16_t>(bits);
    if (type.is_half())
      return half_value(instruction.flushes_subnormals ? flushed_half(half) : half);
    const auto single = std::bit_cast<float>(static_cast<std::uint32_t>(bits));
    return instruction.flushes_subnormals ? flushed(single) : single;
  };
  if (!type.is_integer()) return holds(instruction.comparison, number(a), number(b)) != 0;
  if (!type.is_signed())
    return holds(instruction.comparison, extend(a, type), extend(b, type)) != 0;
  return holds(instruction.comparison, static_cast<std::int64_t>(extend(a, type)),
               static_cast<std::int64_t>(extend(b, type))) != 0;
}

/// Every form of set and setp.
void execute_compare(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  const bool is_pair = instruction.source_type.family == ptx::Type::Family::half_pair;
  const bool sets_predicates = instruction.operands[0].bytes == 1;
  for (const unsigned lane : EachLane{lanes}) {
    const std::uint64_t a = warp.read(instruction.sources()[0], lane);
    const std::uint64_t b = warp.read(instruction.sources()[1], lane);
    const bool result = compares_true(instruction, a, b);
    const bool second_result = is_pair ? compares_true(instruction, a >> 16, b >> 16) : !result;
    const std::uint64_t first = combined(warp, instruction, lane, result ? 1 : 0);
    const std::uint64_t second = combined(warp, instruction, lane, second_result ? 1 : 0);
    if (instruction.destination_count == 2) warp.write(instruction.operands[1], lane, second);
    warp.write(
        instruction.operands[0], lane,
        sets_predicates ? first : (first | (is_pair ? second << 16 : 0)) * true_bits(instruction));
  }
}

/// The plain setp that nvcc emits.
template <typename T>
void execute_setp(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  const Stored<T>* a = warp.values<Stored<T>>(instruction.operands[1]);
  const Stored<T>* b = warp.values<Stored<T>>(instruction.operands[2]);
  const Comparison comparison = instruction.comparison;
  Lanes<std::uint32_t> result;
  if constexpr (std::is_floating_point_v<T>) {
    for (unsigned lane = 0; lane < warp_size; ++lane)
      result[lane] = holds(comparison, a[lane], b[lane]);
  } else {
    // Two of the three relations hold just where the third does not.
    const std::uint32_t negates = std::has_single_bit(relations_in(comparison)) ? 0 : 1;
    const auto relation = static_cast<Comparison>(
        relations_in(comparison) ^ (negates != 0 ? relations_in(Comparison::ordered) : 0));
    if (relation == Comparison::greater) std::swap(a, b);
    for (unsigned lane = 0; lane < warp_size; ++lane) {
      const auto left = static_cast<T>(a[lane]);
      const auto right = static_cast<T>(b[lane]);
      result[lane] =
          ((relation == Comparison::equal ? left == right : left < right) ? 1 : 0) ^ negates;
    }
  }
  commit(warp, instruction.operands[0], result, lanes);
}

Comparison take_comparison(Decoder& decoder) {
  using enum Comparison;
  if (const std::optional<std::uint32_t> position = decoder.take_one_of({"lo", "ls", "hi", "hs"}))
    return std::array{less, less_equal, greater, greater_equal}[*position];
  return decoder.require_choice(less, {"lt", "eq", "le", "gt", "ne", "ge", "num", "nan", "ltu",
                                       "equ", "leu", "gtu", "neu", "geu"});
}

void bind_comparison(Decoder& decoder, ptx::Type type) {
  Instruction& instruction = decoder.instruction;
  instruction.source_type = type;
  instruction.comparison = take_comparison(decoder);
  instruction.flushes_subnormals = decoder.take("ftz");
  decoder.source(type);
  decoder.source(type);
  if (const std::optional<std::uint32_t> combiner = decoder.take_one_of({"and", "or", "xor"})) {
    instruction.combiner = static_cast<Combiner>(*combiner + 1);
    decoder.source(ptx::types::pred);
  }
}

Handler decode_setp(Decoder& decoder) {
  const ptx::Type type = decoder.take_type();
  decoder.destination_and_predicate(ptx::types::pred);
  bind_comparison(decoder, type);
  if (type.is_half() || decoder.instruction.operand_count != 3 ||
      decoder.instruction.flushes_subnormals ||
      (!type.is_float() && decoder.instruction.comparison >= Comparison::ordered))
    return execute_compare;
  const auto choose = []<typename T>(T) -> Handler { return execute_setp<T>; };
  return type.is_float() ? choose_type(decoder, type, Floats(), choose)
                         : choose_type(decoder, type, Integers(), choose);
}

Handler decode_set(Decoder& decoder) {
  decoder.destination(decoder.take_type());
  bind_comparison(decoder, decoder.take_type());
  return execute_compare;
}

template <typename T>
T select_if(T a, T b, std::uint32_t predicate) {
  return predicate != 0 ? a : b;
}

template <typename T, typename Condition>
T select_by_sign(T a, T b, Condition c) {
  return c >= 0 ? a : b;
}

template <typename T>
T select_by_flushed_sign(T a, T b, float c) {
  return select_by_sign(a, b, flushed(c));
}

ptx::Type bind_choices(Decoder& decoder) {
  const ptx::Type type = decoder.take_type();
  decoder.destination(type);
  decoder.source(type);
  decoder.source(type);
  return type;
}

Handler decode_selp(Decoder& decoder) {
  const ptx::Type type = bind_choices(decoder);
  decoder.source(ptx::types::pred);
  decoder.require(!decoder.instruction.sources().back().negated);
  return type.bytes == 8 ? Lanewise<select_if<std::uint64_t>>::execute
                         : Lanewise<select_if<std::uint32_t>>::execute;
}

Handler decode_slct(Decoder& decoder) {
  const ptx::Type type = bind_choices(decoder);
  const ptx::Type condition = decoder.take_type();
  decoder.require(condition.bytes == 4);
  decoder.source(condition);
  const bool flushes = decoder.take("ftz");
  return choose_type(decoder, type, Words(), [&]<typename T>(T) {
    if (flushes) return Lanewise<select_by_flushed_sign<T>>::execute;
    return condition.is_float() ? Lanewise<select_by_sign<T, float>>::execute
                                : Lanewise<select_by_sign<T, std::int32_t>>::execute;
  });
}

constexpr auto compare_table = std::to_array<OpcodeRow>({
    {"setp", Domain::any, Opcode::compare, decode_setp},
    {"set", Domain::any, Opcode::compute, decode_set},
    {"selp", Domain::any, Opcode::select, decode_selp},
    {"slct", Domain::any, Opcode::compute, decode_slct},
});

}  // namespace

std::span<const OpcodeRow> compare_opcodes() { return compare_table; }

}  // namespace casebook::simulator
