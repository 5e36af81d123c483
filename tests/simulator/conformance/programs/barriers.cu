// Barriers that some threads miss, and correct code that looks the same. A comment `scenario: kind`
// marks the line of the first finding. In a fault, whole warps skip and then exit, so no GPU hangs.
#include "scenario.cuh"

/// `n` is not known to the compiler.
static std::vector<int> run_kernel(void (*kernel)(int*, int), int n) {
  const Buffer<int> output(1024);
  kernel<<<2, 64>>>(output, n);
  cudaDeviceSynchronize();
  return output.read();
}

static void show(void (*kernel)(int*, int), int n) {
  print_digest("output", run_kernel(kernel, n));
}

__device__ __forceinline__ int own() { return blockIdx.x * blockDim.x + threadIdx.x; }

__global__ void skip_a_round(int* output, int n) {
#pragma unroll 1
  for (int round = 0; round < n; ++round) {
    if (output[512 + round] + round == 1 && threadIdx.x >= 32) continue;
    output[own()] += round;
    __syncthreads();  // uneven_rounds: barrier, simulator only
  }
}

FAULT(synccheck, uneven_rounds) { run_kernel(skip_a_round, 4); }

__device__ __noinline__ void meet() {
  __syncthreads();  // uneven_rounds_in_call: barrier, simulator only
}

__global__ void skip_a_call(int* output, int n) {
#pragma unroll 1
  for (int round = 0; round < n; ++round) {
    if (output[512 + round] + round != threadIdx.x / 32) meet();
    output[own()] += round;
  }
}

FAULT(synccheck, uneven_rounds_in_call) { run_kernel(skip_a_call, 3); }

__global__ void work_after_skip(int* output, int n) {
  int value = 1;
  if (threadIdx.x < n) {
    output[own() + 128] = 2;
    __syncthreads();  // skipped_barrier: barrier, simulator only
    value = output[(own() ^ 1) + 128];
  }
  output[own()] = value;
}

FAULT(synccheck, skipped_barrier) { run_kernel(work_after_skip, 32); }
SCENARIO_UNDER(synccheck, all_skip_or_none) {
  show(work_after_skip, 0);
  show(work_after_skip, 64);
}

__global__ void stride_over_rows(int* output, int n) {
  int sum = 0;
  for (int i = threadIdx.x; i < n; i += blockDim.x) {
    sum += output[512 + i] + i;
    __syncthreads();  // loop_left_early: barrier, simulator only
  }
  if (sum != 0) atomicAdd(output, sum);
}

FAULT(synccheck, loop_left_early) { run_kernel(stride_over_rows, 96); }
SCENARIO_UNDER(synccheck, loop_left_together) { show(stride_over_rows, 384); }

__global__ void write_and_return(int* output, int n) {
  if (threadIdx.x >= n) {
    output[own()] = -1;
    return;
  }
  output[own() + 128] = 2;
  __syncthreads();
  output[own()] = output[(own() ^ 1) + 128];
}

__global__ void write_in_else(int* output, int n) {
  if (threadIdx.x < n) {
    output[own() + 128] = 2;
    __syncthreads();
    output[own()] = output[(own() ^ 1) + 128];
  } else {
    output[own()] = -1;
  }
}

template <int rounds>
__global__ void return_from_loop(int* output, int n) {
  for (int round = 0; round < (rounds != 0 ? rounds : n); ++round) {
    output[own() + 128] += round;
    __syncthreads();
    if (output[own() + 128] > threadIdx.x / 32) {
      output[own()] = round;
      return;
    }
  }
}

__global__ void halve_the_block(int* output, int) {
  __shared__ int cells[64];
  cells[threadIdx.x] = threadIdx.x;
  for (int step = 32; step > 0; step /= 2) {
    __syncthreads();
    if (threadIdx.x >= step) return;
    cells[threadIdx.x] += cells[threadIdx.x + step];
  }
  output[own()] = cells[0];
}

SCENARIO_UNDER(synccheck, early_returns) {
  show(write_and_return, 32);
  show(write_in_else, 32);
  show(return_from_loop<0>, 6);
  show(return_from_loop<4>, 0);
  show(halve_the_block, 0);
}

__global__ void uneven_inner_loops(int* output, int n) {
  unsigned value = threadIdx.x + 1;
  do {
    do value = value * 5 + 1;
    while (value % 7 != 0);
    __syncthreads();
  } while (--n > 0);
  output[own()] = value;
}

__global__ void skip_only_the_work(int* output, int n) {
  for (int round = 0; round < n; ++round) {
    __syncthreads();
    if ((threadIdx.x + round) % 3 == 0) continue;
    for (int i = 0; i < threadIdx.x % 5; ++i) output[own()] += i;
  }
}

__global__ void meet_in_some_rounds(int* output, int n) {
  for (int pass = 0; pass < n; ++pass) {
    for (int i = 0; i < (pass % 2 == 0 ? threadIdx.x % 4 : 3); ++i) {
      output[own()] += i;
      if (pass % 2 == 1 && i != 1) __syncthreads();
    }
  }
}

SCENARIO_UNDER(synccheck, even_rounds) {
  show(uneven_inner_loops, 5);
  show(skip_only_the_work, 7);
  show(meet_in_some_rounds, 4);
}
