#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>

// Sorts each segment of `keys` into the same place in `sorted`, and waits for the result. Both
// arrays are on the device. Segment i is [offsets[i], offsets[i + 1]); `offsets` is on the host and
// never decreases. Whatever lies outside the segments is left alone. The sorting is done on the
// device. There are from 0 to 100 million segments.
cudaError_t sort_segments(const int* keys, int* sorted, const std::int64_t* offsets, int segments);

// cub::DeviceSegmentedSort::SortKeys, with its own arguments. It is instantiated in cub_sort.cu,
// once, because that takes nvcc far longer than a save should.
cudaError_t cub_sort_keys(void* scratch, std::size_t& scratch_bytes, const int* keys_in,
                          int* keys_out, std::int64_t num_items, int num_segments,
                          const std::int64_t* begin_offsets, const std::int64_t* end_offsets);
