#include <cub/device/device_segmented_sort.cuh>

#include "kernel.hpp"

cudaError_t cub_sort_keys(void* scratch, std::size_t& scratch_bytes, const int* keys_in,
                          int* keys_out, std::int64_t num_items, int num_segments,
                          const std::int64_t* begin_offsets, const std::int64_t* end_offsets) {
  return cub::DeviceSegmentedSort::SortKeys(scratch, scratch_bytes, keys_in, keys_out, num_items,
                                            num_segments, begin_offsets, end_offsets);
}
