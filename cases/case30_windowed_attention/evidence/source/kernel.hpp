#pragma once

#include <cuda_fp16.h>
#include <cuda_runtime_api.h>

#include <cstddef>

inline constexpr int kHeadSize = 64;
inline constexpr int kMaxWindow = 256;

// Each size is at least 1. Every array below has fewer than 2^31 elements.
struct Shape {
  int batch;
  int sequence;
  int heads;
  int window;  // A token attends to itself, and to this many on each side. At most kMaxWindow.
};

// Device memory that lasts until the backward pass.
class Arena {
 public:
  virtual ~Arena() = default;
  // Null if there is no room.
  virtual void* allocate(std::size_t bytes) = 0;
};

// A token's output is the mean of the values in its window, weighted by the softmax of
// query . key / 8. The inputs lie between -1 and 1. These are row-major device arrays:
//
//   qkv      batch x sequence x 3 x heads x kHeadSize      queries, keys and values
//   output   batch x sequence x heads x kHeadSize
//
// It takes one workspace from `arena`, with at most 4 KiB to spare. There the backward pass finds
// two more arrays of halves, one right after the other:
//
//   inputs   batch x 3 x heads x sequence x kHeadSize      qkv again, head by head
//   weights  batch x sequence x heads x (2 * window + 1)   0 beyond the ends of the sequence
//
// If the arena has no room, it queues nothing and returns cudaErrorMemoryAllocation.
cudaError_t attend(Shape shape, const __half* qkv, __half* output, Arena& arena);
