// Correct uses of cp.async and mbarrier: each form of the instructions, then the libraries on them.
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cuda_awbarrier_primitives.h>
#include <cuda_pipeline_primitives.h>

#include <cuda/barrier>
#include <cuda/pipeline>

#include "async_ptx.cuh"
#include "scenario.cuh"

#pragma nv_diag_suppress static_var_with_dynamic_init

namespace cg = cooperative_groups;

constexpr int threads = 96;
constexpr int tiles = 7;
constexpr int per_block = threads * tiles;
using BlockBarrier = cuda::barrier<cuda::thread_scope_block>;

static void run_kernel(void (*kernel)(int*, int*), int blocks = 2, int block_size = threads) {
  const Buffer<int> input(random_values<int>(2 * per_block, 1000));
  const Buffer<int> output(2 * per_block);
  kernel<<<blocks, block_size>>>(input, output);
  SHOW(cudaDeviceSynchronize());
  print_digest("input", input.read());
  print_digest("output", output.read());
}

static __device__ int* tile_of(int* all, int tile) {
  return all + blockIdx.x * per_block + tile * threads;
}

/// Each thread reads what other warps have staged.
static __device__ int mix(const int* staged) {
  return 3 * staged[threads - 1 - threadIdx.x] + staged[(threadIdx.x + 37) % threads];
}

// Each lane has its own source size, from 0 to the whole. With none, the address is not used.
template <int size>
__global__ void fill_with_zeros(int* input, int* output) {
  __shared__ __align__(16) int staged[threads * 4];
  int* const own = &staged[threadIdx.x * 4];
  for (int n = 0; n < 4; ++n) own[n] = -1;
  const unsigned source_size = threadIdx.x % (size + 1);
  copy_async<size>(own, source_size != 0 ? &input[threadIdx.x * 4] : nullptr, source_size);
  wait_all();
  for (int n = 0; n < 4; ++n) output[threadIdx.x * 4 + n] = own[n];
}

SCENARIO(source_sizes) {
  run_kernel(fill_with_zeros<4>, 1);
  run_kernel(fill_with_zeros<8>, 1);
  run_kernel(fill_with_zeros<16>, 1);
}

__global__ void copy_with_hints(int* input, int* output) {
  __shared__ __align__(16) int staged[threads * 12];
  asm volatile(
      "{ .reg .pred skip; .reg .b64 policy;"
      "setp.ne.u32 skip, %2, 0;"
      "createpolicy.fractional.L2::evict_first.b64 policy, 1.0;"
      "cp.async.cg.shared.global.L2::128B [%0], [%1], 16, skip;"
      "cp.async.cg.shared::cta.global.L2::cache_hint [%0+16], [%1+32], 16, policy;"
      "cp.async.ca.shared.global.L2::cache_hint.L2::64B [%0+32], [%1+8], 8, 3, policy;"
      "cp.async.ca.shared.global.L2::cache_hint [%0+40], [%1+4], 4, skip, policy;"
      "cp.async.ca.shared.global.L2::256B [%0+44], [%1+20], 4; }" ::"r"(
          in_shared(&staged[threadIdx.x * 12])),
      "l"(&input[threadIdx.x * 4]), "r"(threadIdx.x % 3)
      : "memory");
  wait_all();
  for (int n = 0; n < 12; ++n) output[threadIdx.x * 12 + n] = staged[threadIdx.x * 12 + n];
}

SCENARIO(ignored_sources_and_hints) { run_kernel(copy_with_hints, 1); }

// Groups are each thread's own, and an empty one counts.
__global__ void commit_unevenly(int* input, int* output) {
  __shared__ int staged[3][threads];
  const int t = threadIdx.x;
  copy_async<4>(&staged[0][t], &input[t]);
  commit();
  if (t % 3 == 0) copy_async<4>(&staged[1][t], &input[threads + t]);
  commit();
  if (t % 2 == 0) commit();
  copy_async<4>(&staged[2][t], &input[2 * threads + t]);
  wait_group<1>();
  output[t] = staged[0][t] + (t % 6 == 0 ? staged[1][t] : 0);
  wait_all();
  output[threads + t] = staged[2][t];
}

SCENARIO_UNDER(racecheck, uneven_groups) { run_kernel(commit_unevenly, 1); }

// One barrier a round does for both hazards, and the result goes back to the source.
template <int stages>
__global__ void stage_in_place(int* input, int*) {
  __shared__ int staged[stages][threads];
  const auto fetch = [&](int tile) {
    if (tile < tiles)
      __pipeline_memcpy_async(&staged[tile % stages][threadIdx.x], tile_of(input, tile) + threadIdx.x, 4);
    __pipeline_commit();
  };
  for (int tile = 0; tile < stages - 1; ++tile) fetch(tile);
  for (int tile = 0; tile < tiles; ++tile) {
    __pipeline_wait_prior(stages - 2);
    __syncthreads();
    fetch(tile + stages - 1);
    tile_of(input, tile)[(threadIdx.x + 40) % threads] = mix(staged[tile % stages]);
  }
}

