// Comparison and selection.
#include <array>

#include "simulator/machine/instructions/float_format.hpp"
#include "simulator/machine/instructions/lanewise.hpp"
#include "simulator/machine/instructions/opcodes.hpp"

namespace casebook::simulator {
namespace {

// Two values are in exactly one of four relations, and a comparison is the set that it accepts.
// `detail` holds that set, and above it the operator that combines the result with a predicate.
namespace relation {
constexpr std::uint32_t less = 1, equal = 2, greater = 4, unordered = 8;
}  // namespace relation
enum class Combiner : std::uint8_t { none, conjunction, disjunction, difference };
constexpr unsigned combiner_shift = 4;

template <typename T>
std::uint32_t holds(std::uint32_t accepted, T a, T b) {
  std::uint32_t found = std::is_floating_point_v<T> ? relation::unordered : relation::equal;
  if constexpr (std::is_floating_point_v<T>) found = a == b ? relation::equal : found;
  found = a < b ? relation::less : found;
  found = a > b ? relation::greater : found;
  return (found & accepted) != 0 ? 1 : 0;
}

std::uint32_t combined(const Warp& warp, const Instruction& instruction, unsigned lane,
                       std::uint32_t result) {
  const auto combiner = static_cast<Combiner>(instruction.detail >> combiner_shift);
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
  if (!type.is_integer()) return holds(instruction.detail, number(a), number(b)) != 0;
  if (!type.is_signed()) return holds(instruction.detail, extend(a, type), extend(b, type)) != 0;
  return holds(instruction.detail, static_cast<std::int64_t>(extend(a, type)),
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
  const std::uint32_t accepted = instruction.detail;
  Lanes<std::uint32_t> result;
  for (unsigned lane = 0; lane < warp_size; ++lane)
    result[lane] = holds(accepted, static_cast<T>(a[lane]), static_cast<T>(b[lane]));
  commit(warp, instruction.operands[0], result, lanes);
}

std::uint32_t take_comparison(Decoder& decoder) {
  // In this order, the position of each is its set of relations less one.
  const std::optional<std::uint32_t> position = decoder.take_one_of(
      {"lt", "eq", "le", "gt", "ne", "ge", "num", "nan", "ltu", "equ", "leu", "gtu", "neu", "geu"});
  if (position) return *position + 1;
  constexpr std::array unsigned_sets{relation::less, relation::less | relation::equal,
                                     relation::greater, relation::greater | relation::equal};
  return unsigned_sets[decoder.require_one_of({"lo", "ls", "hi", "hs"})];
}

void bind_comparison(Decoder& decoder, ptx::Type type) {
  Instruction& instruction = decoder.instruction;
  instruction.source_type = type;
  instruction.detail = take_comparison(decoder);
  instruction.flushes_subnormals = decoder.take("ftz");
  decoder.source(type);
  decoder.source(type);
  if (const std::optional<std::uint32_t> combiner = decoder.take_one_of({"and", "or", "xor"})) {
    instruction.detail |= (*combiner + 1) << combiner_shift;
    decoder.source(ptx::types::pred);
  }
}

Handler decode_setp(Decoder& decoder) {
  const ptx::Type type = decoder.take_type();
  decoder.destination_and_predicate(ptx::types::pred);
  bind_comparison(decoder, type);
  if (type.is_half() || decoder.instruction.operand_count != 3 ||
      decoder.instruction.flushes_subnormals)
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

constexpr auto compare_table = std::to_array<Opcode>({
    {"setp", Domain::any, decode_setp},
    {"set", Domain::any, decode_set},
    {"selp", Domain::any, decode_selp},
    {"slct", Domain::any, decode_slct},
});

}  // namespace

std::span<const Opcode> compare_opcodes() { return compare_table; }

}  // namespace casebook::simulator
