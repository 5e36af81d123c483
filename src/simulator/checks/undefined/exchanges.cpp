#include "simulator/checks/undefined/exchanges.hpp"

#include <cstring>

#include "simulator/checks/undefined/matrix_flow.hpp"
#include "simulator/machine/instructions/warp_sync.hpp"

namespace casebook::simulator::undefined {
namespace {

/// Warp::read knows only the running call, and these strands may be waiting in others.
std::uint32_t word_of(const Warp& warp, const Strand& strand, std::size_t source, unsigned lane) {
  const Operand operand = strand.at->sources()[source];
  if (operand.bank == Operand::Bank::specials) return warp.values<std::uint32_t>(operand)[lane];
  const Activation& call = *strand.activation;
  const std::byte* bank = operand.bank == Operand::Bank::registers
                              ? call.registers.data()
                              : call.function->constants.data();
  std::uint32_t word = 0;
  std::memcpy(&word, bank + operand.offset + lane * sizeof word, sizeof word);
  return word ^ (operand.negated ? 1U : 0U);
}

WarpShadow shuffled(const Warp& warp, std::span<const Strand> strands, LaneMask members,
                    LaneMask mask, WarpCalls& calls, Sites& sites) {
  const WarpShadow values = offered(strands, 0, calls);
  const WarpShadow choices = offered(strands, 1, calls);
  WarpShadow results;
  for (const Strand& strand : strands) {
    for (const unsigned lane : EachLane{strand.lanes}) {
      const unsigned source =
          shuffle_source(strand.at->meeting, lane, word_of(warp, strand, 1, lane),
                         word_of(warp, strand, 2, lane))
              .value_or(lane);
      if (has_lane(choices.lanes, lane)) {
        results.set(lane, {low_bytes(4), choices.each[lane].origin});
      } else if (has_lane(values.lanes, source)) {
        results.set(lane, values.each[source]);
      } else if (has_lane(members, source)) {
        continue;
      } else if (const std::uint32_t site = sites.of_shuffle(strand); site != 0) {
        const auto thread = static_cast<std::uint16_t>(warp.index() * warp_size + lane);
        results.set(lane, {low_bytes(4), {site, mask, thread, static_cast<std::uint8_t>(source)}});
      }
    }
  }
  return results;
}

/// Whether a lane with a defined predicate settles the vote.
bool is_settled(const Warp& warp, std::span<const Strand> strands, LaneMask doubtful) {
  const Meeting meeting = strands[0].at->meeting;
  if (meeting != Meeting::any && meeting != Meeting::all) return false;
  for (const Strand& strand : strands) {
    for (const unsigned lane : EachLane{strand.lanes & ~doubtful}) {
      if ((word_of(warp, strand, 0, lane) != 0) == (meeting == Meeting::any)) return true;
    }
  }
  return false;
}

WarpShadow polled(const Warp& warp, std::span<const Strand> strands, LaneMask members,
                  WarpCalls& calls) {
  const WarpShadow values = offered(strands, 0, calls);
  WarpShadow results;
  if (values.lanes == 0 || is_settled(warp, strands, values.lanes)) return results;
  const Meeting meeting = strands[0].at->meeting;
  Origin origin = values.each[first_lane(values.lanes)].origin;
  origin.state = Origin::State::computed;
  for (const unsigned lane : EachLane{members}) {
    const bool has_bit_for_each = meeting == Meeting::ballot ||
                                  (meeting == Meeting::match_any && !has_lane(values.lanes, lane));
    results.set(lane, {has_bit_for_each ? values.lanes : all_lanes, origin});
  }
  return results;
}

}  // namespace

WarpShadow offered(std::span<const Strand> strands, std::size_t source, WarpCalls& calls) {
  WarpShadow all;
  for (const Strand& strand : strands) {
    const WarpShadow* own =
        calls.of(*strand.activation).find(strand.at->sources()[source], strand.lanes);
    if (own == nullptr) continue;
    for (const unsigned lane : EachLane{own->lanes & strand.lanes}) all.set(lane, own->each[lane]);
  }
  return all;
}

bool follow_exchange(const Warp& warp, std::span<const Strand> strands, LaneMask members,
                     LaneMask mask, WarpCalls& calls, Sites& sites) {
  if (strands[0].at->meeting == Meeting::matrix) return follow_matrix(warp, strands, calls);
  const WarpShadow results = strands[0].at->opcode == Opcode::shuffle
                                 ? shuffled(warp, strands, members, mask, calls, sites)
                                 : polled(warp, strands, members, calls);
  for (const Strand& strand : strands) {
    CallShadow& call = calls.of(*strand.activation);
    for (const Operand destination : strand.at->destinations())
      call.define(destination, strand.lanes);
    call.assign(strand.at->operands[0], strand.lanes, results);
  }
  return results.lanes != 0;
}

}  // namespace casebook::simulator::undefined
