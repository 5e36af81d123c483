#pragma once

#include <cuda_runtime_api.h>

#include <algorithm>
#include <cstddef>
#include <memory>
#include <vector>

#include "harness/cuda_check.hpp"

// A small caching allocator for device memory, like the ones in deep-learning frameworks. All its
// users work on the default stream, so a block may be given back while queued work still uses it.
class MemoryPool {
 public:
  struct GiveBack {
    MemoryPool* pool;
    std::size_t bytes;
    void operator()(void* memory) const { pool->give_back({memory, bytes}); }
  };

  template <typename T>
  using Array = std::unique_ptr<T[], GiveBack>;

  // Without `caching`, each array is a cudaMalloc and a cudaFree of its own.
  explicit MemoryPool(bool caching) : caching_(caching) {}
  ~MemoryPool() {
    for (const Block& block : cached_) release(block);
  }
  MemoryPool(const MemoryPool&) = delete;
  MemoryPool& operator=(const MemoryPool&) = delete;

  template <typename T>
  Array<T> zeros(std::size_t count) {
    Array<T> array = allocate<T>(count);
    harness::check(cudaMemset(array.get(), 0, count * sizeof(T)), "zeroing an array");
    return array;
  }

  template <typename T>
  Array<T> copy_of(const T* host_values, std::size_t count) {
    Array<T> array = allocate<T>(count);
    harness::check(cudaMemcpy(array.get(), host_values, count * sizeof(T), cudaMemcpyHostToDevice),
                   "copying to the device");
    return array;
  }

  int arrays_in_use() const { return in_use_; }

 private:
  struct Block {
    void* memory;
    std::size_t bytes;
  };

  // Takes the first cached block that is large enough.
  template <typename T>
  Array<T> allocate(std::size_t count) {
    Block block{nullptr, count * sizeof(T)};
    const auto fit = std::find_if(cached_.begin(), cached_.end(),
                                  [&](const Block& cached) { return cached.bytes >= block.bytes; });
    if (fit == cached_.end()) {
      harness::check(cudaMalloc(&block.memory, block.bytes), "growing the pool");
    } else {
      block = *fit;
      cached_.erase(fit);
    }
    ++in_use_;
    return Array<T>(static_cast<T*>(block.memory), GiveBack{this, block.bytes});
  }

  void give_back(Block block) {
    --in_use_;
    if (caching_) {
      cached_.push_back(block);
    } else {
      release(block);
    }
  }

  static void release(Block block) {
    if (!harness::device_lost) cudaFree(block.memory);
  }

  bool caching_;
  int in_use_ = 0;
  std::vector<Block> cached_;
};
