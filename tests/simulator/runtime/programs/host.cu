// What the stand-in runtime does that a GPU cannot be asked about.
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <thread>

#include "scenario.cuh"

namespace tools {
template <typename T, int step>
__global__ void add(T* values) {
  values[blockIdx.x] += step;
}
}  // namespace tools

static void add_one(int* values, int blocks = 1, cudaStream_t stream = nullptr) {
  tools::add<int, 1><<<blocks, 1, 0, stream>>>(values);
}

SCENARIO(four_blocks) {
  const Buffer<int> values(4);
  add_one(values, 4);
  print("values", values.read());
}

__global__ void write_index(int* values) { values[blockIdx.x] = blockIdx.x; }

SCENARIO(fills_fresh_memory) {
  int* values = nullptr;
  cudaMalloc(&values, 4 * sizeof(int));
  write_index<<<4, 1>>>(values);
  add_one(values, 4);
  cudaFree(values);
}

SCENARIO(array) {
  std::puts("before");
  cudaFreeArray(nullptr);  // the unsupported call
  std::puts("after");
}

__global__ void sample(cudaTextureObject_t texture, float* output) {
  *output = tex1Dfetch<float>(texture, 0);  // the unsupported instruction
}

SCENARIO(texture) { sample<<<1, 1>>>(0, Buffer<float>(1)); }

SCENARIO(many_errors) {
  for (int i = 0; i < 150; ++i) cudaSetDevice(1);
}

SCENARIO(error_then_crash) {
  cudaSetDevice(1);
  std::abort();
}

SCENARIO(calls_after_a_fault) {
  const Buffer<int> values(1);
  add_one(nullptr);
  add_one(values);
  SHOW(cudaGetLastError());
  SHOW(cudaDeviceSynchronize());  // reveals the fault
  SHOW(cudaDeviceSynchronize());
  SHOW(cudaDeviceReset());
  SHOW(cudaDeviceSynchronize());
  std::exit(0);
}

__global__ void spin(volatile int* flag) {
  while (*flag == 0) continue;  // the endless loop
}

SCENARIO(endless) { spin<<<1, 1>>>(Buffer<int>(1)); }

struct FreedAtExit {
  ~FreedAtExit() {
    if (values == nullptr) return;
    add_one(values);
    SHOW(cudaFree(values));
  }
  int* values = nullptr;
} freed_at_exit;

SCENARIO(static_destructor) {
  cudaMalloc(&freed_at_exit.values, sizeof(int));
  cudaMemset(freed_at_exit.values, 0, sizeof(int));
  add_one(freed_at_exit.values);
}

SCENARIO(forks) {
  const Buffer<int> values(1);
  if (fork() == 0) std::exit(0);
  wait(nullptr);
}

SCENARIO(threads) {
  const Buffer<int> values(8);
  std::vector<std::thread> workers;
  for (int i = 0; i < 8; ++i) {
    workers.emplace_back([&values, i] {
      for (int round = 0; round < 50; ++round) add_one(values + i, 1, cudaStreamPerThread);
      cudaStreamSynchronize(cudaStreamPerThread);
    });
  }
  for (std::thread& worker : workers) worker.join();
  print("values", values.read());
}

SCENARIO(untouched_gigabytes) {
  const size_t size = size_t{10} << 30;
  char* bytes = nullptr;
  cudaMalloc(&bytes, size);
  cudaMemset(bytes, 0xff, size);
  cudaMemset(bytes, 0, size / 2);
  add_one(reinterpret_cast<int*>(bytes + size) - 1);
  cudaFree(bytes);
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  std::printf("%ld\n", usage.ru_maxrss / 1024);
}

__managed__ int managed_total = 40;

__global__ void add_to_total(const int* value) { managed_total += *value; }

SCENARIO(managed) {
  int* value = nullptr;
  cudaMallocManaged(&value, sizeof(int));
  *value = 1;
  ++managed_total;
  add_to_total<<<1, 1>>>(value);
  cudaDeviceSynchronize();
  std::printf("%d\n", managed_total);
  cudaFree(value);
}

SCENARIO(stale_stream) {
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  cudaStreamDestroy(stream);
  SHOW(cudaStreamSynchronize(stream));
}

SCENARIO(timing) {
  const Buffer<int> values(100);
  cudaEvent_t start, end;
  cudaEventCreate(&start);
  cudaEventCreate(&end);
  cudaEventRecord(start);
  add_one(values, 100);
  cudaEventRecord(end);
  cudaEventSynchronize(end);
  float milliseconds = 0;
  cudaEventElapsedTime(&milliseconds, start, end);
  std::printf("%a %p\n", milliseconds, values.get());
}

__global__ void hoard(int* values) {
  __shared__ int cells[13000];
  cells[*values] = 1;
  *values = cells[0];
}

SCENARIO(too_much_shared_memory) {
  hoard<<<1, 1>>>(Buffer<int>(1));
  SHOW(cudaGetLastError());
}