SCENARIO_UNDER(racecheck, stages) {
  run_kernel(stage_in_place<2>);
  run_kernel(stage_in_place<4>);
}

__global__ void count_phases(int*, int* output) {
  __shared__ uint64_t barrier;
  const auto pending = [](uint64_t token) { return __mbarrier_token_pending_count(token); };
  initialise(&barrier, 9);
  *output++ = has_ended(&barrier, 0) + 2 * has_ended(&barrier, 1);
  *output++ = pending(arrive_early(&barrier, 3));
  uint64_t token;
  asm volatile("mbarrier.arrive_drop.noComplete.b64 %0, [%1], 4;" : "=l"(token) : "l"(&barrier) : "memory");
  *output++ = pending(token);
  __mbarrier_arrive_and_drop(&barrier);
  *output++ = __mbarrier_test_wait(&barrier, token);
  asm volatile("mbarrier.arrive.release.cta.shared::cta.b64 _, [%0];" ::"r"(in_shared(&barrier)) : "memory");
  *output++ = __mbarrier_test_wait(&barrier, token);
  *output++ = has_ended(&barrier, 0) + 2 * has_ended(&barrier, 1);
  *output++ = pending(arrive_early(&barrier, 3));
  token = arrive(&barrier);
  asm volatile("{ .reg .pred p; mbarrier.test_wait.acquire.cta.b64 p, [%1], %2; selp.u32 %0, 1, 0, p; }"
               : "=r"(*output++)
               : "l"(&barrier), "l"(token)
               : "memory");
  *output++ = has_ended(&barrier, 0) + 2 * has_ended(&barrier, 1);
  asm volatile("mbarrier.inval.b64 [%0]; mbarrier.init.b64 [%0], 1048575;" ::"l"(&barrier) : "memory");
  *output++ = pending(arrive_early(&barrier, 1000));
  *output++ = pending(arrive_early(&barrier, 1));
}

SCENARIO(phases) {
  const Buffer<int> output(11);
  count_phases<<<1, 1>>>(nullptr, output);
  print("observed", output.read());
}

// A further warp only fetches, and exits while its last copies are in flight.
__global__ void specialise_warps(int* input, int* output) {
  __shared__ int staged[2][threads];
  __shared__ uint64_t full[2], empty[2];
  if (threadIdx.x < 2) {
    initialise(&full[threadIdx.x], 32);
    initialise(&empty[threadIdx.x], threads);
  }
  __syncthreads();
  for (int tile = 0; tile < tiles; ++tile) {
    const int stage = tile % 2;
    const int parity = tile / 2 % 2;
    if (threadIdx.x >= threads) {
      await_phase(&empty[stage], parity ^ 1);
      for (int n = threadIdx.x - threads; n < threads; n += 32)
        copy_async<4>(&staged[stage][n], tile_of(input, tile) + n);
      arrive_after_copies(&full[stage]);
    } else {
      await_phase(&full[stage], parity);
      tile_of(output, tile)[threadIdx.x] = mix(staged[stage]);
      arrive(&empty[stage]);
    }
  }
}

SCENARIO(producer_warp) { run_kernel(specialise_warps, 2, threads + 32); }

// Threads drop out, some of each warp in each round.
__global__ void drop_out(int* input, int* output) {
  __shared__ int cells[threads];
  __shared__ BlockBarrier barrier;
  if (threadIdx.x == 0) init(&barrier, threads);
  __syncthreads();
  int value = tile_of(input, 0)[threadIdx.x];
  for (int stride = 1; stride < threads; stride *= 2) {
    cells[threadIdx.x] = value;
    if (threadIdx.x % (2 * stride) != 0) return barrier.arrive_and_drop();
    auto token = barrier.arrive();
    tile_of(output, 1)[threadIdx.x] += stride;
    barrier.wait(cuda::std::move(token));
    if (threadIdx.x + stride < threads) value += cells[threadIdx.x + stride];
  }
  *tile_of(output, 0) = value;
}

SCENARIO(dropping_threads) { run_kernel(drop_out); }

__global__ void copy_to_barrier(int* input, int* output) {
  __shared__ __align__(16) int staged[threads];
  __shared__ BlockBarrier barrier;
  const cg::thread_block block = cg::this_thread_block();
  if (block.thread_rank() == 0) init(&barrier, block.size());
  block.sync();
  for (int tile = 0; tile < tiles; ++tile) {
    if (tile % 2 == 0) {
      cuda::memcpy_async(block, staged, tile_of(input, tile), cuda::aligned_size_t<16>(sizeof staged), barrier);
    } else if (threadIdx.x == 70) {
      cuda::memcpy_async(staged, tile_of(input, tile), sizeof staged, barrier);
    }
    barrier.arrive_and_wait();
    tile_of(input, tile)[threadIdx.x] = tile_of(output, tile)[threadIdx.x] = mix(staged);
    barrier.arrive_and_wait();
  }
}

