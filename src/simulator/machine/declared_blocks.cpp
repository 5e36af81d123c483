#include "simulator/machine/declared_blocks.hpp"

#include <algorithm>

#include "simulator/machine/region.hpp"

namespace casebook::simulator {
namespace {

/// The last that starts at or before the address; else null.
template <typename Blocks>
const PoolBlock* block_from_before(const Blocks& blocks, std::uint64_t address) {
  const auto after = blocks.upper_bound(address);
  return after != blocks.begin() ? std::prev(after)->second.get() : nullptr;
}

}  // namespace

const PoolBlock& DeclaredHeap::block_for(std::uint64_t address) const {
  const auto after = blocks.upper_bound(address);
  // The first try is right unless blocks overlap, or the access is about to fault.
  for (auto block = std::make_reverse_iterator(after); block != blocks.rend(); ++block) {
    if (block->second->contains(address)) return *block->second;
  }
  const PoolBlock* const before = block_from_before(blocks, address);
  const PoolBlock* const former = block_from_before(former_blocks, address);
  // Where a block has taken the start of a former one, running off its end is the likelier mistake.
  if (former != nullptr && !former->live && former->contains(address) &&
      (before == nullptr || before->base + before->size <= former->base)) {
    return *former;
  }
  if (after == blocks.end()) return before != nullptr ? *before : no_block;
  const bool is_nearer =
      before != nullptr && address - before->base - before->size < after->first - address;
  return is_nearer ? *before : *after->second;
}

const DeclaredHeap* DeclaredBlocks::heap_at(std::uint64_t address) const {
  const DeclaredHeap* found = nullptr;
  for (const auto& heap : heaps) {
    if (!heap->extent.contains(address)) continue;
    if (found == nullptr || !found->extent.live ||
        (heap->extent.live && heap->extent.size <= found->extent.size)) {
      found = heap.get();
    }
  }
  return found;
}

void DeclaredBlocks::narrow(Region& region, std::uint64_t address) const {
  const Allocation& whole = *region.allocation;
  if (!whole.contains(address)) return;
  std::uint64_t end = whole.base + whole.size;
  if (const DeclaredHeap* const heap = heap_at(address)) {
    region.block = heap->extent.live ? &heap->block_for(address) : &heap->extent;
    region.base = region.block->base;
    end = region.base + region.block->size;
    if (!region.block->live) region.storage = nullptr;
  } else {
    for (const auto& other : heaps) {
      const Allocation& extent = other->extent;
      if (extent.base > address) end = std::min(end, extent.base);
      if (extent.base <= address) region.base = std::max(region.base, extent.base + extent.size);
    }
  }
  region.size = end - region.base;
  region.storage_offset = region.base - whole.base;
}

std::vector<const PoolBlock*> DeclaredBlocks::reused_blocks(std::uint64_t begin,
                                                            std::uint64_t end) const {
  std::vector<const PoolBlock*> found;
  for (const auto& heap : heaps) {
    auto next = heap->blocks.upper_bound(begin);
    if (next != heap->blocks.begin()) --next;
    for (; next != heap->blocks.end() && next->first < end; ++next) {
      const PoolBlock& block = *next->second;
      if (block.had_another_owner && block.base + block.size > begin) found.push_back(&block);
    }
  }
  return found;
}

}  // namespace casebook::simulator
