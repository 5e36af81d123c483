#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <utility>

#include "evidence/run.hpp"
#include "simulator/machine/region.hpp"

namespace casebook::simulator {

/// The mistakes that a GPU lets pass under one of its tools, or under none. Hardware guards pages
/// and a block's shared memory as a whole, and memcheck guards allocations too, where the simulator
/// guards every object. A stray access meets spare bytes here, and never a neighbour's.
class Slack {
 public:
  explicit Slack(evidence::Tool tool) : tool_(tool) {}

  /// The bytes for an access that lies outside any live object; null if it faults on a GPU too.
  std::byte* bytes_for(const Warp& warp, const Region& nearest, std::uint64_t address,
                       std::uint32_t size);

 private:
  /// As wide as the widest access, and aligned as that is.
  struct alignas(32) Cell {
    std::array<std::byte, 32> bytes;
  };

  evidence::Tool tool_;
  std::map<std::pair<unsigned, std::uint64_t>, Cell> cells_;  ///< by the block's seat and address
  Cell stack_cell_{};
};

}  // namespace casebook::simulator
