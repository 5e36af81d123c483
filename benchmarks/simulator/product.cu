// The naive product of a `rows` x 128 and a 128 x 128 matrix. nvcc makes it a kernel; a host
// compiler makes the same function a loop. Prints the best time in milliseconds, and the peak
// memory in kilobytes.
#include <sys/resource.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <vector>

#ifndef __CUDACC__
#define __host__
#define __device__
#endif

constexpr int width = 128;
constexpr int repeats = 9;

__host__ __device__ float dot(const float* a, const float* b, int n, int row, int column) {
  float sum = 0;
  for (int k = 0; k < n; ++k) sum += a[row * n + k] * b[k * n + column];
  return sum;
}

template <typename Work>
double best_milliseconds(Work work) {
  double best = 1e300;
  for (int repeat = 0; repeat < repeats; ++repeat) {
    const auto start = std::chrono::steady_clock::now();
    work();
    const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;
    best = std::min(best, time.count());
  }
  return best;
}

using Matrix = std::vector<float>;

#ifdef __CUDACC__
__global__ void product(const float* a, const float* b, float* c, int n) {
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  c[row * n + column] = dot(a, b, n, row, column);
}

float* upload(const Matrix& matrix) {
  float* copy = nullptr;
  cudaMalloc(&copy, matrix.size() * sizeof(float));
  cudaMemcpy(copy, matrix.data(), matrix.size() * sizeof(float), cudaMemcpyHostToDevice);
  return copy;
}

double time_product(const Matrix& a, const Matrix& b, Matrix& c, int rows, int n) {
  float* const buffers[] = {upload(a), upload(b), upload(c)};
  const double time = best_milliseconds([&] {
    product<<<dim3(n / 16, rows / 16), dim3(16, 16)>>>(buffers[0], buffers[1], buffers[2], n);
    cudaDeviceSynchronize();
  });
  cudaMemcpy(c.data(), buffers[2], c.size() * sizeof(float), cudaMemcpyDeviceToHost);
  for (float* buffer : buffers) cudaFree(buffer);
  return time;
}
#else
double time_product(const Matrix& a, const Matrix& b, Matrix& c, int rows, int n) {
  return best_milliseconds([&] {
    for (int row = 0; row < rows; ++row) {
      for (int column = 0; column < n; ++column) {
        c[row * n + column] = dot(a.data(), b.data(), n, row, column);
      }
    }
  });
}
#endif

int main(int argc, char** argv) {
  const int rows = argc > 1 ? std::atoi(argv[1]) : width;
  // Neither compiler may specialise the loop for one size.
  const volatile int n = width;
  Matrix a(rows * width), b(width * width), c(rows * width);
  for (std::size_t i = 0; i < a.size(); ++i) a[i] = static_cast<float>(i % 7);
  for (std::size_t i = 0; i < b.size(); ++i) b[i] = static_cast<float>(i % 5);

  const double time = time_product(a, b, c, rows, n);
  if (c.back() != dot(a.data(), b.data(), width, rows - 1, width - 1)) return 1;
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  std::printf("%.2f %ld\n", time, usage.ru_maxrss);
}
