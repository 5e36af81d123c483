// Races and misused barriers. A comment `scenario: kind` marks the line of the first finding;
// `simulator only` says that Compute Sanitizer reports nothing there.
#include "scenario.cuh"

static void run_kernel(void (*kernel)(int*), int blocks, int threads) {
  const Buffer<int> output(256);
  kernel<<<blocks, threads>>>(output);
  cudaDeviceSynchronize();
}

__global__ void reverse_without_barrier(int* output) {
  __shared__ int cells[64];
  cells[threadIdx.x] = threadIdx.x;
  output[threadIdx.x] = cells[63 - threadIdx.x];  // race_between_warps: race
}

FAULT(racecheck, race_between_warps) { run_kernel(reverse_without_barrier, 1, 64); }

__global__ void rotate_in_lockstep(int* output) {
  __shared__ volatile int cells[32];
  cells[threadIdx.x] = threadIdx.x;
  output[threadIdx.x] = cells[(threadIdx.x + 1) % 32];  // race_within_warp: race
}

FAULT(racecheck, race_within_warp) { run_kernel(rotate_in_lockstep, 1, 32); }

__global__ void add_plainly(int* output) {
  output[threadIdx.x] += blockIdx.x + 1;  // race_between_blocks: race, simulator only
}

FAULT(racecheck, race_between_blocks) { run_kernel(add_plainly, 4, 32); }

__global__ void split_barrier(int* output) {
  if (threadIdx.x < 32) {
    output[threadIdx.x] = 1;
    __syncthreads();  // divergent_barrier: barrier
    output[threadIdx.x + 64] = output[threadIdx.x + 32];
  } else {
    atomicAdd(&output[threadIdx.x], 2);
    __syncthreads();
    atomicAdd(&output[128], 1);
  }
}

FAULT(synccheck, divergent_barrier) { run_kernel(split_barrier, 1, 64); }

__global__ void leave_self_out(int* output) {
  __syncwarp(output[threadIdx.x] + 0xffff);  // mask_without_caller: barrier
  output[threadIdx.x] = 1;
}

FAULT(synccheck, mask_without_caller) { run_kernel(leave_self_out, 1, 17); }

__global__ void exit_before_barrier(int* output) {
  if (threadIdx.x >= 40) return;
  output[threadIdx.x] = 1;
  __syncthreads();
  output[threadIdx.x + 64] = output[39 - threadIdx.x];
}

// Threads that have exited are not waited for, so this is correct.
SCENARIO_UNDER(synccheck, early_exit) { run_kernel(exit_before_barrier, 1, 96); }
