// Queued work, where a GPU cannot be asked or gives no single answer.
#include <unistd.h>

#include <atomic>

#include "small_work.cuh"

SCENARIO(stream_made_later) {
  const Buffer<int> cells(65);
  fill<<<1, 64, 0, new_stream(cudaStreamDefault)>>>(cells, 1);
  fetch<<<1, 1, 0, new_stream(cudaStreamDefault)>>>(cells + 5, cells + 64);
  std::printf("%d\n", cells.read()[64]);
}

SCENARIO(only_what_is_awaited_runs) {
  const Buffer<int> cells(2);
  const cudaStream_t reader = new_stream();
  put<<<1, 1, 0, new_stream()>>>(cells, 7);
  int seen = -1;
  cudaMemcpyAsync(&seen, cells, sizeof seen, cudaMemcpyDefault, reader);
  std::printf("%d\n", seen);
}

SCENARIO(joined_but_not_forked) {
  const Buffer<int> cells(3);
  const cudaStream_t own = new_stream();
  const cudaStream_t helper = new_stream();
  cudaEvent_t joined;
  cudaEventCreate(&joined);
  put<<<1, 1, 0, own>>>(cells, 7);
  fetch<<<1, 1, 0, helper>>>(cells, cells + 1);
  cudaEventRecord(joined, helper);
  cudaStreamWaitEvent(own, joined);
  fetch<<<1, 1, 0, own>>>(cells + 1, cells + 2);
  cudaStreamSynchronize(own);
  print("cells", cells.read());
}

SCENARIO(pageable_upload) {
  const Buffer<int> cells(2);
  const int value = 7;
  cudaMemcpy(cells, &value, sizeof value, cudaMemcpyHostToDevice);
  fetch<<<1, 1, 0, new_stream()>>>(cells, cells + 1);
  cudaDeviceSynchronize();
  print("cells", cells.read());
}

SCENARIO(consumer_reads_unwritten_memory) {
  int* cells = nullptr;
  cudaMalloc(&cells, 2 * sizeof(int));
  put<<<1, 1, 0, new_stream()>>>(cells, 7);
  fetch<<<1, 1, 0, new_stream()>>>(cells, cells + 1);
  cudaFree(cells);
}

SCENARIO(producer_long_ago) {
  const Buffer<int> cells(3);
  const cudaStream_t busy = new_stream();
  put<<<1, 1, 0, new_stream()>>>(cells, 7);
  for (int i = 0; i < 5000; ++i) tally<<<1, 1, 0, busy>>>(cells + 2);
  fetch<<<1, 1, 0, busy>>>(cells, cells + 1);
}

SCENARIO(host_function_that_nobody_awaits) {
  const Buffer<int> cells(2);
  const cudaStream_t producer = new_stream();
  put<<<1, 1, 0, producer>>>(cells, 7);
  cudaLaunchHostFunc(
      producer, [](void*) {}, nullptr);
  fetch<<<1, 1, 0, new_stream()>>>(cells, cells + 1);
}

SCENARIO(pool_memory_freed_at_once) {
  const cudaStream_t stream = new_stream();
  int* cell = nullptr;
  cudaMallocAsync(&cell, sizeof(int), stream);
  put<<<1, 1, 0, stream>>>(cell, 7);
  cudaFree(cell);
  SHOW(cudaStreamQuery(stream));
  SHOW(cudaStreamSynchronize(stream));
}

SCENARIO(pool_memory_freed_under_a_memset) {
  const cudaStream_t stream = new_stream();
  int* cell = nullptr;
  cudaMallocAsync(&cell, sizeof(int), stream);
  cudaMemsetAsync(cell, 0, sizeof(int), stream);
  cudaFree(cell);
}

__global__ void say_and_put(int* cell) {
  printf("kernel\n");
  *cell = 1;
}

SCENARIO(queued_at_exit) { say_and_put<<<1, 1>>>(nullptr); }

__global__ void await_and_fetch(volatile int* flag, const int* from, int* to) {
  while (*flag == 0) continue;
  *to = *from;
}

SCENARIO(kernel_awaits_the_hosts_flag) {
  const Managed cells;
  await_and_fetch<<<1, 1>>>(cells, cells + 1, cells + 2);
  cells[1] = 7;
  cells[0] = 1;
  cudaDeviceSynchronize();
  std::printf("%d\n", cells[2]);
}

__global__ void echo(volatile int* flags) {
  flags[0] = 1;
  while (flags[1] == 0) continue;
  flags[2] = flags[1];
}

SCENARIO(handshake) {
  const Managed cells;
  volatile int* const flags = cells;
  echo<<<1, 1>>>(flags);
  while (flags[0] == 0) continue;
  flags[1] = 7;
  cudaDeviceSynchronize();
  std::printf("%d\n", flags[2]);
}

