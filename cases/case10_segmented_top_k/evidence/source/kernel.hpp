#pragma once

#include <cuda_runtime_api.h>

// Segment s is values[offsets[s]] up to, but not including, values[offsets[s + 1]]. The offsets
// never decrease, and run from 0 to `count`. Both are device arrays. There are from 1 to 10 million
// values, and from 1 to 100000 segments.
struct Segments {
  const int* values;
  int count;
  const int* offsets;
  int segments;
};

// Device scratch that grows on demand. A caller keeps one for many calls.
struct Workspace {
  Workspace() = default;
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;
  ~Workspace() { cudaFree(sizes); }

  int* sizes = nullptr;
  int capacity = 0;
};

// Writes the k largest values of each segment, or all of a shorter one, in descending order and
// with no gaps, to `top_values` (room for segments * k). `top_offsets` (segments + 1) delimits
// them. k is at least 1.
void segmented_top_k(Segments input, int k, Workspace& workspace, int* top_values,
                     int* top_offsets);
