#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <memory>

#include "simulator/machine/declared_blocks.hpp"
#include "simulator/machine/observer.hpp"

namespace casebook::simulator {

class Runtime;

/// What the program's own allocator declares. The host changes it at once, but work runs late, so
/// each change has a tick, and kernels are shown the pools as they were at their launch. The
/// functions that the host calls throw ApiFailure.
class DeclaredPools final : public Observer {
 public:
  using HeapId = std::uint64_t;  ///< 0 is the whole address space, whose blocks restrict nothing

  explicit DeclaredPools(Runtime& runtime);

  /// For memory that CUDA does not know, it returns a heap that ignores its blocks.
  HeapId add_heap(std::uint64_t base, std::uint64_t size);
  void remove_heap(HeapId id);
  void reset_heap(HeapId id);
  void add_block(HeapId id, std::uint64_t base, std::uint64_t size);
  void resize_block(std::uint64_t base, std::uint64_t size);
  void remove_block(std::uint64_t base);

  /// The work of this tick is about to run.
  void show(std::uint64_t tick);

  bool allows_fast_path() const override { return true; }
  bool sees_accesses() const override { return false; }
  void on_release(const Allocation& allocation) override;

 private:
  /// As the host has it now.
  struct Heap {
    const Allocation* allocation = nullptr;
    std::shared_ptr<DeclaredHeap> shown;
    std::multimap<std::uint64_t, std::shared_ptr<PoolBlock>> blocks;
    std::map<std::uint64_t, std::uint64_t> used;  ///< from and to, of all blocks so far
  };

  struct Change {
    enum class Kind : std::uint8_t { add_heap, remove_heap, add_block, remove_block };

    Kind kind;
    std::uint64_t tick;  ///< the last that had been issued
    const Allocation* allocation;
    std::shared_ptr<DeclaredHeap> heap;
    std::shared_ptr<PoolBlock> block;
  };

  Heap& heap(HeapId id);
  Heap& heap_with_block(std::uint64_t base);
  void insert_block(Heap& owner, std::uint64_t base, std::uint64_t size, bool keeps_bytes);
  void erase_block(Heap& owner, std::uint64_t base);
  void note(Change::Kind kind, const Heap& owner, std::shared_ptr<PoolBlock> block = nullptr);
  void apply(const Change& change, bool forwards);

  Runtime& runtime_;
  std::map<HeapId, Heap> heaps_;
  std::map<const Allocation*, DeclaredBlocks> shown_;
  std::deque<Change> changes_;  ///< those that some queued work comes before
  std::size_t applied_ = 0;
  HeapId heap_count_ = 0;
  std::uint32_t block_count_ = 0;
};

}  // namespace casebook::simulator
