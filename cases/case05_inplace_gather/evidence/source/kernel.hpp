#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>

// A matrix of bytes on the device, row after row. A row holds from 1 to a billion of them.
struct Matrix {
  std::uint8_t* data;
  std::int64_t columns;
};

inline constexpr int kGatherThreads = 256;
inline constexpr int kBytesPerBlock = 8 * kGatherThreads;

inline unsigned gather_blocks(std::int64_t bytes) {
  return static_cast<unsigned>((bytes + kBytesPerBlock - 1) / kBytesPerBlock);
}

// Reorders the rows [first_row, last_row) in place: row r receives what row map[r] held. `map` is
// on the device, and may name any row of the matrix, also more than once. `scratch` is device
// memory of the matrix's shape. Other calls own its other rows, and the other entries of `map`.
// A large range is spread over enough blocks to fill a large GPU.
cudaError_t gather_rows(Matrix matrix, std::uint8_t* scratch, const std::int64_t* map,
                        std::int64_t first_row, std::int64_t last_row);
