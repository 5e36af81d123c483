// Fills a row with ones, with one thread for each column. A second argument turns the check on.
#include "check.cuh"

__global__ void fill(float* row) { row[threadIdx.x] = 1.0f; }

int main(int argc, char** argv) {
  const int columns = argc > 1 ? std::atoi(argv[1]) : 1024;
  const bool is_checked = argc > 2;
  float* row = nullptr;
  CHECK(cudaMalloc(&row, columns * sizeof(float)));
  CHECK(cudaMemset(row, 0, columns * sizeof(float)));

  fill<<<1, columns>>>(row);
  if (is_checked) CHECK(cudaGetLastError());
  CHECK(cudaDeviceSynchronize());

  float first = 0;
  CHECK(cudaMemcpy(&first, row, sizeof first, cudaMemcpyDeviceToHost));
  std::printf("first value = %g\n", first);
  CHECK(cudaFree(row));
}
