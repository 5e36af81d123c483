#include "simulator/recorder/write_log.hpp"

#include "simulator/checks/places.hpp"
#include "simulator/machine/async/copy_queue.hpp"

namespace casebook::simulator::recorder {
namespace {

constexpr std::size_t writes_kept = 1 << 20;
constexpr std::uint64_t gap_page = 1 << 16;

}  // namespace

void WriteLog::add(const MemoryAccess& access, Id launch) {
  const Strand& strand = access.warp.running();
  const auto [known, is_new] =
      line_of_path_.try_emplace(call_path_key(access.instruction, *strand.activation));
  if (is_new) known->second = lines_.of(located_frames(strand));
  const std::uint64_t base =
      access.base + (access.space == evidence::Space::shared ? address_space::shared.base : 0);

  for (unsigned lane = 0; lane < warp_size; ++lane) {
    if (!has_lane(access.lanes, lane)) continue;
    const unsigned first = lane;
    while (lane + 1 < warp_size && has_lane(access.lanes, lane + 1) &&
           access.offsets[lane + 1] == access.offsets[lane] + access.size) {
      ++lane;
    }
    push({.address = base + access.offsets[first],
          .size = (lane + 1 - first) * access.size,
          .line = known->second,
          .launch = launch,
          .block = access.warp.block().index(),
          .first_thread = static_cast<std::uint16_t>(access.warp.index() * warp_size + first),
          .stride = static_cast<std::uint16_t>(access.size),
          .is_atomic = access.access == evidence::Access::atomic});
  }
}

void WriteLog::add(const AsyncCopy& copy, Id launch) {
  for (const unsigned lane : EachLane{copy.lanes}) {
    add(copy.write(lane_bit(lane)), launch);
    if (copy.source != nullptr && copy.source_sizes[lane] == copy.size)
      writes_.back().source = copy.source->base + copy.source_offsets[lane];
  }
}

void WriteLog::add(const HostAccess& access, const char* call) {
  const std::uint64_t address = access.allocation.base + access.offset;
  if (access.is_assumed) {
    gaps_.insert(address / gap_page);
  } else {
    push({.address = address,
          .size = access.size,
          .call = call,
          .line = lines_.own_of(symbolize_(access.stack)),
          .source = access.source != nullptr ? access.source->base + access.source_offset : 0});
  }
}

bool WriteLog::has_gaps(std::uint64_t address, std::uint64_t size) const {
  const auto gap = gaps_.lower_bound(address / gap_page);
  return gap != gaps_.end() && *gap <= (address + size) / gap_page;
}

void WriteLog::push(const Write& write) {
  writes_.push_back(write);
  if (writes_.size() <= writes_kept) return;
  gaps_.insert(writes_.front().address / gap_page);
  writes_.pop_front();
  ++forgotten_;
}

}  // namespace casebook::simulator::recorder
