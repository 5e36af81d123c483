// One block whose loop loads, computes and stores, for as many rounds as the argument says.
// With none, the block runs a million warp instructions.
#include <cstdlib>

constexpr int threads = 256;

__global__ void relax(double* cells, int rounds) {
  const int own = threadIdx.x;
  for (int round = 0; round < rounds; ++round) {
    const double value = cells[own];
    const double next = value * 0.999 + round;
    cells[own] = next;
  }
}

int main(int count, char** words) {
  double* cells = nullptr;
  cudaMalloc(&cells, threads * sizeof(double));
  cudaMemset(cells, 0, threads * sizeof(double));
  relax<<<1, threads>>>(cells, count > 1 ? std::atoi(words[1]) : 6000);
  cudaFree(cells);
}
