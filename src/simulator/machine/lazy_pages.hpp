#pragma once

#include <cstddef>
#include <cstdint>

namespace casebook::simulator {

/// Zeroed memory that costs nothing until it is touched. Throws std::bad_alloc.
class LazyPages {
 public:
  LazyPages() = default;
  /// With an `address`, the host sees the pages there.
  explicit LazyPages(std::uint64_t size, std::uint64_t address = 0);
  LazyPages(LazyPages&& other) noexcept;
  LazyPages& operator=(LazyPages&& other) noexcept;
  ~LazyPages();

  std::byte* data() const { return data_; }

 private:
  std::byte* data_ = nullptr;
  std::uint64_t size_ = 0;
};

}  // namespace casebook::simulator