SCENARIO_UNDER(racecheck, barrier_with_copies) { run_kernel(copy_to_barrier); }

__global__ void pipeline_of_a_thread(int* input, int* output) {
  __shared__ int staged[3][threads];
  cuda::pipeline<cuda::thread_scope_thread> pipeline = cuda::make_pipeline();
  for (int tile = 0, fetched = 0; tile < tiles; ++tile) {
    for (; fetched < tiles && fetched < tile + 3; ++fetched) {
      pipeline.producer_acquire();
      cuda::memcpy_async(&staged[fetched % 3][threadIdx.x], tile_of(input, fetched) + threadIdx.x, sizeof(int), pipeline);
      pipeline.producer_commit();
    }
    pipeline.consumer_wait();
    __syncthreads();
    tile_of(output, tile)[threadIdx.x] = mix(staged[tile % 3]);
    __syncthreads();
    pipeline.consumer_release();
  }
}

SCENARIO_UNDER(racecheck, thread_pipeline) { run_kernel(pipeline_of_a_thread); }

__global__ void pipeline_of_a_block(int* input, int* output) {
  __shared__ int staged[2][threads];
  __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
  const cg::thread_block block = cg::this_thread_block();
  auto pipeline = cuda::make_pipeline(block, &state);
  for (int tile = 0, fetched = 0; tile < tiles; ++tile) {
    for (; fetched < tiles && fetched < tile + 2; ++fetched) {
      pipeline.producer_acquire();
      cuda::memcpy_async(block, staged[fetched % 2], tile_of(input, fetched), sizeof staged[0], pipeline);
      pipeline.producer_commit();
    }
    pipeline.consumer_wait();
    tile_of(output, tile)[threadIdx.x] = mix(staged[tile % 2]);
    pipeline.consumer_release();
  }
}

SCENARIO(block_pipeline) { run_kernel(pipeline_of_a_block); }

// The roles alternate within each warp.
__global__ void pipeline_with_roles(int* input, int* output) {
  __shared__ int staged[2][threads];
  __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
  const bool produces = threadIdx.x % 2 == 0;
  auto pipeline = cuda::make_pipeline(cg::this_thread_block(), &state,
      produces ? cuda::pipeline_role::producer : cuda::pipeline_role::consumer);
  for (int tile = 0; tile < tiles; ++tile) {
    if (produces) {
      pipeline.producer_acquire();
      cuda::memcpy_async(&staged[tile % 2][threadIdx.x], tile_of(input, tile) + threadIdx.x, 2 * sizeof(int), pipeline);
      pipeline.producer_commit();
    } else {
      pipeline.consumer_wait();
      tile_of(output, tile)[threadIdx.x] = mix(staged[tile % 2]);
      pipeline.consumer_release();
    }
  }
}

SCENARIO(partitioned_pipeline) { run_kernel(pipeline_with_roles); }

// A tile's spare lanes repeat its last element, so several copies bring the same bytes.
__global__ void copy_in_groups(int* input, int* output) {
  __shared__ int staged[2][threads];
  const cg::thread_block block = cg::this_thread_block();
  cg::memcpy_async(block, staged[0], tile_of(input, 0), sizeof staged[0]);
  for (int tile = 0; tile + 1 < tiles; ++tile) {
    cg::memcpy_async(block, staged[(tile + 1) % 2], tile_of(input, tile + 1), sizeof staged[0]);
    cg::wait_prior<1>(block);
    tile_of(output, tile)[threadIdx.x] = mix(staged[tile % 2]);
    block.sync();
  }
  cg::wait(block);
  const auto warp = cg::tiled_partition<32>(block);
  int* const own = &staged[0][warp.meta_group_rank() * 32];
  cg::memcpy_async(warp, own, input + warp.meta_group_rank(), 21 * sizeof(int));
  cg::wait(warp);
  tile_of(output, tiles - 1)[threadIdx.x] = own[warp.thread_rank() * 5 % 21];
}

SCENARIO(cooperative_copies) { run_kernel(copy_in_groups); }

// Nobody else arrives, so the wait gives up.
__global__ void wait_with_a_limit(int*, int* output) {
  __shared__ BlockBarrier barrier;
  init(&barrier, 2);
  *output = 1 + barrier.try_wait_for(barrier.arrive(), cuda::std::chrono::milliseconds(20));
}

SCENARIO(timed_wait) { run_kernel(wait_with_a_limit, 1, 1); }
