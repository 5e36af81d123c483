// Shuffles, votes, matches, barriers and cooperative groups.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

#include <cuda/atomic>

#include "table.cuh"

namespace cg = cooperative_groups;

#define ROW(...) record(table, row++, #__VA_ARGS__, (__VA_ARGS__))

constexpr unsigned everyone = 0xffffffff;

/// A value, a lane or distance that can be too large, and a key that some lanes share.
static std::vector<Triple> lane_operands() {
  Random random;
  std::vector<Triple> triples;
  for (u64 i = 0; i < 64; ++i) triples.push_back({100 + i, random.next() % 40, random.next() % 4});
  return triples;
}

#define SHUFFLES(width) \
  ROW(__shfl_sync(everyone, u32(in.a), in.b, width)); \
  ROW(__shfl_up_sync(everyone, u32(in.a), in.b, width)); \
  ROW(__shfl_down_sync(everyone, u32(in.a), in.b, width)); \
  ROW(__shfl_xor_sync(everyone, u32(in.a), in.b, width))
#define IN_RANGE(mode, clamp) \
  PTX(r, r, "shfl.sync." mode ".b32 t|p, %1, %2, " clamp ", -1; selp.u32 %0, t, 0, p")

TABLE(shuffles, lane_operands()) {
  SHUFFLES(32);
  SHUFFLES(8);
  SHUFFLES(1);
  ROW(__shfl_xor_sync(everyone, in.a << 32 | in.b, 5));
  ROW(__shfl_sync(everyone, u32(in.a), -1));
  IN_RANGE("up", "3");
  IN_RANGE("down", "0x101f");
  IN_RANGE("bfly", "20");
  IN_RANGE("idx", "0x1805");
  PTX(r, r, "mov.b32 t, %1; shfl.sync.bfly.b32 t, t, 1, 31, -1; mov.b32 %0, t");
}

TABLE(votes, lane_operands()) {
  const unsigned octet = 0xffU << (threadIdx.x & 24);
  int same = 0;
  ROW(__ballot_sync(everyone, in.c & 1));
  ROW(__ballot_sync(octet, in.c & 1));
  ROW(__all_sync(octet, in.b > 3));
  ROW(__any_sync(octet, in.b > 35));
  ROW(__uni_sync(octet, in.b > 35));
  ROW(__match_any_sync(everyone, u32(in.c)));
  ROW(__match_any_sync(octet, in.c << 40));
  ROW(__match_all_sync(octet, u32(in.a + 4) / 12, &same));
  ROW(same);
  PTX(r, r, "setp.eq.u32 p, %3, 0; vote.sync.ballot.b32 %0, !p, -1");
  PTX(r, r, "mov.u32 %0, %%laneid");
  PTX(r, r, "mov.u32 %0, %%lanemask_lt");
  PTX(r, r, "mov.u32 %0, %%lanemask_le");
  PTX(r, r, "mov.u32 %0, %%lanemask_eq");
  PTX(r, r, "mov.u32 %0, %%lanemask_ge");
  PTX(r, r, "mov.u32 %0, %%lanemask_gt");
}

__global__ void in_partial_warps(unsigned* output) {
  const unsigned thread = threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
  const unsigned present = thread < 32 ? everyone : 0x1fff;
  output += thread * 4;
  output[0] = __ballot_sync(present, threadIdx.y == 1);
  const unsigned odd = __ballot_sync(present, thread % 2);
  if (thread % 2 == 1) {
    output[1] = __shfl_sync(odd, thread, 3);
  } else {
    output[1] = __match_any_sync(present & ~odd, threadIdx.z);
  }
  // The two halves of a warp meet in different instructions.
  if (thread % 32 < 5) {
    output[2] = __shfl_sync(present, thread * 2, 7);
  } else {
    output[2] = __shfl_sync(present, thread * 3, 1) + 1;
  }
  if (thread % 3 == 0) return;
  output[3] = __ballot_sync(present & (thread < 32 ? 0xb6db6db6 : 0x6db6db6d), true);
}

SCENARIO_UNDER(synccheck, partial_warps) {
  const Buffer<unsigned> output(45 * 4);
  in_partial_warps<<<1, dim3(5, 3, 3)>>>(output);
  print("output", output.read());
}

