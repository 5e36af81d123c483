// Mistakes with libcu++'s barriers and pipelines. A comment marks each line that a story must name.
#include <cooperative_groups.h>

#include <cstring>
#include <cuda/barrier>
#include <cuda/pipeline>

#pragma nv_diag_suppress static_var_with_dynamic_init

constexpr int threads = 64;

__global__ void count_the_leavers(int* data) {
  __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
  if (threadIdx.x == 0) init(&barrier, threads);  // leavers: init
  __syncthreads();
  if (threadIdx.x >= 40) return;
  barrier.arrive_and_wait();  // leavers: wait
  data[threadIdx.x] = 1;
}

__global__ void stage(int* data, bool releases, bool releases_early) {
  __shared__ int staged[threads];
  __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 1> state;
  const auto block = cooperative_groups::this_thread_block();
  auto pipeline = cuda::make_pipeline(block, &state);
  int sum = 0;
  for (int tile = 0; tile < 3; ++tile) {
    pipeline.producer_acquire();                                                        // acquire
    cuda::memcpy_async(block, staged, data + tile * threads, sizeof staged, pipeline);  // refill
    pipeline.producer_commit();
    pipeline.consumer_wait();
    if (releases_early) pipeline.consumer_release();
    sum += staged[threadIdx.x ^ 32];  // consume
    if (releases) pipeline.consumer_release();
  }
  data[3 * threads + threadIdx.x] = sum;
}

__global__ void wait_for_the_older(int* data) {
  __shared__ int staged[threads];
  cuda::pipeline<cuda::thread_scope_thread> pipeline = cuda::make_pipeline();
  int* const own = &staged[threadIdx.x];
  cuda::memcpy_async(own, data, 4, pipeline);       // prior: copy
  pipeline.producer_commit();                       // prior: commit
  cuda::pipeline_consumer_wait_prior<1>(pipeline);  // prior: wait
  data[1 + threadIdx.x] = staged[threadIdx.x];      // prior: read
}

int main(int, char** argv) {
  int* data = nullptr;
  cudaMalloc(&data, 4 * threads * sizeof(int));
  cudaMemset(data, 1, 4 * threads * sizeof(int));
  const auto is = [&](const char* name) { return std::strcmp(argv[1], name) == 0; };
  if (is("leavers")) count_the_leavers<<<2, threads>>>(data);
  if (is("no_release")) stage<<<1, threads>>>(data, false, false);
  if (is("early_release")) stage<<<1, threads>>>(data, false, true);
  if (is("prior")) wait_for_the_older<<<1, threads>>>(data);
  cudaFree(data);
}
