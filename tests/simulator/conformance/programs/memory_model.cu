// Threads that talk through flags, counters and locks. The faults follow the correct programs, and
// are marked as in order_faults.cu. None of them can hang.
#include "scenario.cuh"

// The kernel gets 256 zeroed words, and leaves its results in the first four.
static std::vector<int> run_kernel(void (*kernel)(int*), int blocks, int threads) {
  const Buffer<int> words(256);
  kernel<<<blocks, threads>>>(words);
  std::vector<int> results = words.read();
  results.resize(4);
  return results;
}

__global__ void gather_and_reset(int* words) {
  __shared__ bool is_last;
  volatile int* parts = words + 4;
  if (threadIdx.x == 0) {
    parts[blockIdx.x] = blockIdx.x + 1;
    __threadfence();
    is_last = atomicAdd(&words[1], 1) == gridDim.x - 1;
    __threadfence();
  }
  __syncthreads();
  if (!is_last) return;
  atomicAdd(&words[0], parts[threadIdx.x]);
  if (threadIdx.x == 63) words[1] = 0;
}

SCENARIO(last_block_resets_its_counter) { print("words", run_kernel(gather_and_reset, 64, 64)); }

__global__ void count_and_reset(int* words) {
  if (atomicAdd(&words[1], 1) != gridDim.x * blockDim.x - 1) return;
  words[0] = words[1];
  words[1] = 0;
}

SCENARIO(a_counter_alone_needs_no_fence) { print("words", run_kernel(count_and_reset, 5, 70)); }

__global__ void pass_along(int* words) {
  volatile int* turn = words + 1;
  volatile int* sum = words;
  if (threadIdx.x == 0) {
    while (*turn != blockIdx.x) __nanosleep(20);
    __threadfence();
  }
  __syncthreads();
  if (threadIdx.x != 40) return;
  *sum = *sum * 2 + blockIdx.x;
  __threadfence();
  *turn = *turn + 1;
}

SCENARIO(blocks_take_turns) { print("words", run_kernel(pass_along, 8, 64)); }

__global__ void add_under_ticket_lock(int* words) {
  if (threadIdx.x % 32 != 0) return;
  volatile int* serving = words + 2;
  const int ticket = atomicAdd(&words[1], 1);
  int served = *serving;
  while (served != ticket) served = *serving;
  __threadfence();
  words[0] += blockIdx.x + threadIdx.x;
  __threadfence();
  *serving = ticket + 1;
}

SCENARIO(ticket_lock) { print("words", run_kernel(add_under_ticket_lock, 4, 96)); }

__global__ void add_under_two_locks(int* words) {
  __shared__ int lock;
  __shared__ int sum;
  if (threadIdx.x == 0) lock = sum = 0;
  __syncthreads();
  if (threadIdx.x % 32 == 0) {
    while (atomicCAS_block(&lock, 0, 1) != 0) continue;
    __threadfence_block();
    sum += threadIdx.x;
    __threadfence_block();
    *static_cast<volatile int*>(&lock) = 0;
  }
  __syncthreads();
  if (threadIdx.x != 0) return;
  while (atomicExch(&words[1], 1) != 0) continue;
  __threadfence();
  words[0] += sum;
  __threadfence();
  *static_cast<volatile int*>(&words[1]) = 0;
}

SCENARIO(a_store_opens_a_lock) { print("words", run_kernel(add_under_two_locks, 4, 96)); }

__global__ void look_back(int* words) {
  volatile int* prefixes = words + 4;
  int before = 1;
  if (blockIdx.x != 0) {
    do {
      before = prefixes[blockIdx.x - 1];
    } while (before == 0);
  }
  prefixes[blockIdx.x] = before + blockIdx.x;
  if (blockIdx.x == gridDim.x - 1) words[0] = before;
}

SCENARIO(the_flag_is_the_data) { print("words", run_kernel(look_back, 20, 1)); }

__global__ void search(int* words) {
  volatile int* found = words;
  while (*found == 0) {
    const int candidate = atomicAdd(&words[4], 1);
    if (candidate >= 1000) return;
    if (candidate % 100 == 77) *found = 1;
  }
}

SCENARIO(a_flag_ends_a_search) { print("words", run_kernel(search, 3, 64)); }

__global__ void count_by_block(int* words) {
  atomicAdd_block(&words[4 + blockIdx.x], 2);
  atomicAdd(&words[4 + blockIdx.x], 1);
  __threadfence();
  __syncthreads();
  if (threadIdx.x != 0 || atomicAdd(&words[1], 1) != gridDim.x - 1) return;
  __threadfence();
  for (int block = 0; block < gridDim.x; ++block) words[0] += atomicExch(&words[4 + block], 0);
}

SCENARIO(block_scope_within_a_block) { print("words", run_kernel(count_by_block, 6, 96)); }

__global__ void count_too_narrowly(int* words) {
  atomicAdd_block(words, 1);  // atomic_of_block_scope: race, simulator only
}

FAULT(racecheck, atomic_of_block_scope) { run_kernel(count_too_narrowly, 2, 32); }

__global__ void count_through_volatile(int* words) {
  volatile int* count = words;
  *count = *count + 1;  // lost_update: race, simulator only
}

FAULT(racecheck, lost_update) { run_kernel(count_through_volatile, 4, 1); }

__global__ void maximum_through_volatile(int* words) {
  volatile int* most = words;
  if (*most <= blockIdx.x) *most = blockIdx.x + 1;  // lost_maximum: race, simulator only
}

FAULT(racecheck, lost_maximum) { run_kernel(maximum_through_volatile, 4, 1); }

__global__ void gather_without_fence(int* words) {
  volatile int* parts = words + 4;
  parts[blockIdx.x] = blockIdx.x + 1;
  if (atomicAdd(&words[1], 1) != gridDim.x - 1) return;
  __threadfence();
  for (int block = 0; block < gridDim.x; ++block) {
    if (parts[block] > 2) ++words[0];  // no_fence_before_a_counter: race, simulator only
  }
}

FAULT(racecheck, no_fence_before_a_counter) { run_kernel(gather_without_fence, 4, 1); }

__global__ void send_with_block_fence(int* words) {
  volatile int* message = words + 1;
  volatile int* flag = words + 2;
  if (blockIdx.x == 0) {
    *message = 42;
    __threadfence_block();
    *flag = 1;
    return;
  }
  while (*flag == 0) continue;
  __threadfence();
  words[0] = *message;  // fence_of_block_scope: race, simulator only
}

FAULT(racecheck, fence_of_block_scope) { run_kernel(send_with_block_fence, 2, 1); }

__global__ void unlock_without_fence(int* words) {
  volatile int* owner = words;
  while (atomicCAS(&words[1], 0, 1) != 0) continue;
  __threadfence();
  *owner = blockIdx.x + 1;  // no_fence_before_unlocking: race, simulator only
  atomicExch(&words[1], 0);
}

FAULT(racecheck, no_fence_before_unlocking) { run_kernel(unlock_without_fence, 2, 1); }