__global__ void meet_at_barriers(int* output) {
  __shared__ int ring[96];
  const int thread = threadIdx.x;
  int value = __syncthreads_count(thread % 3 == 0) + 100 * __syncthreads_and(thread < 95) +
              200 * __syncthreads_or(thread == 95) + thread;
  for (int round = 0; round < 3; ++round) {
    ring[thread] = value;
    __syncthreads();
    value += ring[(thread + 37) % 96];
    __syncthreads();
  }
  // Warp 0 produces for warp 1 through a named barrier; warp 2 takes no part.
  if (thread < 32) {
    ring[thread] = value;
    asm volatile("bar.arrive 1, 64;" ::: "memory");
  } else if (thread < 64) {
    asm volatile("bar.sync 1, 64;" ::: "memory");
    value = ring[63 - thread];
  }
  output[thread] = value;
}

SCENARIO_UNDER(racecheck, barriers) {
  const Buffer<int> output(96);
  meet_at_barriers<<<1, 96>>>(output);
  print("output", output.read());
}

__global__ void sum_with_syncwarp(int* output) {
  __shared__ int cells[32];
  const int lane = threadIdx.x;
  cells[lane] = lane * lane;
  for (int width = 16; width > 0; width /= 2) {
    __syncwarp();
    if (lane < width) cells[lane] += cells[lane + width];
  }
  if (lane == 0) *output = cells[0];
}

SCENARIO_UNDER(racecheck, warp_barrier) {
  const Buffer<int> output(1);
  sum_with_syncwarp<<<1, 32>>>(output);
  print("output", output.read());
}

TABLE(tiles, lane_operands()) {
  const auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  const auto tile = cg::tiled_partition<8>(warp);
  const u32 value = in.b;
  ROW(tile.thread_rank() + 10 * tile.meta_group_rank());
  ROW(tile.shfl(value, 3));
  ROW(tile.shfl_up(value, 2));
  ROW(tile.ballot(value > 20));
  ROW(tile.match_any(u32(in.c)));
  ROW(cg::reduce(tile, value, cg::plus<u32>()));
  ROW(cg::reduce(warp, value, cg::greater<u32>()));
  ROW(cg::inclusive_scan(warp, value));
  ROW(cg::exclusive_scan(tile, value));
  const auto alike = cg::labeled_partition(warp, int(in.c));
  ROW(alike.size() * 100 + alike.thread_rank());
  ROW(alike.shfl_down(value, 1) * (alike.thread_rank() + 1 < alike.size()));
  ROW(cg::reduce(alike, value, cg::plus<u32>()));
  ROW(cg::binary_partition(tile, value > 20).size());
}

__global__ void rotate_across_grid(int* cells, int* output) {
  const cg::grid_group grid = cg::this_grid();
  const auto rank = static_cast<int>(grid.thread_rank());
  int value = rank;
  for (int round = 0; round < 3; ++round) {
    cells[rank] = value;
    grid.sync();
    value += cells[(rank + 70) % grid.size()];
    grid.sync();
  }
  output[rank] = value;
}

SCENARIO(grid_barrier) {
  const Buffer<int> cells(256), output(256);
  int* pointers[] = {cells, output};
  void* arguments[] = {&pointers[0], &pointers[1]};
  SHOW(cudaLaunchCooperativeKernel(rotate_across_grid, 4, 64, arguments));
  print_digest("output", output.read());
}

// Each thread waits for the one after it, in its own warp or the next.
__global__ void pass_backwards(int* turn, int* output) {
  const cuda::atomic_ref<int, cuda::thread_scope_device> passed(*turn);
  const int rank = blockDim.x - 1 - threadIdx.x;
  while (passed.load(cuda::memory_order_acquire) != rank) __nanosleep(20);
  *output = *output % 10007 * 3 + threadIdx.x;
  passed.fetch_add(1, cuda::memory_order_release);
}

SCENARIO(waiting_within_a_warp) {
  const Buffer<int> state(2);
  pass_backwards<<<1, 40>>>(state, state + 1);
  print("state", state.read());
}
