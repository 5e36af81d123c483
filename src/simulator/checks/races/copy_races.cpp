#include "simulator/checks/races/copy_races.hpp"

#include <algorithm>
#include <limits>

namespace casebook::simulator::races {
namespace {

constexpr std::uint64_t claimed_bytes = 4;

/// As where cooperative groups lets a tile's spare lanes repeat its last element.
bool copy_the_same(const AsyncCopy& one, unsigned lane, const AsyncCopy& other,
                   unsigned other_lane) {
  const std::uint8_t size = one.source_sizes[lane];
  if (size != other.source_sizes[other_lane]) return false;
  return size == 0 || (one.source == other.source && one.size == other.size &&
                       one.source_offsets[lane] == other.source_offsets[other_lane]);
}

bool is_in_memory_already(const AsyncCopy& copy, const MemoryAccess& write, const Suspect& cell) {
  const auto bytes = copy.bytes(cell.lane);
  return std::equal(write.storage + cell.offset, write.storage + cell.offset + cell.size,
                    bytes.begin() + (cell.offset - copy.offsets[cell.lane]));
}

}  // namespace

void CopyRaces::begin_block(const Block& block) {
  if (block.seat() >= seats_.size()) seats_.resize(block.seat() + 1);
  Seat& seat = seats_[block.seat()];
  if (seat.in_flight != 0) seat = {};
  seat.sources.clear();
  log_.begin_block(block);
}

void CopyRaces::start(const AsyncCopy& copy, AccessHistory& shared) {
  const Strand& strand = copy.warp->running();
  const MemoryAccess write = copy.write(copy.lanes);
  const Horizon horizon = order_.begin_access(write, sites_.identify_copys_write(strand));
  Seat& seat = seats_[horizon.stamp.seat()];
  if (copy.slot >= seat.flights.size()) seat.flights.resize(copy.slot + 1);
  Flight& flight = seat.flights[copy.slot];
  flight = {&copy, horizon.stamp, order_.horizon(*copy.warp, sites_.identify(strand)).stamp,
            std::numeric_limits<std::uint64_t>::max()};
  ++seat.in_flight;
  for (const unsigned lane : EachLane{copy.lanes}) {
    if (copy.source_sizes[lane] == 0) continue;
    flight.source_begin = std::min(flight.source_begin, copy.source_offsets[lane]);
    flight.source_end = std::max(flight.source_end, copy.source_offsets[lane] + copy.size);
  }
  if (std::ranges::count(seat.sources, copy.source) == 0) seat.sources.push_back(copy.source);
  if (horizon.stamp.site() == Sites::unknown) return;

  const LaneMask meeting_copies = claim(seat, copy, write, horizon);
  shared.record(write, Effect::write, horizon, suspects_);
  for (const Suspect& suspect : suspects_) {
    const bool is_benign =
        sites_[suspect.earlier.site()].access == evidence::Access::write &&
        (has_lane(meeting_copies, suspect.lane) || is_in_memory_already(copy, write, suspect));
    if (!is_benign) judge_.judge(write, horizon, suspect);
  }
  suspects_.clear();
}

LaneMask CopyRaces::claim(Seat& seat, const AsyncCopy& copy, const MemoryAccess& write,
                          const Horizon& horizon) {
  const std::uint64_t words = (std::ranges::max(copy.offsets) + copy.size) / claimed_bytes;
  if (seat.claims.size() < words) seat.claims.resize(words);
  LaneMask meeting = 0;
  for (const unsigned lane : EachLane{copy.lanes}) {
    const std::uint64_t end = copy.offsets[lane] + copy.size;
    for (std::uint64_t offset = copy.offsets[lane]; offset < end; offset += claimed_bytes) {
      const Claim earlier = std::exchange(seat.claims[offset / claimed_bytes],
                                          {1, lane & 31U, copy.slot & 0x3ff'ffffU});
      if (earlier.is_made == 0) continue;
      meeting |= lane_bit(lane);
      const Flight& other = seat.flights[earlier.slot];
      if (copy_the_same(copy, lane, *other.copy, earlier.lane)) continue;
      report(*other.copy, write, horizon,
             {other.write.with_lane(earlier.lane), lane, claimed_bytes, offset});
    }
  }
  return meeting;
}

void CopyRaces::land(const CopyLanding& landing, AccessHistory& shared, AccessHistory* source) {
  const AsyncCopy& copy = landing.copy;
  Seat& seat = seats_[copy.warp->block().seat()];
  Flight& flight = seat.flights[copy.slot];
  if (landing.lanes == copy.lanes) {
    flight.copy = nullptr;
    --seat.in_flight;
  }
  if (flight.write.site() == Sites::unknown) return;
  // A second copy to these bytes brings the same ones, or has been reported.
  for (const unsigned lane : EachLane{landing.lanes})
    std::fill_n(&seat.claims[copy.offsets[lane] / claimed_bytes], copy.size / claimed_bytes,
                Claim{});

  const Time time = landing.ends_a_phase ? order_.landing_moment() : order_.now();
  Horizon horizon = order_.horizon(*copy.warp, flight.read.site());
  const auto stamp_at = [&](Stamp start) {
    return Stamp(time, start.site(), start.seat(), start.warp());
  };
  log_.note_landing(flight.write.site(), landing);
  if (source != nullptr && flight.read.site() != Sites::unknown) {
    log_.note_landing(flight.read.site(), landing);
    if (landing.ends_a_phase) horizon.stamp = stamp_at(flight.read);
    if (horizon.stamp != flight.read) record_source(landing, horizon, *source);
  }
  horizon.stamp = stamp_at(flight.write);
  shared.record(copy.write(landing.lanes), Effect::write, horizon, suspects_);
  // Each of them met the copy as it started, or in flight.
  suspects_.clear();
}

void CopyRaces::record_source(const CopyLanding& landing, const Horizon& horizon,
                              AccessHistory& history) {
  const AsyncCopy& copy = landing.copy;
  LaneMask whole = 0;
  for (const unsigned lane : EachLane{landing.lanes})
    whole |= copy.source_sizes[lane] == copy.size ? lane_bit(lane) : 0;
  if (whole == 0) return;
  Lanes<std::uint64_t> offsets = copy.source_offsets;
  for (const unsigned lane : EachLane{~whole}) offsets[lane] = offsets[first_lane(whole)];
  history.record({*copy.warp, *copy.instruction, evidence::Space::global, evidence::Access::read,
                  copy.size, whole, copy.source, offsets, copy.source->base, copy.source->bytes,
                  whole == all_lanes && copy.is_contiguous(offsets)},
                 Effect::read, horizon, suspects_);
}

void CopyRaces::check(const Seat& seat, const MemoryAccess& access, const Horizon& horizon) {
  if (access.space == evidence::Space::shared) return check_destinations(seat, access, horizon);
  if (access.access == evidence::Access::read) return;
  if (std::ranges::count(seat.sources, access.allocation) == 0) return;
  const auto [lowest, highest] = std::ranges::minmax(access.offsets);
  for (const Flight& flight : seat.flights) {
    if (flight.copy != nullptr && flight.copy->source == access.allocation &&
        flight.source_begin < highest + access.size && lowest < flight.source_end) {
      check_source(flight, access, horizon);
    }
  }
}

void CopyRaces::check_destinations(const Seat& seat, const MemoryAccess& access,
                                   const Horizon& horizon) {
  for (const unsigned lane : EachLane{access.lanes}) {
    const std::uint64_t begin = access.offsets[lane];
    const std::uint64_t end = std::min(begin + access.size, seat.claims.size() * claimed_bytes);
    for (std::uint64_t offset = begin; offset < end; offset += claimed_bytes) {
      const Claim claim = seat.claims[offset / claimed_bytes];
      if (claim.is_made == 0) continue;
      const Flight& flight = seat.flights[claim.slot];
      report(*flight.copy, access, horizon, {flight.write.with_lane(claim.lane), lane, 1, offset});
    }
  }
}

void CopyRaces::check_source(const Flight& flight, const MemoryAccess& access,
                             const Horizon& horizon) {
  const AsyncCopy& copy = *flight.copy;
  if (flight.read.site() == Sites::unknown) return;
  for (const unsigned lane : EachLane{access.lanes}) {
    for (const unsigned reader : EachLane{copy.lanes}) {
      const std::uint64_t begin = std::max(access.offsets[lane], copy.source_offsets[reader]);
      const std::uint64_t end = std::min(access.offsets[lane] + access.size,
                                         copy.source_offsets[reader] + copy.source_sizes[reader]);
      if (begin < end)
        return report(copy, access, horizon, {flight.read.with_lane(reader), lane, 1, begin});
    }
  }
}

void CopyRaces::report(const AsyncCopy& copy, const MemoryAccess& access, const Horizon& horizon,
                       const Suspect& suspect) {
  if (report_.has_reported(horizon.stamp.site(), suspect.earlier.site())) return;
  facts::RacingCopy known =
      log_.describe_flight(copy, suspect.earlier.lane(), access.warp, suspect.lane);
  known.meets_copy = sites_[horizon.stamp.site()].is_copys_write();
  report_.report(access, horizon, suspect, facts::RaceCause::unordered, std::nullopt,
                 std::move(known));
}

}  // namespace casebook::simulator::races
