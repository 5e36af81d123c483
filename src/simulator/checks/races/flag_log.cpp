#include "simulator/checks/races/flag_log.hpp"

#include <algorithm>

namespace casebook::simulator::races {
namespace {

constexpr std::size_t uses_kept = 4096;
/// So many reads before an access, and writes after one, are tried as its flag.
constexpr std::size_t flags_tried = 64;

Time time_of(const FlagUse& use) { return use.horizon.stamp.time(); }

/// Whether the read by one of those lanes lies in the reader's past.
bool precedes(const FlagUse& read, LaneMask lanes, const FlagLog::Reader& reader) {
  if (lanes == 0) return false;
  const unsigned lane = has_lane(lanes, reader.lane) ? reader.lane : first_lane(lanes);
  return reader.horizon.follows(read.horizon.stamp.with_lane(lane), reader.lane);
}

/// The lanes of one atomic take their turns in order, so those before a write do not see it.
LaneMask lanes_after(Stamp write, const FlagUse& read) {
  const bool is_one_instruction = write.with_lane(0) == read.horizon.stamp;
  return is_one_instruction ? read.lanes & ~(lane_bit(write.lane()) - 1) : read.lanes;
}

bool repeats(const FlagUse& earlier, const FlagUse& later) {
  return earlier.horizon.stamp.thread() == later.horizon.stamp.thread() &&
         earlier.horizon.stamp.site() == later.horizon.stamp.site() &&
         earlier.horizon.warp_synced == later.horizon.warp_synced && earlier.lanes == later.lanes &&
         earlier.lowest == later.lowest && earlier.end == later.end;
}

bool reads_from(const FlagUse& read, const FlagUse& write) {
  const bool shares_the_space =
      read.space == evidence::Space::global ||
      read.horizon.distance_to(write.horizon.stamp, 0) != Distance::other_block;
  return read.space == write.space && shares_the_space && time_of(write) <= time_of(read) &&
         read.lowest < write.end && write.lowest < read.end;
}

}  // namespace

FlagUse::FlagUse(const MemoryAccess& access, const Horizon& when)
    : horizon(when),
      lanes(access.lanes),
      space(access.space),
      lowest(access.base + std::ranges::min(access.offsets)),
      end(access.base + std::ranges::max(access.offsets) + access.size) {}

bool FlagUse::follows(Stamp earlier) const {
  return horizon.follows(earlier,
                         has_lane(lanes, earlier.lane()) ? earlier.lane() : first_lane(lanes));
}

FlagLog::Seat& FlagLog::seat_of(const FlagUse& use) {
  const unsigned seat = use.horizon.stamp.seat();
  if (seat >= seats_.size()) seats_.resize(seat + 1);
  return seats_[seat];
}

void FlagLog::add_write(const FlagUse& write) {
  std::deque<FlagUse>& writes = seat_of(write).writes;
  if (writes.size() == uses_kept) writes.pop_front();
  writes.push_back(write);
}

void FlagLog::add_read(const FlagUse& read) {
  Seat& seat = seat_of(read);
  if (!seat.reads.empty() && repeats(seat.reads.back(), read)) seat.reads.pop_back();
  if (seat.reads.size() == uses_kept) {
    seat.reads_forgotten = time_of(seat.reads.front());
    seat.reads.pop_front();
  }
  seat.reads.push_back(read);
}

bool FlagLog::has_seen(const Reader& reader, Stamp write, evidence::Space space,
                       std::uint64_t address, bool by_waiting) const {
  if (reader.horizon.stamp.seat() >= seats_.size()) return false;
  const Seat& seat = seats_[reader.horizon.stamp.seat()];
  const Time since = std::max(write.time(), reader.horizon.block_began);
  for (auto read = seat.reads.rbegin(); read != seat.reads.rend(); ++read) {
    if (time_of(*read) < since) return false;
    if (read->space == space && read->lowest <= address && address < read->end &&
        (read->waits || !by_waiting) && precedes(*read, lanes_after(write, *read), reader)) {
      return true;
    }
  }
  return seat.reads_forgotten >= since;
}

std::optional<Announcement> FlagLog::announcement_of(Stamp access, Time block_ended,
                                                     const Reader& reader) const {
  if (std::max(access.seat(), reader.horizon.stamp.seat()) >= seats_.size()) return std::nullopt;
  const std::deque<FlagUse>& reads = seats_[reader.horizon.stamp.seat()].reads;
  const std::deque<FlagUse>& writes = seats_[access.seat()].writes;
  auto write = std::partition_point(writes.begin(), writes.end(), [&](const FlagUse& use) {
    return time_of(use) <= access.time();
  });
  const Time since = std::max(access.time(), reader.horizon.block_began);
  for (std::size_t tried = 0; write != writes.end() && time_of(*write) < block_ended; ++write) {
    if (++tried > flags_tried) break;
    if (!write->follows(access)) continue;
    const auto last = reads.rbegin() + std::min<std::ptrdiff_t>(std::ssize(reads), flags_tried);
    for (auto read = reads.rbegin(); read != last && time_of(*read) >= since; ++read) {
      if (!reads_from(*read, *write) || !precedes(*read, read->lanes, reader)) continue;
      const bool is_fenced = write->block_fence.time() > access.time();
      return Announcement{write->horizon.stamp, read->horizon.stamp,
                          is_fenced ? std::optional(write->block_fence) : std::nullopt};
    }
  }
  return std::nullopt;
}

}  // namespace casebook::simulator::races
