#include "simulator/runtime/nvtx/declared_pools.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "simulator/runtime/runtime.hpp"

namespace casebook::simulator {
namespace {

/// Returns whether any of it was there already.
bool add_stretch(std::map<std::uint64_t, std::uint64_t>& stretches, std::uint64_t begin,
                 std::uint64_t end) {
  auto next = stretches.upper_bound(begin);
  if (next != stretches.begin() && std::prev(next)->second > begin) --next;
  bool overlaps = false;
  for (; next != stretches.end() && next->first < end; next = stretches.erase(next)) {
    overlaps = true;
    begin = std::min(begin, next->first);
    end = std::max(end, next->second);
  }
  stretches[begin] = end;
  return overlaps;
}

void require_within(const Allocation& extent, std::uint64_t base, std::uint64_t size) {
  if (extent.contains(base, size)) return;
  throw ApiFailure{cudaErrorInvalidValue,
                   fmt::format("It needs {} bytes from offset {} of {} bytes.", size,
                               static_cast<std::int64_t>(base - extent.base), extent.size)};
}

}  // namespace

DeclaredPools::DeclaredPools(Runtime& runtime) : runtime_(runtime) {
  heaps_[0].shown = std::make_shared<DeclaredHeap>();
  heaps_[0].shown->extent.size = UINT64_MAX;
}

DeclaredPools::HeapId DeclaredPools::add_heap(std::uint64_t base, std::uint64_t size) {
  const Allocation* const allocation = runtime_.allocator.find(reinterpret_cast<void*>(base));
  if (allocation != nullptr) require_within(*allocation, base, size);
  Heap& added = heaps_[++heap_count_] = {allocation, std::make_shared<DeclaredHeap>()};
  const CallSite site{capture_host_stack()};
  added.shown->extent = {.base = base, .size = size, .allocated = site};
  added.shown->no_block = {{.kind = Allocation::Kind::pool_block, .base = base, .allocated = site}};
  note(Change::Kind::add_heap, added);
  return heap_count_;
}

void DeclaredPools::remove_heap(HeapId id) {
  Heap& removed = heap(id);
  removed.shown->extent.released = {capture_host_stack()};
  note(Change::Kind::remove_heap, removed);
  heaps_.erase(id);
}

void DeclaredPools::reset_heap(HeapId id) {
  Heap& owner = heap(id);
  while (!owner.blocks.empty()) erase_block(owner, owner.blocks.begin()->first);
}

void DeclaredPools::add_block(HeapId id, std::uint64_t base, std::uint64_t size) {
  Heap& owner = heap(id);
  require_within(owner.shown->extent, base, size);
  insert_block(owner, base, size, false);
}

void DeclaredPools::resize_block(std::uint64_t base, std::uint64_t size) {
  Heap& owner = heap_with_block(base);
  require_within(owner.shown->extent, base, size);
  erase_block(owner, base);
  insert_block(owner, base, size, true);
}

void DeclaredPools::remove_block(std::uint64_t base) { erase_block(heap_with_block(base), base); }

void DeclaredPools::show(std::uint64_t tick) {
  while (applied_ > 0 && changes_[applied_ - 1].tick >= tick) apply(changes_[--applied_], false);
  while (applied_ < changes_.size() && changes_[applied_].tick < tick) {
    apply(changes_[applied_++], true);
  }
  for (; applied_ > 0 && changes_.front().tick <= runtime_.work.finished_tick(); --applied_) {
    changes_.pop_front();
  }
}

void DeclaredPools::on_release(const Allocation& allocation) {
  if (shown_.erase(&allocation) == 0) return;
  std::erase_if(heaps_, [&](const auto& entry) { return entry.second.allocation == &allocation; });
}

DeclaredPools::Heap& DeclaredPools::heap(HeapId id) {
  require(heaps_.contains(id), "The heap was unregistered or freed, or never registered.");
  return heaps_.at(id);
}

/// The latest, since a heap may lie in a block of an earlier one.
DeclaredPools::Heap& DeclaredPools::heap_with_block(std::uint64_t base) {
  const auto found = std::find_if(heaps_.rbegin(), heaps_.rend(), [&](const auto& entry) {
    return entry.second.blocks.contains(base);
  });
  require(found != heaps_.rend(), "No registered block starts at this address.");
  return found->second;
}

void DeclaredPools::insert_block(Heap& owner, std::uint64_t base, std::uint64_t size,
                                 bool keeps_bytes) {
  const bool was_used = size != 0 && add_stretch(owner.used, base, base + size);
  auto block = std::make_shared<PoolBlock>(PoolBlock{{.id = ++block_count_,
                                                      .kind = Allocation::Kind::pool_block,
                                                      .base = base,
                                                      .size = size,
                                                      .allocated = {capture_host_stack()}},
                                                     was_used && !keeps_bytes});
  owner.blocks.emplace(base, block);
  note(Change::Kind::add_block, owner, std::move(block));
}

void DeclaredPools::erase_block(Heap& owner, std::uint64_t base) {
  std::shared_ptr<PoolBlock> block = std::move(owner.blocks.extract(base).mapped());
  block->released = {capture_host_stack()};
  note(Change::Kind::remove_block, owner, std::move(block));
}

void DeclaredPools::note(Change::Kind kind, const Heap& owner, std::shared_ptr<PoolBlock> block) {
  if (owner.allocation == nullptr) return;
  shown_.try_emplace(owner.allocation);
  const std::uint64_t now = runtime_.timeline.now();
  changes_.push_back({kind, now, owner.allocation, owner.shown, std::move(block)});
  if (runtime_.work.is_empty()) show(now + 1);
}

void DeclaredPools::apply(const Change& change, bool forwards) {
  DeclaredHeap& changed = *change.heap;
  if (change.kind == Change::Kind::remove_heap) {
    changed.extent.live = !forwards;
  } else if (change.kind == Change::Kind::add_heap) {
    const auto pool = shown_.find(change.allocation);
    if (pool == shown_.end()) return;
    std::erase(pool->second.heaps, change.heap);
    if (forwards) pool->second.heaps.push_back(change.heap);
    runtime_.machine.memory().declare_pool(*change.allocation, pool->second);
  } else if ((change.kind == Change::Kind::add_block) == forwards) {
    change.block->live = true;
    changed.blocks.emplace(change.block->base, change.block);
  } else {
    auto entry = changed.blocks.lower_bound(change.block->base);
    while (entry->second != change.block) ++entry;
    changed.blocks.erase(entry);
    if (!forwards) return;
    change.block->live = false;
    changed.former_blocks[change.block->base] = change.block;
  }
}

}  // namespace casebook::simulator
