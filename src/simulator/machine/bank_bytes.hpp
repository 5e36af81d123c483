#pragma once

#include <cstddef>
#include <new>
#include <vector>

namespace casebook::simulator {

template <typename T>
struct CacheLineAllocator {
  using value_type = T;
  static constexpr std::align_val_t alignment{64};

  T* allocate(std::size_t count) {
    return static_cast<T*>(::operator new(count * sizeof(T), alignment));
  }
  void deallocate(T* memory, std::size_t) { ::operator delete(memory, alignment); }
  bool operator==(const CacheLineAllocator&) const = default;
};

/// The storage of operands. A vector load or store that crossed a cache line would cost double.
using BankBytes = std::vector<std::byte, CacheLineAllocator<std::byte>>;

}  // namespace casebook::simulator
