// Built with -O2 and --default-stream per-thread.
#include "scenario.cuh"

template <typename T>
__global__ void fill(T* values) {
  values[threadIdx.x] = 1;  // the store
}

static inline void launch_too_wide() {
  fill<int><<<1, 2000>>>(nullptr);  // the inlined launch
  std::puts("launched");
}

SCENARIO(inlined_launch) {
  [] {
    launch_too_wide();  // the call in a lambda
    std::puts("called");
  }();
}

SCENARIO(default_stream_is_private) {
  const Buffer<int> values(32);
  cudaStream_t blocking;
  cudaStreamCreate(&blocking);
  fill<<<1, 32>>>(values.get());            // the earlier launch
  cudaMemsetAsync(values, 0, 4, blocking);  // races with this thread's stream
}
