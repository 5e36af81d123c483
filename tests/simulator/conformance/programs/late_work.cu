// Work that is still queued when the host goes on. A comment `scenario: kind` marks the line of the
// first finding; `simulator only` says that Compute Sanitizer reports nothing there.
#include <unistd.h>

#include <condition_variable>
#include <future>
#include <mutex>
#include <thread>

#include "scenario.cuh"

/// Keeps a GPU busy for about 0.1 s.
__device__ void dawdle() {
  for (int i = 0; i < 100; ++i) __nanosleep(1000000);
}

__global__ void put(int* cell, int value, bool is_slow) {
  if (is_slow) dawdle();
  *cell = value;
}

__global__ void add(const int* from, int* to) {
  *to += *from;  // ignored_query: race, simulator only
}

/// Two streams, some pinned memory and two cells on the device. A kernel's first launch loads it,
/// which may synchronise, so each is launched once here.
struct Bench {
  Bench() {
    cudaStreamCreateWithFlags(&first, cudaStreamNonBlocking);
    cudaStreamCreateWithFlags(&second, cudaStreamNonBlocking);
    cudaMallocHost(&pinned, 4096);
    std::memset(pinned, 0, 4096);
    put<<<1, 1>>>(cells, 0, false);
    add<<<1, 1>>>(cells, cells + 1);
    cudaDeviceSynchronize();
  }
  ~Bench() {
    cudaDeviceSynchronize();
    print("cells", cells.read());
    cudaFreeHost(pinned);
    cudaStreamDestroy(first);
    cudaStreamDestroy(second);
  }

  const Buffer<int> cells{2};
  int* pinned = nullptr;
  cudaStream_t first = nullptr;
  cudaStream_t second = nullptr;
};

SCENARIO(polling) {
  const Bench bench;
  cudaEvent_t done;
  cudaEventCreate(&done);
  SHOW(cudaStreamQuery(bench.first));
  put<<<1, 1, 0, bench.first>>>(bench.cells, 7, true);
  cudaEventRecord(done, bench.first);
  SHOW(cudaStreamQuery(bench.first));
  SHOW(cudaEventQuery(done));
  SHOW(cudaGetLastError());
  SHOW(cudaStreamQuery(bench.second));
  while (cudaEventQuery(done) == cudaErrorNotReady) continue;
  add<<<1, 1, 0, bench.second>>>(bench.cells, bench.cells + 1);
  while (cudaStreamQuery(bench.second) == cudaErrorNotReady) continue;
  cudaEventDestroy(done);
}

__global__ void say(int number) { printf("kernel %d\n", number); }

SCENARIO(printf_waits_for_the_host) {
  say<<<1, 1>>>(1);
  std::puts("host 1");
  cudaDeviceSynchronize();
  std::puts("host 2");
}

SCENARIO(host_function_takes_the_callers_lock) {
  static std::mutex mutex;
  static std::condition_variable changed;
  static std::thread::id runner;
  std::unique_lock lock(mutex);
  const auto finish = [](void*) {
    const std::lock_guard held(mutex);
    runner = std::this_thread::get_id();
    changed.notify_one();
  };
  cudaLaunchHostFunc(nullptr, finish, nullptr);
  changed.wait(lock, [] { return runner != std::thread::id(); });
  std::printf("on the caller's thread: %d\n", runner == std::this_thread::get_id());
  lock.unlock();
  SHOW(cudaDeviceSynchronize());
}

SCENARIO(host_function_signals) {
  std::promise<void> done;
  const Bench bench;
  put<<<1, 1, 0, bench.first>>>(bench.cells, 7, true);
  cudaMemcpyAsync(bench.pinned, bench.cells, sizeof(int), cudaMemcpyDefault, bench.first);
  const auto signal = [](void* promise) { static_cast<std::promise<void>*>(promise)->set_value(); };
  cudaLaunchHostFunc(bench.first, signal, &done);
  done.get_future().wait();
  std::printf("%d\n", *bench.pinned);
  add<<<1, 1, 0, bench.second>>>(bench.cells, bench.cells + 1);
}

SCENARIO(host_function_fills_a_buffer) {
  const Bench bench;
  cudaLaunchHostFunc(bench.first, [](void* cell) { *static_cast<int*>(cell) = 5; }, bench.pinned);
  cudaMemcpyAsync(bench.cells, bench.pinned, sizeof(int), cudaMemcpyDefault, bench.first);
}

