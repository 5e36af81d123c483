// Sorts the segments of a large buffer with CUB, half of them at a time.

#include <cstddef>
#include <cstdint>

#include "kernel.hpp"

// Sorts the segments [first, last).
cudaError_t sort_chunk(const int* keys, int* sorted, const std::int64_t* offsets,
                       const std::int64_t* device_offsets, int first, int last) {
  const std::int64_t items = offsets[last] - offsets[first];
  const std::int64_t* begins = device_offsets + first;
  const int segments = last - first;

  // With no scratch, CUB only says how much it needs.
  std::size_t bytes = 0;
  cudaError_t status =
      cub_sort_keys(nullptr, bytes, keys, sorted, items, segments, begins, begins + 1);
  if (status != cudaSuccess) return status;

  void* scratch = nullptr;
  status = cudaMalloc(&scratch, bytes);
  if (status != cudaSuccess) return status;

  status = cub_sort_keys(scratch, bytes, keys, sorted, items, segments, begins, begins + 1);
  if (status == cudaSuccess) status = cudaDeviceSynchronize();
  cudaFree(scratch);
  return status;
}

cudaError_t sort_segments(const int* keys, int* sorted, const std::int64_t* offsets, int segments) {
  const std::size_t bytes = (segments + 1) * sizeof(std::int64_t);
  std::int64_t* device_offsets = nullptr;
  cudaError_t status = cudaMalloc(reinterpret_cast<void**>(&device_offsets), bytes);
  if (status != cudaSuccess) return status;
  status = cudaMemcpy(device_offsets, offsets, bytes, cudaMemcpyHostToDevice);

  const int bounds[] = {0, segments / 2, segments};
  for (int chunk = 0; chunk < 2 && status == cudaSuccess; ++chunk) {
    status = sort_chunk(keys, sorted, offsets, device_offsets, bounds[chunk], bounds[chunk + 1]);
  }

  cudaFree(device_offsets);
  return status;
}
