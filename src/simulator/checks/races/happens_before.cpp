#include "simulator/checks/races/happens_before.hpp"

#include <algorithm>
#include <bit>

namespace casebook::simulator::races {
namespace {

constexpr auto block_scope = static_cast<std::size_t>(Scope::block);
constexpr auto device_scope = static_cast<std::size_t>(Scope::device);

bool waits(const Arrival& arrival) { return arrival.strand.state == Strand::State::at_barrier; }

bool is_whole_block(const Block& block, std::span<const Arrival> arrivals) {
  int absent = 0;
  for (const Warp& warp : block.warps()) absent += std::popcount(warp.alive());
  for (const Arrival& arrival : arrivals) {
    if (!waits(arrival)) return false;
    absent -= std::popcount(arrival.strand.lanes);
  }
  return absent == 0;
}

}  // namespace

void HappensBefore::begin_launch() { *this = {}; }

void HappensBefore::begin_block(const Block& block) {
  const unsigned seat = block.seat();
  if (seat >= blocks_.size()) {
    blocks_.resize(seat + 1);
    blocks_by_seat_.resize(seat + 1);
    block_channels_.resize(seat + 1);
  }
  BlockClock& clock = blocks_[seat];
  clock.began = clock.synced = ++now_;
  clock.read_flag = 0;
  for (const Warp& warp : block.warps()) {
    WarpClock& own = clock_of(warp);
    own.now = own.synced = own.met = now_;
    own.known = {};
  }
  blocks_by_seat_[seat].push_back({now_, block.index()});
  if (!block_channels_[seat].empty()) block_channels_[seat] = {};
}

bool HappensBefore::barrier(const Block& block, std::span<const Arrival> arrivals) {
  const bool whole = is_whole_block(block, arrivals);
  Known pooled;
  if (whole) {
    blocks_[block.seat()].synced = ++now_;
    for (const Warp& warp : block.warps()) {
      WarpClock& clock = clock_of(warp);
      clock.now = clock.synced = clock.met = now_;
      if (!graph_.is_empty()) learn(pooled, clock.known);
    }
    for (const Arrival& arrival : arrivals) clock_of(*arrival.warp).known = pooled;
    return true;
  }
  for (const Arrival& arrival : arrivals) {
    learn(pooled,
          {publish(*arrival.warp, arrival.strand.lanes), clock_of(*arrival.warp).known.fenced});
  }
  for (const Arrival& arrival : arrivals) {
    if (waits(arrival)) clock_of(*arrival.warp).known = pooled;
  }
  return false;
}

void HappensBefore::learn(Known& known, const Known& news) {
  known.acquired = graph_.join(known.acquired, news.acquired);
  for (const std::size_t scope : {block_scope, device_scope}) {
    known.fenced[scope] = graph_.join(known.fenced[scope], news.fenced[scope]);
  }
}

void HappensBefore::meet(const Warp& warp) {
  WarpClock& clock = clock_of(warp);
  clock.now = clock.met = ++now_;
}

void HappensBefore::sync_warp(const Warp& warp, LaneMask members) {
  meet(warp);
  WarpClock& clock = clock_of(warp);
  if (members == warp.alive()) {
    clock.synced = now_;
    return;
  }
  clock.lanes_synced.resize(warp_size);
  Lanes<Time> pooled{};
  for (const unsigned member : EachLane{members}) {
    for (unsigned lane = 0; lane < warp_size; ++lane) {
      pooled[lane] = std::max(pooled[lane], clock.lanes_synced[member][lane]);
    }
    pooled[member] = now_;
  }
  for (const unsigned member : EachLane{members}) clock.lanes_synced[member] = pooled;
}

HappensBefore::Knowledge HappensBefore::publish(const Warp& warp, LaneMask lanes) {
  WarpClock& clock = clock_of(warp);
  clock.now = ++now_;
  Horizon past = horizon(warp, 0);
  past.warp_synced = clock.met;
  return graph_.add(past, lanes, clock.known.acquired);
}

void HappensBefore::fence(const Warp& warp, LaneMask lanes, Scope scope) {
  Knowledge& fenced = clock_of(warp).known.fenced[static_cast<std::size_t>(scope)];
  fenced = graph_.join(fenced, publish(warp, lanes));
}

void HappensBefore::communicate(const MemoryAccess& access) {
  const Instruction& instruction = access.instruction;
  const bool releases = instruction.ordering == Ordering::release ||
                        instruction.ordering == Ordering::acquire_release;
  if (releases) fence(access.warp, access.lanes, instruction.scope);
  const unsigned seat = access.warp.block().seat();
  if (access.access == evidence::Access::read) {
    blocks_[seat].read_flag = now_;
  } else {
    blocks_by_seat_[seat].back().set_flag = now_;
  }
  if (graph_.is_empty()) return;

  Known& known = clock_of(access.warp).known;
  const auto exchange = [&](Channels& channels, Knowledge fenced) {
    for (const unsigned lane : EachLane{access.lanes}) {
      const std::uint64_t address = access.base + access.offsets[lane];
      // Code often omits the reader's fence, and works: any such read counts as acquiring.
      if (instruction.destination_count != 0) {
        const auto channel = channels.find(address);
        if (channel != channels.end())
          known.acquired = graph_.join(known.acquired, channel->second);
      }
      if (access.access != evidence::Access::read && fenced != ReleaseGraph::nothing) {
        Knowledge& channel = channels[address];
        channel = graph_.join(channel, fenced);
      }
    }
  };
  Channels& own_block = block_channels_[seat];
  exchange(own_block, known.fenced[block_scope]);
  exchange(access.space == evidence::Space::shared ? own_block : device_channels_,
           known.fenced[device_scope]);
}

bool HappensBefore::orders(Stamp earlier, const Warp& warp, unsigned lane) {
  const WarpClock& clock = clock_of(warp);
  if (horizon(warp, 0).distance_to(earlier, lane) == Distance::same_warp &&
      !clock.lanes_synced.empty() && earlier.time() < clock.lanes_synced[lane][earlier.lane()]) {
    return true;
  }
  return graph_.includes(clock.known.acquired, earlier);
}

bool HappensBefore::has_met_since(Stamp earlier, const Warp& warp) const {
  return horizon(warp, 0).distance_to(earlier, earlier.lane()) == Distance::same_thread &&
         earlier.time() < blocks_[earlier.seat()].warps[earlier.warp()].met;
}

bool HappensBefore::has_heard_since(Stamp earlier, const Warp& warp) const {
  return horizon(warp, 0).distance_to(earlier, 0) == Distance::other_block &&
         record_of(earlier).set_flag >= earlier.time() &&
         blocks_[warp.block().seat()].read_flag >= earlier.time();
}

Index3 HappensBefore::block_of(Stamp stamp) const { return record_of(stamp).index; }

const HappensBefore::BlockRecord& HappensBefore::record_of(Stamp stamp) const {
  const std::vector<BlockRecord>& blocks = blocks_by_seat_[stamp.seat()];
  const auto later =
      std::partition_point(blocks.begin(), blocks.end(),
                           [&](const BlockRecord& block) { return block.began <= stamp.time(); });
  return *std::prev(later);
}

}  // namespace casebook::simulator::races
