// Fades a signal many times, then averages each sample with the next.
#include "check.cuh"

constexpr int samples = 250;

__global__ void fade(float* signal) { signal[threadIdx.x] *= 0.99f; }

__global__ void smooth(float* smoothed, const float* signal) {
  const unsigned i = threadIdx.x;
  const float here = signal[i];
  const float next = signal[i + 1];
  smoothed[i] = (here + next) / 2;
}

int main() {
  float* signal = nullptr;
  float* smoothed = nullptr;
  CHECK(cudaMalloc(&signal, samples * sizeof(float)));
  CHECK(cudaMalloc(&smoothed, samples * sizeof(float)));
  CHECK(cudaMemset(signal, 0, samples * sizeof(float)));

  for (int step = 0; step < 100; ++step) fade<<<1, samples>>>(signal);
  smooth<<<1, samples>>>(smoothed, signal);
  CHECK(cudaGetLastError());
  CHECK(cudaDeviceSynchronize());
  std::puts("finished");
  CHECK(cudaFree(signal));
  CHECK(cudaFree(smoothed));
}
