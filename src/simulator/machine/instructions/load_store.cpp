// Loads, stores and fences.
#include <array>
#include <cstring>

#include "simulator/machine/instructions/lanewise.hpp"
#include "simulator/machine/instructions/memory_modifiers.hpp"
#include "simulator/machine/instructions/opcodes.hpp"
#include "simulator/machine/machine.hpp"
#include "simulator/machine/warp_access.hpp"

namespace casebook::simulator {
namespace {

/// Loads a T for every lane from `bytes_of(lane)`, and extends it as far as the register needs.
template <typename T, typename Register, typename BytesOf>
void gather_into(const Warp& warp, Operand destination, LaneMask lanes, std::size_t offset,
                 BytesOf bytes_of) {
  Lanes<Register> result;
  // Unrolled, the values are put together in vector registers. Stored one by one, they would stall
  // the wide loads that follow.
#pragma GCC unroll 32
  for (unsigned lane = 0; lane < warp_size; ++lane) {
    T value;
    std::memcpy(&value, bytes_of(lane) + offset, sizeof(T));
    result[lane] = static_cast<Register>(value);  // NOLINT(bugprone-signed-char-misuse): ld.s8
  }
  commit(warp, destination, result, lanes);
}

template <typename T, typename BytesOf>
void gather(const Warp& warp, const Instruction& instruction, LaneMask lanes, BytesOf bytes_of) {
  for (std::size_t element = 0; element < instruction.elements; ++element) {
    const Operand destination = instruction.operands[element];
    if (sizeof(T) == 8 || destination.is_wide()) {
      gather_into<T, std::uint64_t>(warp, destination, lanes, element * sizeof(T), bytes_of);
    } else {
      gather_into<T, std::uint32_t>(warp, destination, lanes, element * sizeof(T), bytes_of);
    }
  }
}

template <typename T, typename BytesOf>
void scatter(const Warp& warp, const Instruction& instruction, LaneMask lanes, BytesOf bytes_of) {
  const std::span<const Operand> values = instruction.stored_values();
  for (std::size_t element = 0; element < values.size(); ++element) {
    const std::byte* value = warp.values<std::byte>(values[element]);
    const std::size_t stride = values[element].is_wide() ? 8 : 4;
    const auto store = [&](unsigned lane) {
      std::memcpy(bytes_of(lane) + element * sizeof(T), value + lane * stride, sizeof(T));
    };
    if (lanes == all_lanes) {
#pragma GCC unroll 8
      for (unsigned lane = 0; lane < warp_size; ++lane) store(lane);
    } else {
      for (const unsigned lane : EachLane{lanes}) store(lane);
    }
  }
}

/// Whether memory and the register have the same layout, so that one copy moves the whole warp.
template <typename T>
bool is_plain_copy(const WarpAccess& access, const Instruction& instruction, Operand data) {
  return sizeof(T) >= 4 && access.is_contiguous() && instruction.elements == 1 &&
         data.bytes == sizeof(T);
}

auto bytes_by_lane(const WarpAccess& access) {
  return [storage = access.storage(), offsets = access.offsets().data()](unsigned lane) {
    return storage + offsets[lane];
  };
}

auto frame_parameter_of(const Warp& warp, const Instruction& instruction) {
  Activation& call = *warp.running().activation;
  return [first = call.parameter_area(0) + instruction.displacement,
          stride = call.lane_bytes()](unsigned lane) { return first + lane * stride; };
}

template <typename T>
void execute_load(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  if (instruction.ordering != Ordering::weak) ++warp.polls;
  for (WarpAccess access(warp, instruction, lanes); access.next();) {
    if (is_plain_copy<T>(access, instruction, instruction.operands[0])) {
      copy_lanes<T>(warp.values<T>(instruction.operands[0]), access.bytes(0));
    } else {
      gather<T>(warp, instruction, access.lanes(), bytes_by_lane(access));
    }
  }
}

template <typename T>
void execute_load_kernel_parameter(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  const std::byte* bytes =
      warp.block().machine().kernel_parameters().bytes + instruction.displacement;
  gather<T>(warp, instruction, lanes, [bytes](unsigned) { return bytes; });
}

template <typename T>
void execute_load_frame_parameter(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  gather<T>(warp, instruction, lanes, frame_parameter_of(warp, instruction));
}

template <typename T>
void execute_store(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  for (WarpAccess access(warp, instruction, lanes); access.next();) {
    if (is_plain_copy<T>(access, instruction, instruction.operands[1])) {
      copy_lanes<T>(access.bytes(0), warp.values<T>(instruction.operands[1]));
    } else {
      scatter<T>(warp, instruction, access.lanes(), bytes_by_lane(access));
    }
  }
}

template <typename T>
void execute_store_frame_parameter(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  scatter<T>(warp, instruction, lanes, frame_parameter_of(warp, instruction));
}

/// Returns the size of one lane's access.
std::uint32_t take_access_modifiers(Decoder& decoder) {
  take_space(decoder);
  take_ordering(decoder, decoder.take("cv") ? Ordering::relaxed : Ordering::weak);
  // Hints for caches that the simulator does not have.
  decoder.take_one_of({"ca", "cg", "cs", "lu", "wb", "wt"});
  decoder.take("nc");
  if (const std::optional<std::uint32_t> vector = decoder.take_one_of({"v2", "v4"})) {
    decoder.instruction.elements = *vector == 0 ? 2 : 4;
  }
  return decoder.take_type().bytes * decoder.instruction.elements;
}

Handler decode_ld(Decoder& decoder) {
  const Instruction& instruction = decoder.instruction;
  const bool has_policy = take_cache_hints(decoder);
  const std::uint32_t size = take_access_modifiers(decoder);
  decoder.destination(instruction.type, Decoder::Width::any);
  decoder.address(size);
  drop_cache_policy(decoder, has_policy);
  using Loaded = TypeList<std::int8_t, std::int16_t, std::int32_t, std::uint8_t, std::uint16_t,
                          std::uint32_t, std::uint64_t>;
  return choose_type(decoder, instruction.type, Loaded(), [&]<typename T>(T) -> Handler {
    if (instruction.named == Instruction::Named::kernel_parameter)
      return execute_load_kernel_parameter<T>;
    return instruction.named == Instruction::Named::no ? execute_load<T>
                                                       : execute_load_frame_parameter<T>;
  });
}

Handler decode_st(Decoder& decoder) {
  const Instruction& instruction = decoder.instruction;
  const bool has_policy = take_cache_hints(decoder);
  decoder.address(take_access_modifiers(decoder));
  decoder.source(instruction.type, Decoder::Width::any);
  drop_cache_policy(decoder, has_policy);
  decoder.require(instruction.named != Instruction::Named::kernel_parameter);
  using Written = TypeList<std::uint8_t, std::uint16_t, std::uint32_t, std::uint64_t>;
  return choose_type(decoder, instruction.type, Written(), [&]<typename T>(T) -> Handler {
    return instruction.named == Instruction::Named::no ? execute_store<T>
                                                       : execute_store_frame_parameter<T>;
  });
}

/// Memory is always up to date here, so a fence matters only to the race checks.
Handler decode_fence(Decoder& decoder) {
  take_ordering(decoder, Ordering::acquire_release);
  return [](Warp& warp, const Instruction& instruction, LaneMask lanes) {
    warp.block().machine().notify(&Observer::on_fence, warp, instruction, lanes);
  };
}

constexpr auto load_store_table = std::to_array<OpcodeRow>({
    {"ld", Domain::any, Opcode::load, decode_ld},
    {"ldu", Domain::any, Opcode::load, decode_ld},
    {"st", Domain::any, Opcode::store, decode_st},
    {"fence", Domain::any, Opcode::fence, decode_fence},
    {"membar", Domain::any, Opcode::fence, decode_fence},
});

}  // namespace

std::span<const OpcodeRow> load_store_opcodes() { return load_store_table; }

}  // namespace casebook::simulator
