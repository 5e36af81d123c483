// One block whose loop loads, computes and stores, for as many rounds as the argument says.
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

int main(int, char** words) {
  double* cells = nullptr;
  cudaMalloc(&cells, threads * sizeof(double));
  cudaMemset(cells, 0, threads * sizeof(double));
  relax<<<1, threads>>>(cells, std::atoi(words[1]));
  cudaFree(cells);
}
