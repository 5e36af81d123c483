#include "simulator/machine/matrix/meeting.hpp"

#include <algorithm>
#include <cstring>
#include <vector>

#include "simulator/machine/launch_stopped.hpp"
#include "simulator/machine/machine.hpp"

namespace casebook::simulator {
namespace {

/// Warp::values knows only the running call.
const std::byte* bytes_in_call(const Warp& warp, const Activation& call, Operand operand) {
  if (operand.bank == Operand::Bank::specials) return warp.values<std::byte>(operand);
  return operand.offset + (operand.bank == Operand::Bank::registers
                               ? call.registers.data()
                               : call.function->constants.data());
}

void deal(const Instruction& exchange, const MatrixSources& sources, LaneRegisters results) {
  for (unsigned operand = 0; operand < exchange.destination_count; ++operand) {
    for (unsigned lane = 0; lane < warp_size; ++lane) {
      std::uint64_t word = 0;
      for (unsigned half = 0; half < 2; ++half) {
        const HalfPlace from = dealt_from(exchange, {operand, lane, half});
        word |= (sources[from.operand][from.lane] >> 16 * from.half & 0xffff) << 16 * half;
      }
      results[operand][lane] = word;
    }
  }
}

void run_together(Warp& warp, std::span<const Strand> strands, LaneMask members) {
  warp.block().machine().notify_warp_sync(warp, strands, members, all_lanes);
  const Instruction& instruction = *strands[0].at;
  if (instruction.opcode == Opcode::matrix_meeting) return;
  MatrixSources sources;
  gather_sources(warp, strands, sources);
  std::array<Lanes<std::uint64_t>, 8> results;
  if (instruction.opcode == Opcode::matrix_product) {
    multiply(product_at(strands[0]), sources, results);
  } else {
    deal(instruction, sources, results);
  }
  for (const Strand& strand : strands) {
    warp.select(*strand.activation);
    for (std::size_t n = 0; n < instruction.destination_count; ++n) {
      for (const unsigned lane : EachLane{strand.lanes})
        warp.write(instruction.destinations()[n], lane, results[n][lane]);
    }
  }
}

bool waits_at(const Strand& strand, const Instruction& instruction) {
  return strand.state == Strand::State::at_warp_sync && strand.at == &instruction;
}

LaneMask lanes_waiting_at(const Warp& warp, const Instruction& instruction) {
  LaneMask lanes = 0;
  for (const Strand& strand : warp.parked())
    lanes |= waits_at(strand, instruction) ? strand.lanes : 0;
  return lanes;
}

/// Lanes that wait for the rest of their warp or block cannot be freed while others wait for them.
bool all_parked_lanes_are_stuck(const Warp& warp) {
  return std::ranges::all_of(warp.parked(), [](const Strand& strand) {
    return strand.state == Strand::State::at_warp_sync || strand.state == Strand::State::at_barrier;
  });
}

/// A GPU checks none of these rules. Lanes that a fault has stopped are no second fault.
bool keeps_the_rules(const Warp& warp) {
  return warp.block().launch().slack == nullptr && warp.faulted == 0;
}

/// The sources are a pointer, a stride in elements, the bits of an element, and the bytes of one of
/// the tile's rows or columns.
void check_tile(const Warp& warp, const Instruction& instruction, LaneMask lanes) {
  using Cause = Abort::Cause;
  Strand first = warp.running();
  first.lanes = lanes;
  for (const Strand& strand : warp.parked()) first = waits_at(strand, instruction) ? strand : first;
  MatrixSources of_first;
  gather_sources(warp, {&first, 1}, of_first);
  const auto common = [&](std::size_t source) { return of_first[source][first_lane(first.lanes)]; };

  for (const std::size_t source : {0, 1}) {
    const Operand operand = instruction.sources()[source];
    LaneMask others = 0;
    for (const unsigned lane : EachLane{lanes})
      others |= warp.read(operand, lane) != common(source) ? lane_bit(lane) : 0;
    if (others == 0) continue;
    abort_launch({warp, others,
                  source == 0 ? Cause::tile_pointers_differ : Cause::tile_strides_differ, "",
                  warp.read(operand, first_lane(others)), common(source)});
  }

  const std::uint64_t pointer = common(0);
  if (address_space::local.contains(pointer))
    abort_launch({warp, lanes, Cause::tile_in_local_memory, "", pointer});
  // The rule is 32 bytes. Tiles side by side must keep it, and a shared address is a GPU's only
  // modulo 16.
  const bool is_shared =
      instruction.space == ptx::StateSpace::shared || address_space::shared.contains(pointer);
  const std::uint64_t alignment = std::min<std::uint64_t>(common(3), is_shared ? 16 : 32);
  if (pointer % alignment != 0)
    abort_launch({warp, lanes, Cause::tile_pointer_misaligned, "", pointer, alignment});
  const std::uint64_t stride = common(1) * common(2) / 8;
  const std::uint64_t unit = std::min<std::uint64_t>(alignment, 16);
  if (stride % unit != 0)
    abort_launch({warp, lanes, Cause::tile_stride_misaligned, "", stride, unit});
}

}  // namespace

void execute_matrix(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  if (instruction.opcode == Opcode::matrix_meeting && keeps_the_rules(warp))
    check_tile(warp, instruction, lanes);
  if (lanes == all_lanes) {
    run_together(warp, {&warp.running(), 1}, lanes);
    if (warp.is_watched())
      warp.block().machine().notify(&Observer::after_instruction, warp, instruction, lanes);
    return;
  }
  const LaneMask absent = ~(lanes | lanes_waiting_at(warp, instruction));
  if (absent != 0 && lanes == warp.running().lanes && all_parked_lanes_are_stuck(warp) &&
      keeps_the_rules(warp)) {
    abort_launch(
        {warp, lanes, Abort::Cause::partial_warp, "", ~warp.alive(), absent & warp.alive()});
  }
  warp.wait(lanes, Strand::State::at_warp_sync, all_lanes);
}

void finish_matrix_meeting(Warp& warp) {
  const auto waiting = std::ranges::find_if(warp.parked(), [](const Strand& strand) {
    return strand.state == Strand::State::at_warp_sync && strand.at->meeting == Meeting::matrix;
  });
  if (waiting == warp.parked().end() || !all_parked_lanes_are_stuck(warp)) return;
  const Instruction& instruction = *waiting->at;
  const LaneMask members = lanes_waiting_at(warp, instruction);
  if (members != all_lanes && keeps_the_rules(warp)) {
    // Only a running strand can end the launch, so this one comes to the instruction again.
    waiting->state = Strand::State::ready;
    return;
  }
  std::vector<Strand> strands;
  std::ranges::copy_if(warp.parked(), std::back_inserter(strands),
                       [&](const Strand& strand) { return waits_at(strand, instruction); });
  run_together(warp, strands, members);
  warp.wake(members);
}

void gather_sources(const Warp& warp, std::span<const Strand> strands, MatrixSources& sources) {
  const std::span<const Operand> operands = strands[0].at->sources();
  for (std::size_t n = 0; n < operands.size(); ++n) {
    sources[n].fill(0);
    for (const Strand& strand : strands) {
      const auto copy = [&](const auto* values) {
        for (unsigned lane = 0; lane < warp_size; ++lane)
          sources[n][lane] |= has_lane(strand.lanes, lane) ? values[lane] : 0;
      };
      const std::byte* bytes = bytes_in_call(warp, *strand.activation, operands[n]);
      if (operands[n].is_wide()) {
        copy(reinterpret_cast<const std::uint64_t*>(bytes));
      } else {
        copy(reinterpret_cast<const std::uint32_t*>(bytes));
      }
    }
  }
}

HalfPlace dealt_from(const Instruction& exchange, HalfPlace destination) {
  Cell cell{destination.lane / 4, destination.lane % 4 * 2 + destination.half};
  const bool transposes = exchange.detail != 0;
  if (transposes) std::swap(cell.row, cell.column);
  // For ldmatrix a lane has loaded a whole row. For movmatrix four lanes share one.
  if (exchange.sources().size() == 4)
    return {cell.column / 2, destination.operand * 8 + cell.row, cell.column % 2};
  return {0, cell.row * 4 + cell.column / 2, cell.column % 2};
}

}  // namespace casebook::simulator
