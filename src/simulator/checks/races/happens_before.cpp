#include "simulator/checks/races/happens_before.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <utility>

namespace casebook::simulator::races {
namespace {

constexpr auto block_scope = static_cast<std::size_t>(Scope::block);
constexpr auto device_scope = static_cast<std::size_t>(Scope::device);

bool acquires(Ordering ordering) {
  return ordering == Ordering::acquire || ordering == Ordering::acquire_release;
}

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
  for (const Arrival& arrival : arrivals)
    learn(pooled, brought_by(*arrival.warp, arrival.strand.lanes));
  for (const Arrival& arrival : arrivals) {
    if (waits(arrival)) clock_of(*arrival.warp).known = pooled;
  }
  return false;
}

HappensBefore::Known HappensBefore::brought_by(const Warp& warp, LaneMask lanes) {
  Known brought = clock_of(warp).known;
  const bool is_secure = brought.secured == brought.acquired;
  brought.secured = publish(warp, lanes, brought.secured);
  brought.acquired = is_secure ? brought.secured : graph_.join(brought.acquired, brought.secured);
  return brought;
}

void HappensBefore::follow(const MbarrierEvent& event) {
  Phases& phases = phases_[&event.barrier];
  switch (event.kind) {
    case MbarrierEvent::Kind::initialisation:
      phases = {};
      break;
    case MbarrierEvent::Kind::arrival:
    case MbarrierEvent::Kind::copy_arrival:
    case MbarrierEvent::Kind::copy_tracking:
      learn(phases.arrived, brought_by(event.warp, event.lanes));
      break;
    case MbarrierEvent::Kind::phase_end:
      if (landing_moment_ != 0) {
        const Knowledge landed = graph_.add_moment(std::exchange(landing_moment_, 0));
        learn(phases.arrived, {.acquired = landed, .secured = landed});
        ++now_;
      }
      phases.ended = phases.arrived;
      break;
    case MbarrierEvent::Kind::passed_test:
      learn(clock_of(event.warp).known, phases.ended);
      break;
    case MbarrierEvent::Kind::failed_test:
      break;
  }
}

void HappensBefore::learn(Known& known, const Known& news) {
  const bool is_secure = known.secured == known.acquired && news.secured == news.acquired;
  known.acquired = graph_.join(known.acquired, news.acquired);
  known.secured = is_secure ? known.acquired : graph_.join(known.secured, news.secured);
  known.nearby = graph_.join(known.nearby, news.nearby);
  if (news.unfenced_flag != 0) known.unfenced_flag = news.unfenced_flag;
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

Horizon HappensBefore::horizon_by_meetings(const Warp& warp) const {
  Horizon past = horizon(warp, 0);
  past.warp_synced = blocks_[warp.block().seat()].warps[warp.index()].met;
  return past;
}

HappensBefore::Knowledge HappensBefore::publish(const Warp& warp, LaneMask lanes,
                                                Knowledge inherited) {
  clock_of(warp).now = ++now_;
  return graph_.add(horizon_by_meetings(warp), lanes, inherited);
}

void HappensBefore::release(const Warp& warp, LaneMask lanes, Scope scope) {
  Known& known = clock_of(warp).known;
  Knowledge& fenced = known.fenced[static_cast<std::size_t>(scope)];
  fenced = graph_.join(fenced, publish(warp, lanes, known.acquired));
}

void HappensBefore::secure(Known& known, Scope scope) {
  const bool has_all = scope == Scope::device || known.nearby == known.acquired;
  known.secured = has_all ? known.acquired : graph_.join(known.secured, known.nearby);
  known.nearby = ReleaseGraph::nothing;
  if (has_all) known.unfenced_flag = 0;
}

void HappensBefore::fence(const Warp& warp, LaneMask lanes, const Instruction& fence, SiteId site) {
  WarpClock& clock = clock_of(warp);
  if (acquires(fence.ordering)) secure(clock.known, fence.scope);
  if (!releases(fence.ordering)) {
    clock.now = ++now_;
    return;
  }
  release(warp, lanes, fence.scope);
  if (fence.scope == Scope::block) clock.block_fence = horizon(warp, site).stamp;
}

void HappensBefore::communicate(const MemoryAccess& access, const Horizon& horizon,
                                Hearing hearing) {
  const Instruction& instruction = access.instruction;
  const unsigned seat = access.warp.block().seat();
  WarpClock& clock = clock_of(access.warp);
  FlagUse use(access, horizon);
  use.waits = hearing == Hearing::waits;
  const bool releases_to_block =
      releases(instruction.ordering) && instruction.scope == Scope::block;
  use.block_fence = releases_to_block ? horizon.stamp : clock.block_fence;
  if (hearing >= Hearing::looks) flags_.add_read(use);
  if (access.access != evidence::Access::read) {
    flags_.add_write(use);
    blocks_by_seat_[seat].back().set_flag = now_;
  } else if (hearing >= Hearing::looks) {
    blocks_[seat].read_flag = now_;
  }

  // Unlike a fence, a release publishes only through its own address.
  const std::array<Knowledge, 2> fenced = clock.known.fenced;
  if (releases(instruction.ordering)) release(access.warp, access.lanes, instruction.scope);
  if (graph_.is_empty()) return;
  exchange(access, horizon, hearing != Hearing::none);
  clock.known.fenced = fenced;
  if (acquires(instruction.ordering)) secure(clock.known, instruction.scope);
}

void HappensBefore::exchange(const MemoryAccess& access, const Horizon& horizon, bool hears) {
  Known& known = clock_of(access.warp).known;
  const auto hear = [&](const Channel& channel) {
    const Knowledge before = known.acquired;
    known.acquired = graph_.join(before, channel.knowledge);
    if (known.acquired == before) return;
    known.unfenced_flag = horizon.stamp.site();
    if (channel.last_block != horizon.block_began) return;
    known.nearby = graph_.join(known.nearby, channel.knowledge);
  };
  const auto pass_through = [&](Channels& channels, Knowledge fenced) {
    const bool tells = access.access != evidence::Access::read && fenced != ReleaseGraph::nothing;
    if (!tells && (!hears || channels.empty())) return;
    for (const unsigned lane : EachLane{access.lanes}) {
      const std::uint64_t address = access.base + access.offsets[lane];
      const auto channel = tells ? channels.try_emplace(address).first : channels.find(address);
      if (channel == channels.end()) continue;
      if (hears) hear(channel->second);
      if (tells) {
        channel->second = {graph_.join(channel->second.knowledge, fenced), horizon.block_began};
      }
    }
  };
  Channels& own_block = block_channels_[access.warp.block().seat()];
  pass_through(own_block, known.fenced[block_scope]);
  pass_through(access.space == evidence::Space::shared ? own_block : device_channels_,
               known.fenced[device_scope]);
}

bool HappensBefore::shared_a_warp_sync(Stamp earlier, const Warp& warp, unsigned lane) {
  const WarpClock& clock = clock_of(warp);
  return horizon(warp, 0).distance_to(earlier, lane) == Distance::same_warp &&
         !clock.lanes_synced.empty() && earlier.time() < clock.lanes_synced[lane][earlier.lane()];
}

bool HappensBefore::orders(Stamp earlier, const Warp& warp, unsigned lane) {
  return shared_a_warp_sync(earlier, warp, lane) ||
         graph_.includes(clock_of(warp).known.acquired, earlier);
}

bool HappensBefore::orders_strictly(Stamp earlier, const Warp& warp, unsigned lane) {
  return shared_a_warp_sync(earlier, warp, lane) ||
         graph_.includes(clock_of(warp).known.secured, earlier);
}

std::optional<Announcement> HappensBefore::announcement_of(Stamp earlier, const Warp& warp,
                                                           unsigned lane) const {
  const auto next = std::next(record_of(earlier));
  const bool is_last = next == blocks_by_seat_[earlier.seat()].end();
  return flags_.announcement_of(earlier, is_last ? std::numeric_limits<Time>::max() : next->began,
                                {horizon_by_meetings(warp), lane});
}

bool HappensBefore::has_seen(Stamp write, const MemoryAccess& access, unsigned lane,
                             bool by_waiting) const {
  return flags_.has_seen({horizon_by_meetings(access.warp), lane}, write, access.space,
                         access.base + access.offsets[lane], by_waiting);
}

bool HappensBefore::has_met_since(Stamp earlier, const Warp& warp) const {
  return horizon(warp, 0).distance_to(earlier, earlier.lane()) == Distance::same_thread &&
         earlier.time() < blocks_[earlier.seat()].warps[earlier.warp()].met;
}

bool HappensBefore::has_heard_since(Stamp earlier, const Warp& warp) const {
  return horizon(warp, 0).distance_to(earlier, 0) == Distance::other_block &&
         record_of(earlier)->set_flag > earlier.time() &&
         blocks_[warp.block().seat()].read_flag >= earlier.time();
}

Index3 HappensBefore::block_of(Stamp stamp) const { return record_of(stamp)->index; }

auto HappensBefore::record_of(Stamp stamp) const -> std::vector<BlockRecord>::const_iterator {
  const std::vector<BlockRecord>& blocks = blocks_by_seat_[stamp.seat()];
  const auto later =
      std::partition_point(blocks.begin(), blocks.end(),
                           [&](const BlockRecord& block) { return block.began <= stamp.time(); });
  return std::prev(later);
}

}  // namespace casebook::simulator::races
