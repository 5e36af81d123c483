// Thrust's and CUB's algorithms, at sizes that take several blocks and end in a partial tile.
#include <thrust/binary_search.h>
#include <thrust/copy.h>
#include <thrust/execution_policy.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/sort.h>

#include <cub/block/block_radix_sort.cuh>
#include <cub/device/device_histogram.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>

#include "scenario.cuh"

constexpr int count = 30011;

struct Numbers : Buffer<int> {
  explicit Numbers(unsigned limit = 1000) : Buffer(random_values<int>(count, limit)) {}
  int* begin() const { return get(); }
  int* end() const { return get() + count; }
};

struct IsOdd {
  __device__ bool operator()(int value) const { return value % 2 == 1; }
};

struct ByLastDigit {
  __device__ bool operator()(int a, int b) const { return a % 10 < b % 10; }
};

SCENARIO(thrust_radix_sort) {
  const Numbers keys(1 << 30), values;
  thrust::stable_sort_by_key(thrust::device, keys.begin(), keys.end(), values.begin());
  thrust::stable_sort_by_key(thrust::device, values.begin(), values.begin() + 100, keys.begin());
  print_digest("keys", keys.read());
  print_digest("values", values.read());
}

SCENARIO(thrust_merge_sort) {
  const Numbers keys;
  thrust::stable_sort(thrust::device, keys.begin(), keys.end(), ByLastDigit());
  print_digest("keys", keys.read());
}

SCENARIO(thrust_reduce) {
  const Numbers values;
  std::printf("%d\n", thrust::reduce(thrust::device, values.begin(), values.end()));
}

SCENARIO(thrust_select) {
  const Numbers values, odd;
  const int* end =
      thrust::copy_if(thrust::device, values.begin(), values.end(), odd.begin(), IsOdd());
  std::printf("%td\n", end - odd.begin());
  print_digest("odd", odd.read());
}

SCENARIO(thrust_scan_and_search) {
  const Numbers sums, needles(1 << 24), places;
  thrust::inclusive_scan(thrust::device, sums.begin(), sums.end(), sums.begin());
  thrust::lower_bound(thrust::device, sums.begin(), sums.end(), needles.begin(), needles.end(),
                      places.begin());
  print_digest("sums", sums.read());
  print_digest("places", places.read());
}

/// Calls a CUB algorithm twice, as it wants: for the size of its scratch, then for the work.
template <typename Algorithm>
void with_scratch(Algorithm algorithm) {
  size_t bytes = 0;
  void* scratch = nullptr;
  algorithm(scratch, bytes);
  cudaMalloc(&scratch, bytes);
  SHOW(algorithm(scratch, bytes));
  cudaFree(scratch);
}

SCENARIO(cub_scan) {
  const Buffer<long long> values(random_values<long long>(count, 1 << 30)), sums(count);
  with_scratch([&](void* scratch, size_t& bytes) {
    return cub::DeviceScan::ExclusiveSum(scratch, bytes, values.get(), sums.get(), count);
  });
  print_digest("sums", sums.read());
}

SCENARIO(cub_reduce) {
  const Buffer<float> values(random_values<float>(count, 1 << 20)), largest(1);
  with_scratch([&](void* scratch, size_t& bytes) {
    return cub::DeviceReduce::Max(scratch, bytes, values.get(), largest.get(), count);
  });
  print("largest", largest.read());
}

SCENARIO(cub_select) {
  const Numbers values(3), distinct;
  const Buffer<int> kept(1);
  with_scratch([&](void* scratch, size_t& bytes) {
    return cub::DeviceSelect::Unique(scratch, bytes, values.get(), distinct.get(), kept.get(),
                                     count);
  });
  print("kept", kept.read());
  print_digest("distinct", distinct.read());
}

SCENARIO(cub_histogram) {
  const Numbers values;
  const Buffer<int> bins(10);
  with_scratch([&](void* scratch, size_t& bytes) {
    return cub::DeviceHistogram::HistogramEven(scratch, bytes, values.get(), bins.get(), 11, 0,
                                               1000, count);
  });
  print("bins", bins.read());
}

__global__ void sort_tiles(int* values) {
  using Sort = cub::BlockRadixSort<int, 64, 2>;
  __shared__ Sort::TempStorage storage;
  values += 2 * (blockIdx.x * blockDim.x + threadIdx.x);
  int own[2] = {values[0], values[1]};
  Sort(storage).Sort(own);
  values[0] = own[0];
  values[1] = own[1];
}

SCENARIO_UNDER(racecheck, cub_block_sort) {
  const Numbers values;
  sort_tiles<<<3, 64>>>(values);
  print_digest("values", values.read());
}
