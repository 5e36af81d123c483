#pragma once

#include <cstddef>
#include <stdexcept>
#include <vector>

#include "harness/device_buffer.hpp"

// Device memory for one query, as a dataframe library's pool hands it out: blocks are cut from one
// allocation, one after another, each rounded up to 256 bytes. All last as long as the pool.
class Pool {
 public:
  // If it is not `enabled`, each array is a cudaMalloc of its own.
  explicit Pool(bool enabled) : arena_(Buffer::poisoned(enabled ? kArenaInts : 0)) {}

  int* copy_of(const std::vector<int>& values) {
    if (arena_.size() == 0) return separate_.emplace_back(values).data();
    const std::size_t first = used_;
    used_ += (values.size() + kGrainInts - 1) / kGrainInts * kGrainInts;
    if (used_ > kArenaInts) throw std::runtime_error("allocating: the pool is full");
    arena_.upload(values, first);
    return arena_.data() + first;
  }

 private:
  using Buffer = harness::DeviceBuffer<int>;

  static constexpr std::size_t kGrainInts = 256 / sizeof(int);
  static constexpr std::size_t kArenaInts = (std::size_t{2} << 20) / sizeof(int);

  Buffer arena_;
  std::size_t used_ = 0;
  std::vector<Buffer> separate_;
};
