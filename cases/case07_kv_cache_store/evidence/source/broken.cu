#include <cstdint>

#include "kernel.hpp"

// The first word of the key at this position of this page.
__device__ std::uint32_t* key_address(KeyCache cache, int page, int position) {
  const std::int64_t page_start = std::int64_t(page) * cache.page_stride;
  return cache.words + page_start + position * kKeyWords;
}

// One block for each row of the batch, and one thread for each word of its key.
__global__ void store_rows(KeyCache cache, const std::uint32_t* keys, const int* slots) {
  const int row = blockIdx.x;
  const int word = threadIdx.x;

  const int slot = slots[row];
  const int page = slot / cache.page_size;
  const int position = slot % cache.page_size;

  std::uint32_t* destination = key_address(cache, page, position);
  destination[word] = keys[row * kKeyWords + word];
}

void store_keys(KeyCache cache, const std::uint32_t* keys, const int* slots, int rows) {
  if (rows == 0) return;
  store_rows<<<rows, kKeyWords>>>(cache, keys, slots);
}
