#pragma once

#include <cstddef>
#include <cstdint>

#include "simulator/runtime/runtime.hpp"

// Copies and memsets of up to three dimensions. Both functions throw ApiFailure.
namespace casebook::simulator {

/// One end of a transfer.
struct Pitched {
  const void* start = nullptr;
  std::uint64_t row_pitch = 0;
  std::uint64_t slice_pitch = 0;
};

struct Queueing {
  cudaStream_t stream = nullptr;
  bool is_async = false;  ///< whether the function's name ends in Async
};

inline cudaExtent one_row(std::size_t bytes) { return {bytes, 1, 1}; }

void copy_memory(Runtime& runtime, Pitched destination, Pitched source, cudaExtent extent,
                 cudaMemcpyKind kind, Queueing queueing);
void set_memory(Runtime& runtime, Pitched destination, int value, cudaExtent extent,
                Queueing queueing);

}  // namespace casebook::simulator
