#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "simulator/machine/lazy_pages.hpp"

namespace casebook::simulator::fast_path {

/// Memory that one launch after another borrows, since fresh pages cost more than their use.
class Sheets {
 public:
  explicit Sheets(std::uint64_t most_bytes) : most_bytes_(most_bytes) {}

  /// It holds zeros, or what an earlier launch left. Gives up if this launch has had too much.
  std::byte* lend(std::uint64_t bytes);
  void take_all_back();
  void clear() { sheets_.clear(); }

 private:
  struct Sheet {
    LazyPages pages;
    std::uint64_t bytes = 0;
  };

  std::uint64_t most_bytes_;
  std::vector<Sheet> sheets_;
  std::size_t lent_ = 0;
  std::uint64_t bytes_lent_ = 0;
};

}  // namespace casebook::simulator::fast_path
