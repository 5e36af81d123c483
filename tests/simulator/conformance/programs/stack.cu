// Recursion on both sides of the stack's limit, in bytes.
#include "scenario.cuh"

__device__ __noinline__ float walk(const float* values, int left) {
  return left == 0 ? 0 : values[left] + 0.5f * walk(values, left - 1);  // small_frames: other
}

__device__ __noinline__ int with_array(int left) {
  volatile int own[64];
  for (int i = 0; i < 64; ++i) own[i] = left + i;
  return left == 0 ? 0 : with_array(left - 1) + own[left % 64];  // large_frames: other
}

__device__ __noinline__ int spread(int seed) {
  volatile int own[2048];
  for (int i = 0; i < 2048; ++i) own[i] = seed + i;
  return own[seed % 2048];
}
__device__ __noinline__ int twice(int seed) { return 2 * seed; }
__device__ int (*const choices[])(int) = {twice, spread};

__global__ void walk_down(float* values, int depth) { values[0] = walk(values, depth); }
__global__ void nest_arrays(float* values, int depth) { values[0] = with_array(depth); }
__global__ void call_by_name(float* values, int seed) { values[0] = spread(seed); }
__global__ void call_by_pointer(float* values, int seed) { values[0] = choices[seed % 2](seed); }

static void run(void (*kernel)(float*, int), int argument, size_t limit = 1024) {
  const Buffer<float> values(std::vector<float>(1024, 4));
  cudaDeviceSetLimit(cudaLimitStackSize, limit);
  kernel<<<1, 1>>>(values, argument);
  // The error of an overflow depends on the build.
  const bool has_finished = cudaDeviceSynchronize() == cudaSuccess;
  std::printf("%d in %zu bytes: %g\n", argument, limit, has_finished ? values.read()[0] : -1);
}

SCENARIO(within_the_limit) {
  run(walk_down, 36);
  run(nest_arrays, 1);
  run(walk_down, 600, 16 << 10);
  run(nest_arrays, 40, 16 << 10);
}

SCENARIO(no_limit_without_recursion) {
  run(call_by_name, 7);
  run(call_by_pointer, 7);
}

FAULT(memcheck, small_frames) { run(walk_down, 80); }
FAULT(memcheck, large_frames) { run(nest_arrays, 64, 16 << 10); }
