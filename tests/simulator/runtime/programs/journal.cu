// Work in streams, for the list of operations in a recording.
#include "scenario.cuh"

__global__ void put(int* cell) { *cell = 1; }
__global__ void fetch(const int* from, int* to) { *to = *from; }

static cudaStream_t new_stream(unsigned flags = cudaStreamNonBlocking) {
  cudaStream_t stream;
  cudaStreamCreateWithFlags(&stream, flags);
  return stream;
}

static int* new_cells() {
  int* cells = nullptr;
  cudaMalloc(&cells, 8);  // the cells
  return cells;
}

SCENARIO(ordered) {
  int* const cells = new_cells();
  const cudaStream_t first = new_stream(cudaStreamDefault), second = new_stream();
  cudaEvent_t event;
  cudaEventCreate(&event);
  cudaMemset(cells, 0, 8);
  put<<<1, 1, 0, first>>>(cells);  // the ordered put
  cudaEventRecord(event, first);
  put<<<1, 1, 0, first>>>(cells + 1);
  cudaStreamWaitEvent(second, event);
  int result = 0;
  cudaMemcpyAsync(&result, cells, 4, cudaMemcpyDeviceToHost, second);
  cudaFree(cells);
  cudaEventDestroy(event);
}

SCENARIO(host_too_soon) {
  int* cell = nullptr;
  cudaMallocHost(&cell, 4);
  put<<<1, 1, 0, new_stream()>>>(cell);
  *cell = 2;  // the early write
  cudaStreamSynchronize(new_stream());
  cudaFreeHost(cell);
}

SCENARIO(freed_too_soon) {
  const cudaStream_t owner = new_stream(), user = new_stream();
  int* cell = nullptr;
  cudaMallocAsync(&cell, 4, owner);
  cudaStreamSynchronize(owner);
  put<<<1, 1, 0, user>>>(cell);
  cudaFreeAsync(cell, owner);
  cudaDeviceSynchronize();
}

SCENARIO(race_in_a_long_run) {
  int* const cells = new_cells();
  int* const other = new_cells();
  const cudaStream_t busy = new_stream();
  const auto keep_busy = [&](int operations) {
    for (int count = 0; count < operations; ++count) cudaMemsetAsync(other, 0, 4, busy);
  };
  keep_busy(30000);
  put<<<1, 1, 0, new_stream()>>>(cells);
  keep_busy(40000);
  fetch<<<1, 1, 0, new_stream()>>>(cells, cells + 1);
  keep_busy(29994);
  cudaFree(other);
  cudaFree(cells);
}
