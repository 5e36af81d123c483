// Numbers the pages of a book, in a buffer that is allocated just before another.
#include <cstdint>

#include "check.cuh"

constexpr int pages = 256;

__global__ void number_pages(int* numbers) {
  const int page = threadIdx.x + 1;
  numbers[page] = page;
}

int main() {
  int* numbers = nullptr;
  int* totals = nullptr;
  CHECK(cudaMalloc(&numbers, pages * sizeof(int)));
  CHECK(cudaMalloc(&totals, pages * sizeof(int)));
  CHECK(cudaMemset(totals, 0, pages * sizeof(int)));
  const std::intptr_t gap =
      reinterpret_cast<std::intptr_t>(totals) - reinterpret_cast<std::intptr_t>(numbers + pages);
  std::printf("bytes between buffers = %td\n", gap);

  number_pages<<<1, pages>>>(numbers);
  CHECK(cudaGetLastError());
  CHECK(cudaDeviceSynchronize());

  int total = 0;
  CHECK(cudaMemcpy(&total, totals, sizeof total, cudaMemcpyDeviceToHost));
  std::printf("first total = %d\n", total);
  CHECK(cudaFree(numbers));
  CHECK(cudaFree(totals));
}