__global__ void publish(int* result, volatile int* flag) {
  *result = 42;
  __threadfence_system();
  *flag = 1;
}

SCENARIO(host_spins_on_a_flag) {
  const Bench bench;
  volatile int* const flag = bench.pinned + 1;
  publish<<<1, 1, 0, bench.first>>>(bench.pinned, flag);
  while (*flag == 0) continue;
  std::printf("%d\n", *bench.pinned);
  put<<<1, 1, 0, bench.second>>>(bench.pinned + 1, 2, false);
  while (*flag != 2) continue;
}

SCENARIO(host_works_beside_a_copy) {
  const Bench bench;
  put<<<1, 1, 0, bench.first>>>(bench.cells, 1, true);
  cudaMemcpyAsync(bench.cells, bench.pinned, 2 * sizeof(int), cudaMemcpyDefault, bench.first);
  for (int i = 2; i < 1024; ++i) bench.pinned[i] = bench.pinned[0] + i;
  int ends[2];
  if (pipe(ends) != 0) return;
  std::printf("%zd ", write(ends[1], bench.pinned, 64));
  std::printf("%zd ", read(ends[0], bench.pinned + 512, 64));
  std::printf("%d\n", bench.pinned[515]);
}

SCENARIO(pageable_source_is_set_aside) {
  const Bench bench;
  int value = 3;
  put<<<1, 1, 0, bench.first>>>(bench.cells, 1, true);
  cudaMemcpyAsync(bench.cells + 1, &value, sizeof value, cudaMemcpyDefault, bench.first);
  value = 4;
}

FAULT(memcheck, ignored_query) {
  const Bench bench;
  put<<<1, 1, 0, bench.first>>>(bench.cells, 7, true);
  cudaStreamQuery(bench.first);
  add<<<1, 1, 0, bench.second>>>(bench.cells, bench.cells + 1);
}

FAULT(memcheck, refilled_too_soon) {
  const Bench bench;
  put<<<1, 1, 0, bench.first>>>(bench.cells + 1, 1, true);
  cudaMemcpyAsync(bench.cells, bench.pinned, sizeof(int), cudaMemcpyDefault, bench.first);
  *bench.pinned = 9;  // refilled_too_soon: race, simulator only
}

FAULT(memcheck, read_too_soon) {
  const Bench bench;
  put<<<1, 1, 0, bench.first>>>(bench.pinned, 7, true);
  std::printf("%d\n", *bench.pinned);  // read_too_soon: race, simulator only
}

FAULT(memcheck, callback_flags) {
  const cudaStreamCallback_t nothing = [](cudaStream_t, cudaError_t, void*) {};
  SHOW(cudaStreamAddCallback(nullptr, nothing, nullptr, 1));  // callback_flags: api_error
}

static void make_an_event(void*) {
  cudaEvent_t event;
  SHOW(cudaEventCreate(&event));  // call_from_a_host_function: api_error
}

FAULT(memcheck, call_from_a_host_function) {
  cudaLaunchHostFunc(nullptr, make_an_event, nullptr);
  SHOW(cudaDeviceSynchronize());
}

__global__ void say_and_fault(int* nowhere) {
  printf("before the fault\n");
  *nowhere = 1;  // printf_before_a_fault: out_of_bounds
}

FAULT(memcheck, printf_before_a_fault) {
  say_and_fault<<<1, 1>>>(nullptr);
  SHOW(cudaDeviceSynchronize());
}

__global__ void only_fault(int* nowhere) {
  *nowhere = 1;  // blocking_launches: out_of_bounds
}

FAULT(memcheck, blocking_launches) {
  setenv("CUDA_LAUNCH_BLOCKING", "1", 1);
  say<<<1, 1>>>(1);
  std::puts("host");
  SHOW(cudaStreamQuery(nullptr));
  only_fault<<<1, 1>>>(nullptr);
  SHOW(cudaGetLastError());
}

FAULT(memcheck, time_asked_too_soon) {
  const Bench bench;
  cudaEvent_t start, end;
  cudaEventCreate(&start);
  cudaEventCreate(&end);
  cudaEventRecord(start, bench.first);
  put<<<1, 1, 0, bench.first>>>(bench.cells, 7, true);
  cudaEventRecord(end, bench.first);
  float milliseconds = 0;
  SHOW(cudaEventElapsedTime(&milliseconds, start, end));  // time_asked_too_soon: api_error
  SHOW(cudaGetLastError());
}
