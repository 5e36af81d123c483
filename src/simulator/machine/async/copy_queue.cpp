#include "simulator/machine/async/copy_queue.hpp"

#include <algorithm>
#include <cstring>

#include "simulator/machine/machine.hpp"

namespace casebook::simulator {
namespace {

/// More than shared memory has words for, so only code that copies to one place again and again
/// without waiting gets here. Its oldest copies then land, as they would on a GPU.
constexpr std::size_t most_copies_in_flight = 1 << 16;

}  // namespace

std::array<std::byte, AsyncCopy::largest> AsyncCopy::bytes(unsigned lane) const {
  std::array<std::byte, largest> all{};
  if (source != nullptr && source->bytes != nullptr)
    std::memcpy(all.data(), source->bytes + source_offsets[lane], source_sizes[lane]);
  return all;
}

bool AsyncCopy::is_contiguous(const Lanes<std::uint64_t>& places) const {
  std::uint64_t gaps = 0;
  for (unsigned lane = 0; lane < warp_size; ++lane)
    gaps |= places[lane] ^ (places[0] + lane * size);
  return gaps == 0;
}

MemoryAccess AsyncCopy::write(LaneMask some) const {
  return {.warp = *warp,
          .instruction = *instruction,
          .space = evidence::Space::shared,
          .access = evidence::Access::write,
          .size = size,
          .lanes = some,
          .allocation = nullptr,
          .offsets = offsets,
          .base = base,
          .storage = warp->block().shared_storage(),
          .contiguous = some == all_lanes && is_contiguous(offsets)};
}

void CopyQueue::clear() {
  for (OfWarp& queue : warps_) {
    free_.insert(free_.end(), queue.in_flight.begin(), queue.in_flight.end());
    queue.in_flight.clear();
    queue.groups = {};
  }
  next_serial_ = 0;
}

CopyQueue::OfWarp& CopyQueue::of(const Warp& warp) {
  if (warps_.empty()) warps_.resize(warp.block().warps().size());
  return warps_[warp.index()];
}

void CopyQueue::start(const AsyncCopy& copy) {
  OfWarp& queue = of(*copy.warp);
  if (free_.empty() && slots_.size() >= most_copies_in_flight && !queue.in_flight.empty()) {
    AsyncCopy& oldest = *queue.in_flight.front();
    land(oldest, oldest.lanes, *copy.warp, false);
    retire(queue, 1);
  }
  if (free_.empty()) {
    free_.push_back(slots_.emplace_back(std::make_unique<AsyncCopy>()).get());
    free_.back()->slot = static_cast<std::uint32_t>(slots_.size() - 1);
  }
  AsyncCopy& kept = *queue.in_flight.emplace_back(free_.back());
  free_.pop_back();
  const std::uint32_t slot = kept.slot;
  kept = copy;
  kept.slot = slot;
  kept.serial = next_serial_++;
  kept.groups = queue.groups;
  copy.warp->block().machine().notify(&Observer::on_copy_start, kept);
}

void CopyQueue::commit(const Warp& warp, LaneMask lanes) {
  OfWarp& queue = of(warp);
  for (const unsigned lane : EachLane{lanes}) ++queue.groups[lane];
  warp.block().machine().notify(&Observer::on_copy_commit, warp, lanes);
}

void CopyQueue::wait(const Warp& warp, LaneMask lanes, std::uint32_t allowed) {
  OfWarp& queue = of(warp);
  std::size_t examined = 0;
  // Once a copy of a lane may pend, so may all its newer ones.
  for (LaneMask open = lanes; open != 0 && examined < queue.in_flight.size(); ++examined) {
    AsyncCopy& copy = *queue.in_flight[examined];
    LaneMask due = 0;
    for (const unsigned lane : EachLane{copy.lanes & open})
      due |= queue.groups[lane] - copy.groups[lane] > allowed ? lane_bit(lane) : 0;
    open &= ~copy.lanes | due;
    land(copy, due, warp, false);
  }
  retire(queue, examined);
  warp.block().machine().notify(&Observer::on_copy_wait, warp, lanes, allowed);
}

void CopyQueue::land_for_phase(const Warp& warp, LaneMask lanes, std::uint64_t serial,
                               const Warp& waiter) {
  OfWarp& queue = of(warp);
  std::size_t examined = 0;
  for (AsyncCopy* copy : queue.in_flight) {
    if (copy->serial >= serial) break;
    land(*copy, copy->lanes & lanes, waiter, true);
    ++examined;
  }
  retire(queue, examined);
}

void CopyQueue::land(AsyncCopy& copy, LaneMask lanes, const Warp& waiter, bool ends_a_phase) {
  if (lanes == 0) return;
  const Block& block = waiter.block();
  block.machine().notify(&Observer::on_copy_landing,
                         CopyLanding{copy, lanes, waiter, ends_a_phase});
  for (const unsigned lane : EachLane{lanes})
    std::memcpy(block.shared_storage() + copy.offsets[lane], copy.bytes(lane).data(), copy.size);
  copy.lanes &= ~lanes;
}

void CopyQueue::retire(OfWarp& queue, std::size_t count) {
  const auto end = queue.in_flight.begin() + static_cast<std::ptrdiff_t>(count);
  const auto has_landed = [](const AsyncCopy* copy) { return copy->lanes == 0; };
  std::copy_if(queue.in_flight.begin(), end, std::back_inserter(free_), has_landed);
  queue.in_flight.erase(std::remove_if(queue.in_flight.begin(), end, has_landed), end);
}

}  // namespace casebook::simulator