__global__ void await_count(int* count) {
  while (atomicAdd(count, 0) == 0) continue;
}

SCENARIO(kernel_awaits_another_stream) {
  const Buffer<int> count(1);
  tally<<<1, 1, 0, new_stream()>>>(count);
  await_count<<<1, 1, 0, new_stream()>>>(count);
}

SCENARIO(host_function_as_a_gate) {
  static std::atomic<bool> is_open;
  const Managed cells;
  const cudaStream_t stream = new_stream();
  const auto gate = [](void*) {
    while (!is_open) usleep(100);
  };
  cudaLaunchHostFunc(stream, gate, nullptr);
  fetch<<<1, 1, 0, stream>>>(cells, cells + 1);
  cells[0] = 7;
  int refusals = 0;
  while (refusals < 2000 && cudaStreamQuery(stream) == cudaErrorNotReady) ++refusals;
  is_open = true;
  cudaStreamSynchronize(stream);
  std::printf("%d %d\n", refusals, cells[1]);
}

SCENARIO(spins_on_a_host_functions_flag) {
  static std::atomic<int> calls;
  for (int i = 0; i < 20; ++i)
    cudaLaunchHostFunc(
        nullptr, [](void*) { ++calls; }, nullptr);
  while (calls < 20) continue;
}

SCENARIO(many_forks_and_joins) {
  const Buffer<int> total(1);
  const cudaStream_t main_stream = new_stream();
  cudaEvent_t event;
  cudaEventCreateWithFlags(&event, cudaEventDisableTiming);
  for (int i = 0; i < 3000; ++i) {
    const cudaStream_t helper = new_stream();
    cudaEventRecord(event, main_stream);
    cudaStreamWaitEvent(helper, event);
    put<<<1, 1, 0, helper>>>(total, i);
    cudaEventRecord(event, helper);
    cudaStreamWaitEvent(main_stream, event);
    tally<<<1, 1, 0, main_stream>>>(total);
    cudaStreamDestroy(helper);
  }
  cudaStreamSynchronize(main_stream);
  print("total", total.read());
}

__global__ void bump_volatile(volatile int* cell) { *cell = *cell + 1; }
__global__ void tally_in_block(int* total) { atomicAdd_block(total, 1); }
__global__ void bump_unless_stopped(volatile int* stop, int* cell) {
  if (*stop == 0) atomicAdd(cell, 1);
}

__global__ void bump_under_a_lock(int* cells, bool fences) {
  while (atomicCAS(cells, 0, 1) != 0) continue;
  if (fences) __threadfence();
  ++cells[1];
  if (fences) __threadfence();
  atomicExch(cells, 0);
}

template <typename... Parameters, typename... More>
void in_two_streams(void (*kernel)(Parameters...), More... more) {
  const Buffer<int> cells(2);
  for (int i = 0; i < 2; ++i) kernel<<<1, 1, 0, new_stream()>>>(cells.get(), more...);
}

SCENARIO(volatile_updates_in_two_streams) { in_two_streams(bump_volatile); }
SCENARIO(block_atomics_in_two_streams) { in_two_streams(tally_in_block); }
SCENARIO(atomics_in_two_streams) { in_two_streams(tally); }
SCENARIO(lock_in_two_streams) { in_two_streams(bump_under_a_lock, true); }
SCENARIO(unfenced_lock_in_two_streams) { in_two_streams(bump_under_a_lock, false); }

SCENARIO(stop_flag_from_another_stream) {
  const Buffer<int> cells(2);
  bump_unless_stopped<<<1, 1, 0, new_stream()>>>(cells, cells + 1);
  fill_volatile<<<1, 1, 0, new_stream()>>>(cells);
}

SCENARIO(time_asked_too_soon) {
  const Buffer<int> cell(1);
  cudaEvent_t start, end;
  cudaEventCreate(&start);
  cudaEventCreate(&end);
  cudaEventRecord(start);
  put<<<1, 1>>>(cell, 7);
  cudaEventRecord(end);
  float milliseconds = 0;
  cudaEventElapsedTime(&milliseconds, start, end);  // asks for the time
}

SCENARIO(counts_refusals) {
  const Buffer<int> cells(1);
  const cudaStream_t stream = new_stream();
  for (const int rest : {0, 1000}) {
    put<<<1, 1, 0, stream>>>(cells.get(), 1);
    int refusals = 0;
    for (; cudaStreamQuery(stream) == cudaErrorNotReady; ++refusals) {
      if (rest != 0) usleep(rest);
    }
    std::printf("%d\n", refusals);
  }
}
