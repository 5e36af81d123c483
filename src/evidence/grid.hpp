// Blocks in a grid, and threads in a block. x counts fastest.
#pragma once

#include <cstdint>

#include "evidence/finding.hpp"

namespace casebook::evidence {

inline std::uint64_t volume(const Index3& shape) {
  return std::uint64_t{shape[0]} * shape[1] * shape[2];
}

inline bool lies_in(const Index3& index, const Index3& shape) {
  return index[0] < shape[0] && index[1] < shape[1] && index[2] < shape[2];
}

inline std::uint64_t number_in(const Index3& shape, const Index3& index) {
  return (std::uint64_t{index[2]} * shape[1] + index[1]) * shape[0] + index[0];
}

inline Index3 index_in(const Index3& shape, std::uint64_t number) {
  return {static_cast<std::uint32_t>(number % shape[0]),
          static_cast<std::uint32_t>(number / shape[0] % shape[1]),
          static_cast<std::uint32_t>(number / shape[0] / shape[1])};
}

}  // namespace casebook::evidence
