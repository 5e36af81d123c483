#include "simulator/runtime/streams/order_check.hpp"
#include "simulator/machine/fast_path/trail.hpp"

#include <algorithm>
#include <utility>

namespace casebook::simulator {
namespace {

// Bounds time and memory when the host never waits. A GPU's launch queue is about this deep too.
constexpr std::size_t footprints_kept_per_stream = 1024;
constexpr std::size_t streams_in_a_crowd = 16;
constexpr unsigned most_widenings = 4;

template <typename Predicate>
void collect_newest(const std::deque<Footprint>& kept, Use use, Predicate is_wanted,
                    std::vector<const Footprint*>& conflicting) {
  for (auto footprint = kept.rbegin(); footprint != kept.rend(); ++footprint) {
    if (!is_wanted(footprint->work->turn.moment)) break;
    if (footprint->use.conflicts_with(use)) conflicting.push_back(&*footprint);
  }
}

StreamWork host_free(const HostStack& stack) { return {.call = "cudaFree", .host_stack = stack}; }

}  // namespace

void StreamOrderCheck::begin(std::shared_ptr<const StreamWork> work, bool may_have_rivals) {
  work_ = std::move(work);
  may_have_rivals_ = may_have_rivals;
  flags_ = {};
}

void StreamOrderCheck::end() {
  for (Usage& usage : usages_) {
    slots_[usage.allocation->id] = {};
    if (!usage.allocation->live || !may_have_rivals_) continue;
    History& history = histories_[usage.allocation->id];
    std::deque<Footprint>& kept = history.by_stream[work_->turn.moment.stream];
    for (Footprint& footprint : usage.footprints) {
      footprint.is_signal &= usage.use.is_strong() || footprint.is_one_word();
      footprint.may_release = usage.use.writes && usage.use.is_strong() && flags_.has_fenced();
      if (history.crowd) history.crowd->by_use[usage.use.index()].add(footprint);
      kept.push_back(std::move(footprint));
    }
    while (kept.size() > footprints_kept_per_stream && kept.front().work != work_) kept.pop_front();
  }
  usages_.clear();
  work_ = nullptr;
}

void StreamOrderCheck::on_allocate(const Allocation& allocation,
                                   std::shared_ptr<const StreamWork> work) {
  histories_[allocation.id].allocated_by = std::move(work);
}

void StreamOrderCheck::on_free(const Allocation& allocation) {
  History& history = histories_[allocation.id];
  const std::vector<const Footprint*> users = unordered_footprints(history, {.writes = true});
  if (!users.empty()) {
    findings_.freed_in_use(allocation, *work_, *users.front());
  } else if (!is_allocated_in_time(history)) {
    findings_.used_before_allocation(allocation, *history.allocated_by, {.work = work_}, nullptr);
  }
  history.freed_by = work_;
}

void StreamOrderCheck::on_host_free(const Allocation& allocation, const HostStack& stack) {
  const std::vector<const Footprint*> users = unseen_footprints(allocation, {.writes = true});
  if (!users.empty()) findings_.freed_in_use(allocation, host_free(stack), *users.front());
}

void StreamOrderCheck::on_transfer_after_host_free(const Allocation& allocation,
                                                   evidence::Access access) {
  findings_.freed_in_use(allocation, host_free(allocation.released.host),
                         {.work = work_, .access = access, .ranges = {{0, allocation.size}}});
}

std::vector<const Footprint*> StreamOrderCheck::unseen_footprints(const Allocation& allocation,
                                                                  Use use) const {
  std::vector<const Footprint*> unseen;
  const auto history = histories_.find(allocation.id);
  if (history == histories_.end()) return unseen;
  for (const auto& [stream, kept] : history->second.by_stream) {
    collect_newest(
        kept, use, [&](Moment moment) { return !timeline_.is_seen(moment); }, unseen);
  }
  return unseen;
}

std::vector<const Footprint*> StreamOrderCheck::footprints_of(const StreamWork& work,
                                                              const Allocation& allocation,
                                                              Use use) const {
  std::vector<const Footprint*> own;
  const auto history = histories_.find(allocation.id);
  if (history == histories_.end()) return own;
  const auto kept = history->second.by_stream.find(work.turn.moment.stream);
  if (kept == history->second.by_stream.end()) return own;
  const auto is_no_older = [&](Moment moment) { return moment.tick >= work.turn.moment.tick; };
  collect_newest(kept->second, use, is_no_older, own);
  std::erase_if(own, [&](const Footprint* footprint) { return footprint->work.get() != &work; });
  return own;
}

void StreamOrderCheck::on_release(const Allocation& allocation) {
  // A kernel that frees its own heap memory may still have rivals that point into the history.
  if (allocation.kind != Allocation::Kind::heap) histories_.erase(allocation.id);
}

void StreamOrderCheck::on_access(const MemoryAccess& access) {
  if (access.allocation == nullptr) return;
  const Use use = kernel_uses_.of(access);
  if (use.is_strong()) note_flags(access, use);
  Slot& slot = slot_of(*access.allocation, use);
  if (slot.is_of_no_interest) return;

  Usage& usage = usage_of(*access.allocation, use);
  if (may_have_rivals_ || !usage.has_all_rivals || !usage.rivals.is_empty())
    return note_lanes(usage, access);
  // One access is enough to judge the allocation's lifetime.
  slot.is_of_no_interest = true;
  const std::uint64_t offset = access.offsets[first_lane(access.lanes)];
  note(usage, footprint_of(usage, access), {offset, offset + access.size}, &access);
}

void StreamOrderCheck::note_flags(const MemoryAccess& access, Use use) {
  if (use.writes && releases(access.instruction.ordering)) flags_.on_fence(access.instruction);
  if (use.writes && access.allocation->is_open_to_host()) flags_.on_flag_for_host();
  const FootprintIndex& set_by_others = usage_of(*access.allocation, use).flags;
  if (!set_by_others.is_empty() && kernel_uses_.reads_a_flag(access))
    flags_.acquire(set_by_others, access);
}

bool StreamOrderCheck::needs_ranges_in(const Allocation& allocation) {
  History& history = histories_[allocation.id];
  return may_have_rivals_ ||
         (!history.crowd && !unordered_footprints(history, {.writes = true}).empty());
}

bool StreamOrderCheck::objects_to(const fast_path::Trail& trail) {
  History& history = histories_[trail.allocation.id];
  // To ask every stream of a crowd would take quadratic time.
  if (history.freed_by || history.crowd || !is_allocated_in_time(history)) return true;
  const FootprintIndex rivals(
      unordered_footprints(history, use_by(trail.instruction, trail.access())));
  return std::ranges::any_of(trail.ranges, [&](ByteRange range) {
    return rivals.first_within(range).footprint != nullptr;
  });
}

void StreamOrderCheck::on_trail(const fast_path::Trail& trail) {
  if (!may_have_rivals_ || trail.ranges.empty()) return;
  const Use use = use_by(trail.instruction, trail.access());
  usage_of(trail.allocation, use)
      .footprints.push_back(
          {.work = work_,
           .access = trail.access(),
           .use = use,
           .calls = {{&trail.kernel, &trail.instruction}},
           .ranges = trail.ranges,
           .first = Footprint::FirstThread{trail.thread, trail.block, trail.shape, trail.offset,
                                           trail.instruction.access_size()},
           .is_signal = trail.instruction.is_system_wide});
}

bool StreamOrderCheck::is_allocated_in_time(const History& history) const {
  return !history.allocated_by ||
         timeline_.precedes(history.allocated_by->turn.moment, work_->turn);
}

void StreamOrderCheck::on_host_access(const HostAccess& access) {
  if (!work_ || access.is_assumed) return;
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
  if (slot.usage != nullptr) return *slot.usage;
  Usage& usage = usages_.emplace_back(Usage{&allocation, use});
  slot.usage = &usage;
  History& history = histories_[allocation.id];
  if (history.crowd && history.crowd->usages_left != 0) {
    --history.crowd->usages_left;
    usage.has_all_rivals = false;
  } else {
    usage.rivals = FootprintIndex(unordered_footprints(history, use));
    if (use.strength == Use::Strength::atomic) {
      std::vector<const Footprint*> writes = unordered_footprints(history, {});
      std::erase_if(writes, [](const Footprint* write) { return !write->may_release; });
      usage.flags = FootprintIndex(writes);
    }
    history.crowd = crowd_of(history);
  }
  return usage;
}

std::unique_ptr<StreamOrderCheck::Crowd> StreamOrderCheck::crowd_of(const History& history) {
  if (history.by_stream.size() < streams_in_a_crowd) return nullptr;
  auto crowd = std::make_unique<Crowd>();
  for (const auto& [stream, kept] : history.by_stream) {
    for (const Footprint& footprint : kept) crowd->by_use[footprint.use.index()].add(footprint);
    crowd->usages_left += kept.size();
  }
  return crowd;
}

bool StreamOrderCheck::widen(Usage& usage, ByteRange range) {
  if (usage.has_all_rivals) return false;
  History& history = histories_[usage.allocation->id];
  if (!history.crowd || usage.widenings == most_widenings) {
    usage.has_all_rivals = true;
    usage.rivals = FootprintIndex(unordered_footprints(history, usage.use));
    if (history.by_stream.size() < streams_in_a_crowd) history.crowd = nullptr;
    return true;
  }
  const std::size_t known = usage.near_streams.size();
  for (unsigned other = 0; other < Use::count; ++other) {
    if (!Use::at(other).conflicts_with(usage.use)) continue;
    history.crowd->by_use[other].collect(range, usage.near_streams, known + streams_in_a_crowd);
  }
  if (usage.near_streams.size() == known) return false;
  ++usage.widenings;
  std::vector<const Footprint*> unordered;
  for (const StreamId stream : usage.near_streams) {
    const auto kept = history.by_stream.find(stream);
    if (kept == history.by_stream.end()) continue;
    collect_newest(
        kept->second, usage.use,
        [&](Moment moment) { return !timeline_.precedes(moment, work_->turn); }, unordered);
  }
  usage.rivals = FootprintIndex(unordered);
  return true;
}

std::vector<const Footprint*> StreamOrderCheck::unordered_footprints(History& history,
                                                                     Use use) const {
  std::vector<const Footprint*> unordered;
  for (auto entry = history.by_stream.begin(); entry != history.by_stream.end();) {
    std::deque<Footprint>& kept = entry->second;
    while (!kept.empty() && timeline_.is_settled(kept.front().work->turn.moment)) kept.pop_front();
    const auto is_unordered = [&](Moment moment) {
      return !timeline_.precedes(moment, work_->turn);
    };
    collect_newest(kept, use, is_unordered, unordered);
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
    const History& history = histories_[allocation.id];
    if (history.freed_by) {
      usage.reported = true;
      return findings_.freed_in_use(allocation, *history.freed_by, footprint);
    }
    if (!is_allocated_in_time(history)) {
      usage.reported = true;
      return findings_.used_before_allocation(allocation, *history.allocated_by, footprint, access);
    }
  }
  FootprintIndex::Hit hit = usage.rivals.first_within(range);
  while (hit.footprint == nullptr && widen(usage, range)) hit = usage.rivals.first_within(range);
  if (hit.footprint != nullptr && !flags_.comes_after(*hit.footprint->work)) {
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

Footprint& StreamOrderCheck::footprint_of(Usage& usage, const MemoryAccess& access) {
  for (Footprint& known : usage.footprints) {
    if (known.calls.front().second == &access.instruction) return known;
  }
  Footprint& footprint = usage.footprints.emplace_back(Footprint{work_, access.access, usage.use});
  const Block& block = access.warp.block();
  const unsigned lane = first_lane(access.lanes);
  footprint.first = {access.warp.thread(lane), block.index(), block.launch().shape,
                     access.offsets[lane], access.size};
  footprint.is_signal = access.instruction.is_system_wide ||
                        (usage.use.is_strong() && access.access != evidence::Access::atomic) ||
                        (usage.use.writes && flags_.has_fenced_for_host());
  footprint.calls = calls_of(access);
  if (usage.use.writes && !usage.use.is_strong() && usage.allocation->is_open_to_host())
    flags_.follow(footprint);
  return footprint;
}

}  // namespace casebook::simulator
