// Usage: crowd PATTERN COUNT. Prints the processor time of the pattern in seconds, and the peak of
// resident memory in KB.
#include <sys/resource.h>

#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <string>
#include <vector>

__global__ void bump(int* cell) { ++*cell; }

void allocate(int count) {
  std::vector<void*> pointers(count);
  for (void*& pointer : pointers) cudaMalloc(&pointer, 256);
  for (void* pointer : pointers) cudaFree(pointer);
}

/// Each stream works twice on its own cell of one buffer.
void use_streams(const std::string& pattern, int count) {
  int* cells;
  cudaMalloc(&cells, count * sizeof(int));
  cudaMemset(cells, 0, count * sizeof(int));
  cudaEvent_t done;
  cudaEventCreateWithFlags(&done, cudaEventDisableTiming);
  std::vector<cudaStream_t> streams(count + 1);
  for (cudaStream_t& stream : streams) cudaStreamCreate(&stream);
  for (int i = 0; i < 2 * count; ++i) {
    const cudaStream_t stream = streams[i % count];
    if (pattern == "chained") cudaStreamWaitEvent(stream, done);
    bump<<<1, 1, 0, stream>>>(cells + i % count);
    cudaEventRecord(done, stream);
    if (pattern == "joined") cudaStreamWaitEvent(streams.back(), done);
    if (pattern == "default") cudaEventRecord(done);
  }
  if (pattern == "joined") bump<<<1, 1, 0, streams.back()>>>(cells);
  cudaDeviceSynchronize();
  for (const cudaStream_t stream : streams) cudaStreamDestroy(stream);
  cudaFree(cells);
}

int main(int, char** arguments) {
  const std::string pattern = arguments[1];
  const int count = std::atoi(arguments[2]);
  const std::clock_t start = std::clock();
  pattern == "allocations" ? allocate(count) : use_streams(pattern, count);
  rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  std::printf("%.3f %ld\n", static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC,
              usage.ru_maxrss);
}
