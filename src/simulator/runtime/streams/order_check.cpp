#include "simulator/runtime/streams/order_check.hpp"

#include <algorithm>
#include <utility>

namespace casebook::simulator {
namespace {

// Bounds time and memory when the host never waits. A GPU's launch queue is about this deep too.
constexpr std::size_t footprints_kept_per_stream = 1024;

}  // namespace

void StreamOrderCheck::begin(std::shared_ptr<const StreamWork> work) {
  work_ = std::move(work);
  samples_ = !timeline_.has_rival(work_->moment.stream);
}

void StreamOrderCheck::end() {
  for (Usage& usage : usages_) {
    slots_[usage.allocation->id] = {};
    if (!usage.allocation->live) continue;
    std::deque<Footprint>& kept = histories_[usage.allocation->id].by_stream[work_->moment.stream];
    for (Footprint& footprint : usage.footprints) kept.push_back(std::move(footprint));
    while (kept.size() > footprints_kept_per_stream && kept.front().work != work_) kept.pop_front();
  }
  usages_.clear();
  work_ = nullptr;
}

void StreamOrderCheck::on_allocate(const Allocation& allocation) {
  histories_[allocation.id].allocated_by = work_;
}

void StreamOrderCheck::on_free(const Allocation& allocation) {
  History& history = histories_[allocation.id];
  const std::vector<const Footprint*> users = unordered_footprints(history, {.writes = true});
  if (!users.empty()) {
    findings_.freed_in_use(allocation, *work_, *users.front());
  } else if (history.allocated_by &&
             !timeline_.precedes(history.allocated_by->moment, work_->moment.stream)) {
    findings_.used_before_allocation(allocation, *history.allocated_by, {.work = work_}, nullptr);
  }
}

void StreamOrderCheck::on_release(const Allocation& allocation) {
  // A kernel that frees its own heap memory may still have rivals that point into the history.
  if (allocation.kind != Allocation::Kind::heap) histories_.erase(allocation.id);
}

void StreamOrderCheck::on_access(const MemoryAccess& access) {
  if (access.allocation == nullptr) return;
  const Use use{.writes = access.access != evidence::Access::read,
                .strong = access.access == evidence::Access::atomic ||
                          access.instruction.ordering != Ordering::weak};
  Slot& slot = slot_of(*access.allocation, use);
  if (slot.sampled_block == block_serial_) return;

  Usage& usage = usage_of(*access.allocation, use);
  if (!samples_ || !usage.rivals.is_empty()) return note_lanes(usage, access);
  slot.sampled_block = block_serial_;
  const std::uint64_t offset = access.offsets[first_lane(access.lanes)];
  note(usage, footprint_of(usage, access), {offset, offset + access.size}, &access);
}

void StreamOrderCheck::on_host_access(const HostAccess& access) {
  if (!work_) return;
  if (access.source != nullptr) {
    note_host_range(*access.source, evidence::Access::read,
                    {access.source_offset, access.source_offset + access.size});
  }
  note_host_range(access.allocation, access.access, {access.offset, access.offset + access.size});
}

StreamOrderCheck::Slot& StreamOrderCheck::slot_of(const Allocation& allocation, Use use) {
  if (allocation.id >= slots_.size()) slots_.resize(allocation.id + 1);
  return slots_[allocation.id][use.index()];
}

StreamOrderCheck::Usage& StreamOrderCheck::usage_of(const Allocation& allocation, Use use) {
  Slot& slot = slot_of(allocation, use);
  if (slot.usage == nullptr) {
    FootprintIndex rivals(unordered_footprints(histories_[allocation.id], use));
    slot.usage = &usages_.emplace_back(Usage{&allocation, use, std::move(rivals)});
  }
  return *slot.usage;
}

std::vector<const Footprint*> StreamOrderCheck::unordered_footprints(History& history,
                                                                     Use use) const {
  std::vector<const Footprint*> unordered;
  for (auto entry = history.by_stream.begin(); entry != history.by_stream.end();) {
    std::deque<Footprint>& kept = entry->second;
    while (!kept.empty() && timeline_.is_finished(kept.front().work->moment)) kept.pop_front();
    for (auto footprint = kept.rbegin(); footprint != kept.rend(); ++footprint) {
      if (timeline_.precedes(footprint->work->moment, work_->moment.stream)) break;
      if (footprint->use.conflicts_with(use)) unordered.push_back(&*footprint);
    }
    entry = kept.empty() ? history.by_stream.erase(entry) : std::next(entry);
  }
  return unordered;
}

void StreamOrderCheck::note(Usage& usage, Footprint& footprint, ByteRange range,
                            const MemoryAccess* access) {
  const bool is_first = usage.footprints.front().ranges.empty();
  footprint.add(range);
  if (usage.reported) return;

  const Allocation& allocation = *usage.allocation;
  if (is_first) {
    const auto& allocated_by = histories_[allocation.id].allocated_by;
    if (allocated_by && !timeline_.precedes(allocated_by->moment, work_->moment.stream)) {
      usage.reported = true;
      return findings_.used_before_allocation(allocation, *allocated_by, footprint, access);
    }
  }
  if (const auto hit = usage.rivals.first_within(range); hit.footprint != nullptr) {
    usage.reported = true;
    findings_.conflict(allocation, hit.offset, footprint, access, *hit.footprint);
  }
}

void StreamOrderCheck::note_lanes(Usage& usage, const MemoryAccess& access) {
  ByteMarks& marks = usage.marks ? *usage.marks : usage.marks.emplace(usage.allocation->size);
  Footprint* footprint = nullptr;
  const auto note_if_new = [&](ByteRange range) {
    if (!marks.mark(range)) return;
    if (footprint == nullptr) footprint = &footprint_of(usage, access);
    note(usage, *footprint, range, &access);
  };

  const std::uint64_t first = access.offsets[0];
  if (access.contiguous)
    return note_if_new({first, first + std::uint64_t{warp_size} * access.size});
  ByteRange run{first, first + access.size};
  for (const std::uint64_t offset : access.offsets) {
    if (offset < run.begin || offset > run.end) {
      note_if_new(run);
      run = {offset, offset};
    }
    run.end = std::max(run.end, offset + access.size);
  }
  note_if_new(run);
}

void StreamOrderCheck::note_host_range(const Allocation& allocation, evidence::Access access,
                                       ByteRange range) {
  Usage& usage = usage_of(allocation, {.writes = access != evidence::Access::read});
  if (usage.footprints.empty()) usage.footprints.push_back({work_, access, usage.use});
  note(usage, usage.footprints.front(), range, nullptr);
}

Footprint& StreamOrderCheck::footprint_of(Usage& usage, const MemoryAccess& access) const {
  for (Footprint& known : usage.footprints) {
    if (known.calls.front().second == &access.instruction) return known;
  }
  Footprint& footprint = usage.footprints.emplace_back(Footprint{work_, access.access, usage.use});
  const Instruction* at = &access.instruction;
  for (const Activation* call = access.warp.running().activation; call != nullptr;
       call = call->caller) {
    footprint.calls.emplace_back(call->function, std::exchange(at, call->call));
  }
  return footprint;
}

}  // namespace casebook::simulator
