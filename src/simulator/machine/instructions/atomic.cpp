// atom and red. The lanes of a warp take their turns in order.
#include "simulator/machine/instructions/atomic.hpp"

#include <array>
#include <cstring>
#include <utility>

#include "simulator/machine/instructions/float_format.hpp"
#include "simulator/machine/instructions/lanewise.hpp"
#include "simulator/machine/instructions/memory_modifiers.hpp"
#include "simulator/machine/instructions/opcodes.hpp"
#include "simulator/machine/machine.hpp"
#include "simulator/machine/rivals.hpp"
#include "simulator/machine/warp_access.hpp"

namespace casebook::simulator {
namespace {

std::uint64_t atomic_sum(std::uint64_t old, std::uint64_t b, ptx::Type type,
                         evidence::Space space) {
  if (type.is_half()) {
    const auto half_sum = [&](unsigned shift) {
      return std::uint64_t{half_bits(half_value(static_cast<std::uint16_t>(old >> shift)) +
                                     half_value(static_cast<std::uint16_t>(b >> shift)))}
             << shift;
    };
    return half_sum(0) | half_sum(16);
  }
  if (type == ptx::types::f64) {
    // The adder at global memory passes a NaN on untouched.
    for (const std::uint64_t bits : {b, old}) {
      if (space == evidence::Space::global && std::isnan(std::bit_cast<double>(bits))) return bits;
    }
    return std::bit_cast<std::uint64_t>(std::bit_cast<double>(old) + std::bit_cast<double>(b));
  }
  if (type != ptx::types::f32) return old + b;
  // The adder at global memory has no subnormals.
  const auto flush = [space](float value) {
    return space == evidence::Space::global ? flushed(value) : value;
  };
  const auto number = [&](std::uint64_t bits) {
    return flush(std::bit_cast<float>(static_cast<std::uint32_t>(bits)));
  };
  return std::bit_cast<std::uint32_t>(canonical(flush(number(old) + number(b))));
}

template <typename T>
void execute_atomic(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  const std::span<const Operand> sources = instruction.sources();
  Rivals* const rivals = instruction.update == AtomicUpdate::compare_and_swap
                             ? warp.block().machine().rivals
                             : nullptr;
  bool any_unchanged = false;
  for (WarpAccess access(warp, instruction, lanes); access.next();) {
    for (const unsigned lane : EachLane{access.lanes()}) {
      T old;
      std::memcpy(&old, access.bytes(lane), sizeof(T));
      const auto b = static_cast<T>(warp.read(sources[1], lane));
      const T held = old;
      if (rivals != nullptr)
        old = static_cast<T>(rivals->found_by(warp, lane, access.bytes(lane), b, held));
      const auto value = static_cast<T>(
          atomic_result(instruction, access.space(), old, b, warp.read(sources.back(), lane)));
      if (old == held) std::memcpy(access.bytes(lane), &value, sizeof(T));
      if (instruction.destination_count != 0) warp.write(instruction.operands[0], lane, old);
      any_unchanged |= value == old;
    }
  }
  // As when a lock is taken already.
  if (any_unchanged) ++warp.polls;
}

template <typename T>
void execute_atomic_integer_sum(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  const T* const addends = warp.values<T>(instruction.sources()[1]);
  Lanes<T> unwanted;
  T* const olds = instruction.destination_count != 0 ? warp.values<T>(instruction.operands[0])
                                                     : unwanted.data();
  bool any_unchanged = false;
  for (WarpAccess access(warp, instruction, lanes); access.next();) {
    std::byte* const storage = access.storage();
    for (const unsigned lane : EachLane{access.lanes()}) {
      T& sum = *reinterpret_cast<T*>(storage + access.offsets()[lane]);
      const T addend = addends[lane];
      any_unchanged |= addend == 0;
      olds[lane] = std::exchange(sum, sum + addend);
    }
  }
  if (any_unchanged) ++warp.polls;
}

template <bool returns_old>
Handler decode_atomic(Decoder& decoder) {
  Instruction& instruction = decoder.instruction;
  take_space(decoder);
  take_ordering(decoder, Ordering::relaxed);
  decoder.take("noftz");
  const bool has_policy = take_cache_hints(decoder);
  const AtomicUpdate update = instruction.update = decoder.require_choice(
      AtomicUpdate::add, {"add", "min", "max", "inc", "dec", "and", "or", "xor", "exch", "cas"});
  const ptx::Type type = decoder.take_type();
  decoder.require((type.is_integer() || update == AtomicUpdate::add) &&
                  instruction.space != ptx::StateSpace::parameter);
  if (returns_old) decoder.destination(type);
  decoder.address(type.bytes);
  decoder.source(type);
  if (update == AtomicUpdate::compare_and_swap) decoder.source(type);
  drop_cache_policy(decoder, has_policy);
  if (is_integer_sum(instruction)) {
    return type.bytes == 4 ? execute_atomic_integer_sum<std::uint32_t>
                           : execute_atomic_integer_sum<std::uint64_t>;
  }
  return choose_type(decoder, type, Words(),
                     []<typename T>(T) -> Handler { return execute_atomic<T>; });
}

constexpr auto atomic_table = std::to_array<OpcodeRow>({
    {"atom", Domain::any, Opcode::atomic, decode_atomic<true>},
    {"red", Domain::any, Opcode::atomic, decode_atomic<false>},
});

}  // namespace

std::uint64_t atomic_result(const Instruction& instruction, evidence::Space space,
                            std::uint64_t old, std::uint64_t b, std::uint64_t c) {
  const ptx::Type type = instruction.type;
  const std::uint64_t sign = type.is_signed() ? 1ULL << (8 * type.bytes - 1) : 0;
  const bool is_less = (old ^ sign) < (b ^ sign);
  switch (instruction.update) {
    case AtomicUpdate::add:
      return atomic_sum(old, b, type, space);
    case AtomicUpdate::minimum:
      return is_less ? old : b;
    case AtomicUpdate::maximum:
      return is_less ? b : old;
    case AtomicUpdate::increment:
      return old >= b ? 0 : old + 1;
    case AtomicUpdate::decrement:
      return old == 0 || old > b ? b : old - 1;
    case AtomicUpdate::bit_and:
      return old & b;
    case AtomicUpdate::bit_or:
      return old | b;
    case AtomicUpdate::bit_xor:
      return old ^ b;
    case AtomicUpdate::compare_and_swap:
      return old == b ? c : old;
    case AtomicUpdate::exchange:
    case AtomicUpdate::none:
      break;
  }
  return b;
}

std::span<const OpcodeRow> atomic_opcodes() { return atomic_table; }

}  // namespace casebook::simulator
