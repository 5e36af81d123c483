#include "simulator/recorder/fault_spots.hpp"

#include <algorithm>
#include <bit>

#include "simulator/machine/lanes.hpp"

namespace casebook::simulator::recorder {
namespace {

/// What is known of one thread's part in a finding.
struct Clues {
  evidence::Index3 thread{};
  Line line;  ///< it has no file if any will do
  std::optional<evidence::Access> access;
  std::optional<std::uint64_t> address;  ///< within its space
  std::uint64_t size = 1;
  bool is_refused = false;
  bool is_earliest = false;
};

bool fits_clues(const rec::Recording& recording, const rec::MemoryAccess& access, unsigned lane,
                const Clues& clues) {
  if (!has_lane(access.lanes, lane) || access.is_refused != clues.is_refused) return false;
  if (access.is_refused) return true;
  const bool is_atomic = access.access == evidence::Access::atomic;
  if (!clues.address || (clues.access && access.access != clues.access && !is_atomic)) return false;
  const auto nth = static_cast<unsigned>(std::popcount(access.lanes & (lane_bit(lane) - 1)));
  const std::uint64_t address = recording.objects[access.object].memory.base +
                                static_cast<std::uint64_t>(recording.offsets[access.offsets + nth]);
  return address < *clues.address + clues.size && *clues.address < address + access.size;
}

/// Some checks report an access only once its value is used, so the last visit may be too late.
std::optional<rec::Spot> find_spot(const rec::Recording& recording, const Clues& clues, Id visits) {
  const auto [width, height, depth] = recording.launches[recording.launch].shape.block;
  const unsigned thread = clues.thread[0] + width * (clues.thread[1] + height * clues.thread[2]);
  const auto lane = static_cast<std::uint8_t>(thread % warp_size);
  std::optional<rec::Spot> last;
  std::optional<rec::Spot> on_line;
  std::optional<rec::Spot> with_access;
  for (Id id = std::min(visits, next_id(recording.visits)); id-- > 0;) {
    const rec::Visit& visit = recording.visits[id];
    if (visit.warp != thread / warp_size || !has_lane(visit.lanes, lane)) continue;
    if (!last) last = {id, lane};
    if (clues.line.file != none && visit.line != clues.line && !clues.is_refused) continue;
    if (!on_line) on_line = {id, lane};
    const Id end = id + 1 < recording.visits.size() ? recording.visits[id + 1].first_access
                                                    : next_id(recording.accesses);
    for (Id access = end; access-- > visit.first_access;) {
      if (!fits_clues(recording, recording.accesses[access], lane, clues)) continue;
      with_access = {id, lane, access};
      if (!clues.is_earliest) return with_access;
    }
    if (!clues.address || clues.is_refused) break;
  }
  return with_access ? with_access : on_line ? on_line : last;
}

}  // namespace

std::optional<rec::Fault> locate_fault(const rec::Recording& recording, Lines& lines,
                                       const NotedFinding& noted) {
  const auto& [finding, visits, is_fatal] = noted;
  std::optional<rec::Spot> own;
  if (finding.block == recording.block && finding.thread) {
    own = find_spot(recording,
                    {*finding.thread, lines.own_of(finding.site->device_frames), finding.access,
                     finding.address, 1, is_fatal, finding.kind == evidence::Kind::uninitialized},
                    visits);
  }
  std::optional<rec::Spot> other;
  for (const evidence::RelatedPlace& place : finding.site->related) {
    if (finding.kind != evidence::Kind::race || place.block != recording.block || !place.thread)
      continue;
    other = find_spot(recording,
                      {*place.thread, lines.own_of(place.frames), place.access, finding.address,
                       finding.size.value_or(1)},
                      own ? own->visit + 1 : visits);
  }
  if (own) return rec::Fault{finding.kind, finding.site->title, *own, other};
  if (other) return rec::Fault{finding.kind, finding.site->title, *other};
  return std::nullopt;
}

void add_fellows_at_barriers(rec::Recording& recording) {
  for (const rec::Fault& fault : std::vector(recording.faults)) {
    if (fault.kind != evidence::Kind::barrier) continue;
    const auto meeting = std::ranges::find_if(recording.meetings, [&](const rec::Meeting& it) {
      return it.kind == rec::Meeting::Kind::block_barrier &&
             std::ranges::count(it.arrivals, fault.spot.visit) != 0;
    });
    if (meeting == recording.meetings.end()) continue;
    for (const Id id : meeting->arrivals) {
      if (recording.visits[id].line != recording.visits[fault.spot.visit].line) continue;
      const LaneMask named = id == fault.spot.visit ? lane_bit(fault.spot.lane) : 0;
      for (const unsigned lane : EachLane{recording.visits[id].lanes & ~named})
        recording.faults.push_back(
            {fault.kind, fault.title, {id, static_cast<std::uint8_t>(lane)}});
    }
  }
}

}  // namespace casebook::simulator::recorder
