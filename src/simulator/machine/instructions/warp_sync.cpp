// What the lanes of a warp do together. Since Volta they need not be at the same instruction:
// lanes meet if they run the same kind of operation with the same mask.
#include "simulator/machine/instructions/warp_sync.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "simulator/machine/instructions/lanewise.hpp"
#include "simulator/machine/instructions/opcodes.hpp"
#include "simulator/machine/launch_stopped.hpp"
#include "simulator/machine/machine.hpp"
#include "simulator/machine/matrix/meeting.hpp"

namespace casebook::simulator {
namespace {

/// Each lane's operands, and then its results.
struct Exchange {
  LaneMask members = 0;
  std::array<Lanes<std::uint64_t>, 3> sources{};
  std::array<Lanes<std::uint64_t>, 2> results;
};

void shuffle_lane(Meeting mode, Exchange& exchange, unsigned lane) {
  const std::optional<unsigned> source =
      shuffle_source(mode, lane, exchange.sources[1][lane], exchange.sources[2][lane]);
  exchange.results[0][lane] = exchange.sources[0][source.value_or(lane)];
  exchange.results[1][lane] = source ? 1 : 0;
}

LaneMask lanes_holding(const Exchange& exchange, std::uint64_t value) {
  LaneMask lanes = 0;
  for (unsigned lane = 0; lane < warp_size; ++lane)
    lanes |= exchange.sources[0][lane] == value ? lane_bit(lane) : 0;
  return lanes & exchange.members;
}

std::uint32_t reduced(const Instruction& instruction, std::uint32_t a, std::uint32_t b) {
  const std::uint32_t sign = instruction.type.is_signed() ? 1U << 31 : 0;
  switch (instruction.update) {
    case AtomicUpdate::minimum:
      return std::min(a ^ sign, b ^ sign) ^ sign;
    case AtomicUpdate::maximum:
      return std::max(a ^ sign, b ^ sign) ^ sign;
    case AtomicUpdate::bit_and:
      return a & b;
    case AtomicUpdate::bit_or:
      return a | b;
    case AtomicUpdate::bit_xor:
      return a ^ b;
    default:
      return a + b;
  }
}

void compute_results(const Instruction& instruction, Exchange& exchange) {
  const Meeting meeting = instruction.meeting;
  const LaneMask members = exchange.members;
  if (meeting <= Meeting::index) {
    for (const unsigned lane : EachLane{members}) shuffle_lane(meeting, exchange, lane);
  } else if (meeting == Meeting::reduce) {
    auto total = static_cast<std::uint32_t>(exchange.sources[0][first_lane(members)]);
    for (const unsigned lane : EachLane{members & (members - 1)})
      total = reduced(instruction, total, static_cast<std::uint32_t>(exchange.sources[0][lane]));
    exchange.results[0].fill(total);
  } else if (meeting == Meeting::match_any) {
    for (const unsigned lane : EachLane{members})
      exchange.results[0][lane] = lanes_holding(exchange, exchange.sources[0][lane]);
  } else if (meeting == Meeting::match_all) {
    const bool same = lanes_holding(exchange, exchange.sources[0][first_lane(members)]) == members;
    exchange.results[0].fill(same ? members : 0);
    exchange.results[1].fill(same ? 1 : 0);
  } else {
    const LaneMask ayes = lanes_holding(exchange, 1);
    const bool carried = meeting == Meeting::any
                             ? ayes != 0
                             : ayes == members || (meeting == Meeting::uniform && ayes == 0);
    exchange.results[0].fill(meeting == Meeting::ballot ? ayes : carried ? 1 : 0);
  }
}

/// The ballots and shuffles of a warp that runs as one. Returns whether it was such a meeting.
bool meet_in_step(Warp& warp, const Strand& strand) {
  const Instruction& instruction = *strand.at;
  if (strand.lanes != all_lanes) return false;
  warp.select(*strand.activation);
  const std::span<const Operand> sources = instruction.sources();
  Lanes<std::uint32_t> results;
  if (instruction.meeting == Meeting::ballot) {
    results.fill(warp.where(sources[0]));
  } else if (instruction.meeting <= Meeting::index) {
    const auto* const values = warp.values<std::uint32_t>(sources[0]);
    const auto* const choices = warp.values<std::uint32_t>(sources[1]);
    const auto* const limits = warp.values<std::uint32_t>(sources[2]);
    Lanes<std::uint32_t> in_range;
    for (unsigned lane = 0; lane < warp_size; ++lane) {
      const auto source = shuffle_source(instruction.meeting, lane, choices[lane], limits[lane]);
      results[lane] = values[source.value_or(lane)];
      in_range[lane] = source ? 1 : 0;
    }
    if (instruction.destination_count == 2)
      commit(warp, instruction.operands[1], in_range, all_lanes);
  } else {
    return false;
  }
  commit(warp, instruction.operands[0], results, all_lanes);
  return true;
}

void meet(Warp& warp, std::span<const Strand> strands, LaneMask members, LaneMask mask) {
  warp.block().machine().notify_warp_sync(warp, strands, members, mask);
  exchange_values(warp, strands, members);
}

void execute_warp_sync(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  const LaneMask* masks = warp.values<LaneMask>(instruction.sources().back());
  LaneMask in_every_mask = lanes;
  for (unsigned lane = 0; lane < warp_size; ++lane) in_every_mask &= masks[lane];
  if (in_every_mask == all_lanes && !warp.is_watched())
    return meet(warp, {&warp.running(), 1}, all_lanes, all_lanes);

  LaneMask left_out = 0;
  for (unsigned lane = 0; lane < warp_size; ++lane)
    left_out |= ~masks[lane] & lane_bit(lane) & lanes;
  if (left_out != 0)
    abort_launch({warp, left_out, Abort::Cause::not_in_mask, "", masks[first_lane(left_out)]});

  while (lanes != 0) {
    const LaneMask mask = masks[first_lane(lanes)];
    Strand group = warp.running();
    group.lanes = 0;
    for (unsigned lane = 0; lane < warp_size; ++lane)
      group.lanes |= masks[lane] == mask ? lane_bit(lane) & lanes : 0;
    lanes &= ~group.lanes;
    if ((mask & warp.alive()) != group.lanes) {
      warp.wait(group.lanes, Strand::State::at_warp_sync, mask);
      continue;
    }
    meet(warp, {&group, 1}, group.lanes, mask);
    if (warp.is_watched())
      warp.block().machine().notify(&Observer::after_instruction, warp, instruction, group.lanes);
  }
}

Handler bind_mask(Decoder& decoder, Meeting meeting) {
  decoder.require(decoder.take("sync"));
  decoder.source(ptx::types::u32);
  decoder.instruction.meeting = meeting;
  return execute_warp_sync;
}

Handler decode_warp_barrier(Decoder& decoder) { return bind_mask(decoder, Meeting::barrier); }

Handler decode_shfl(Decoder& decoder) {
  const ptx::Type type = decoder.take_type();
  decoder.destination_and_predicate(type);
  for (int source = 0; source < 3; ++source) decoder.source(type);
  return bind_mask(decoder, decoder.require_choice(Meeting::up, {"up", "down", "bfly", "idx"}));
}

Handler decode_vote(Decoder& decoder) {
  decoder.destination(decoder.take_type());
  decoder.source(ptx::types::pred);
  return bind_mask(decoder, decoder.require_choice(Meeting::all, {"all", "any", "uni", "ballot"}));
}

Handler decode_match(Decoder& decoder) {
  decoder.destination_and_predicate(ptx::types::u32);
  decoder.source(decoder.take_type());
  return bind_mask(decoder, decoder.require_choice(Meeting::match_any, {"any", "all"}));
}

Handler decode_redux(Decoder& decoder) {
  using enum AtomicUpdate;
  constexpr std::array updates{add, minimum, maximum, bit_and, bit_or, bit_xor};
  decoder.instruction.update =
      updates[decoder.require_one_of({"add", "min", "max", "and", "or", "xor"})];
  const ptx::Type type = decoder.take_type();
  decoder.require(type.bytes == 4);
  decoder.destination(type);
  decoder.source(type);
  return bind_mask(decoder, Meeting::reduce);
}

Handler decode_activemask(Decoder& decoder) {
  decoder.destination(decoder.take_type());
  return [](Warp& warp, const Instruction& instruction, LaneMask lanes) {
    for (const unsigned lane : EachLane{lanes}) warp.write(instruction.operands[0], lane, lanes);
  };
}

constexpr auto warp_sync_table = std::to_array<OpcodeRow>({
    {"bar.warp", Domain::any, Opcode::warp_barrier, decode_warp_barrier},
    {"shfl", Domain::any, Opcode::shuffle, decode_shfl},
    {"vote", Domain::any, Opcode::vote, decode_vote},
    {"match", Domain::any, Opcode::match, decode_match},
    {"redux", Domain::integer, Opcode::reduce, decode_redux},
    {"activemask", Domain::any, Opcode::active_lanes, decode_activemask},
});

}  // namespace

void exchange_values(Warp& warp, std::span<const Strand> strands, LaneMask members) {
  if (strands[0].at->meeting == Meeting::barrier || meet_in_step(warp, strands[0])) return;

  Exchange exchange{.members = members};
  for (const Strand& strand : strands) {
    warp.select(*strand.activation);
    const std::span<const Operand> sources = strand.at->sources();
    for (std::size_t n = 0; n + 1 < sources.size(); ++n) {
      for (const unsigned lane : EachLane{strand.lanes})
        exchange.sources[n][lane] = warp.read(sources[n], lane);
    }
  }
  compute_results(*strands[0].at, exchange);
  for (const Strand& strand : strands) {
    warp.select(*strand.activation);
    for (std::size_t n = 0; n < strand.at->destination_count; ++n) {
      for (const unsigned lane : EachLane{strand.lanes})
        warp.write(strand.at->operands[n], lane, exchange.results[n][lane]);
    }
  }
}

void finish_warp_syncs(Warp& warp) {
  for (const Strand& waiting : warp.parked()) {
    if (waiting.state != Strand::State::at_warp_sync || waiting.at->meeting == Meeting::matrix)
      continue;
    const auto is_partner = [&](const Strand& other) {
      return other.state == waiting.state && other.awaited == waiting.awaited &&
             other.at->meeting == waiting.at->meeting && other.at->update == waiting.at->update;
    };
    LaneMask members = 0;
    for (const Strand& other : warp.parked()) members |= is_partner(other) ? other.lanes : 0;
    if (members != (waiting.awaited & warp.alive())) continue;

    std::vector<Strand> strands;
    std::copy_if(warp.parked().begin(), warp.parked().end(), std::back_inserter(strands),
                 is_partner);
    meet(warp, strands, members, waiting.awaited);
    warp.wake(members);
  }
  finish_matrix_meeting(warp);
}

std::span<const OpcodeRow> warp_sync_opcodes() { return warp_sync_table; }

}  // namespace casebook::simulator
