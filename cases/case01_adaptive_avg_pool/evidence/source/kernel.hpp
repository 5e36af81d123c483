#pragma once

#include <vector_types.h>

// A plane holds from 1 to a billion values.
struct PlaneSize {
  int height;
  int width;
};

// One block pools one plane.
inline constexpr dim3 kPoolThreads(32, 8);

// Resizes planes by averaging. Along each axis, output i is the mean of the inputs from
// floor(i * in / out) up to, but not including, ceil((i + 1) * in / out).
//
// `input` and `output` are device tensors of contiguous planes. The call handles `planes` of
// them, at least one, from `first_plane` on, so that a large batch can be split between calls.
// The planes of a large call are spread over enough blocks to fill a large GPU.
void adaptive_avg_pool(const float* input, float* output, PlaneSize in, PlaneSize out,
                       int first_plane, int planes);
