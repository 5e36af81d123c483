// Loads, stores and fences.
#include <array>

#include "simulator/machine/instructions/gather_scatter.hpp"
#include "simulator/machine/instructions/lanewise.hpp"
#include "simulator/machine/instructions/memory_modifiers.hpp"
#include "simulator/machine/instructions/opcodes.hpp"
#include "simulator/machine/machine.hpp"
#include "simulator/machine/warp_access.hpp"

namespace casebook::simulator {
namespace {

/// Whether memory and the register have the same layout, so that one copy moves the whole warp.
template <typename T>
bool is_plain_copy(const WarpAccess& access, const Instruction& instruction, Operand data) {
  return access.is_contiguous() && has_layout_of_memory<T>(instruction, data);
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
