// Barriers of a block.
#include "simulator/machine/instructions/barrier.hpp"

#include <array>
#include <bit>

#include "simulator/machine/instructions/opcodes.hpp"
#include "simulator/machine/launch_stopped.hpp"

namespace casebook::simulator {
namespace {

using BarrierMode = BarrierForm::Mode;

void execute_barrier(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  const auto number =
      static_cast<std::uint32_t>(warp.read(instruction.sources()[0], first_lane(lanes)));
  const auto expected =
      static_cast<std::uint32_t>(warp.read(instruction.sources()[1], first_lane(lanes)));
  if (number >= Block::barrier_count || expected % warp_size != 0)
    abort_launch({warp, lanes, Abort::Cause::bad_barrier});

  Strand strand = warp.running();
  strand.lanes = lanes;
  strand.awaited = number;
  if (instruction.barrier.mode != BarrierMode::arrive) {
    strand.state = Strand::State::at_barrier;
    warp.wait(lanes, strand.state, number);
  }
  warp.block().arrive(number, expected, {&warp, strand});
}

/// Its sources are the barrier's number, the thread count or 0, and a reduction's predicate.
template <bool always_aligned>
Handler decode_barrier(Decoder& decoder) {
  BarrierForm& form = decoder.instruction.barrier;
  decoder.take("cta");
  form.is_aligned = decoder.take("aligned") || always_aligned;
  const bool reduces = decoder.take("red");
  form.mode = reduces ? decoder.require_choice(BarrierMode::count, {"popc", "and", "or"})
                      : decoder.require_choice(BarrierMode::sync, {"sync", "arrive"});
  if (reduces) decoder.destination(decoder.take_type());
  decoder.source(ptx::types::u32);
  form.has_thread_count = decoder.operands_left() > (reduces ? 1 : 0);
  if (form.has_thread_count) {
    decoder.source(ptx::types::u32);
  } else {
    decoder.add_source(decoder.symbols().constant(0, 4));
  }
  if (reduces) decoder.source(ptx::types::pred);
  return execute_barrier;
}

constexpr auto barrier_table = std::to_array<OpcodeRow>({
    {"bar", Domain::any, Opcode::barrier, decode_barrier<true>},
    {"barrier", Domain::any, Opcode::barrier, decode_barrier<false>},
});

}  // namespace

void finish_barrier(std::span<const Arrival> arrivals) {
  int threads = 0;
  int ayes = 0;
  for (const auto& [warp, strand] : arrivals) {
    if (strand.at->destination_count == 0) continue;
    warp->select(*strand.activation);
    threads += std::popcount(strand.lanes);
    ayes += std::popcount(strand.lanes & warp->where(strand.at->sources().back()));
  }
  for (const auto& [warp, strand] : arrivals) {
    if (strand.at->destination_count == 0) continue;
    warp->select(*strand.activation);
    const BarrierMode mode = strand.at->barrier.mode;
    const bool carried = mode == BarrierMode::all ? ayes == threads : ayes != 0;
    const int result = mode == BarrierMode::count ? ayes : carried ? 1 : 0;
    for (const unsigned lane : EachLane{strand.lanes})
      warp->write(strand.at->operands[0], lane, static_cast<std::uint64_t>(result));
  }
}

std::span<const OpcodeRow> barrier_opcodes() { return barrier_table; }

}  // namespace casebook::simulator
