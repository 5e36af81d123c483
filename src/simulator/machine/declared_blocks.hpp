#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <vector>

#include "simulator/machine/device_memory.hpp"

namespace casebook::simulator {

struct Region;

/// A piece that the program's own allocator has handed out. Its bytes, and all that the checks know
/// of them, stay with the allocation around it.
struct PoolBlock : Allocation {
  bool had_another_owner = false;
};

/// A range of an allocation, of which kernels may touch only the blocks.
struct DeclaredHeap {
  Allocation extent;   ///< not live once the heap is unregistered
  PoolBlock no_block;  ///< stands for the nearest block while there is none
  std::multimap<std::uint64_t, std::shared_ptr<const PoolBlock>> blocks;  ///< they may overlap
  std::map<std::uint64_t, std::shared_ptr<const PoolBlock>> former_blocks;

  /// The block that holds the address; else a former one that did; else the nearest.
  const PoolBlock& block_for(std::uint64_t address) const;
};

/// The heaps of one allocation, as they were when the running work was issued.
struct DeclaredBlocks {
  std::vector<std::shared_ptr<DeclaredHeap>> heaps;

  /// The innermost, and of equals the latest; null if none holds the address.
  const DeclaredHeap* heap_at(std::uint64_t address) const;
  /// Narrows the region of the whole allocation to the object at the address.
  void narrow(Region& region, std::uint64_t address) const;
  /// Those that overlap the addresses from `begin` to `end`.
  std::vector<const PoolBlock*> reused_blocks(std::uint64_t begin, std::uint64_t end) const;
};

}  // namespace casebook::simulator
