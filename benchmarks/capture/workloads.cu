// Six common kernels. nvcc makes kernels of them, and a host compiler the same loops. The argument
// names one, and the program prints a checksum of its result, which must be the same both ways.
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>
#include <utility>
#include <vector>

constexpr int threads = 256;
constexpr int tile = 16;
constexpr int bin_count = 256;

#ifdef __CUDACC__
__global__ void add_kernel(const float* a, const float* b, float* sum, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) sum[i] = a[i] + b[i];
}

__global__ void update_kernel(float* values, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    values[i] = values[i] * 0.5f + 1;
  }
}

__global__ void histogram_kernel(const int* keys, int* bins, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) atomicAdd(&bins[keys[i] % bin_count], 1);
}

__global__ void transpose_kernel(const float* from, float* to, int n) {
  __shared__ float staged[tile][tile + 1];
  const int x = threadIdx.x;
  const int y = threadIdx.y;
  staged[y][x] = from[(blockIdx.y * tile + y) * n + blockIdx.x * tile + x];
  __syncthreads();
  to[(blockIdx.x * tile + y) * n + blockIdx.y * tile + x] = staged[x][y];
}

__global__ void product_kernel(const float* a, const float* b, float* c, int n) {
  __shared__ float a_tile[tile][tile];
  __shared__ float b_tile[tile][tile];
  const int x = threadIdx.x;
  const int y = threadIdx.y;
  const int row = blockIdx.y * tile + y;
  const int column = blockIdx.x * tile + x;
  float sum = 0;
  for (int first = 0; first < n; first += tile) {
    a_tile[y][x] = a[row * n + first + x];
    b_tile[y][x] = b[(first + y) * n + column];
    __syncthreads();
    for (int k = 0; k < tile; ++k) sum += a_tile[y][k] * b_tile[k][x];
    __syncthreads();
  }
  c[row * n + column] = sum;
}

__global__ void stencil_kernel(const float* from, float* to, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i > 0 && i < n - 1) to[i] = (from[i - 1] + from[i] + from[i + 1]) / 3;
}

int blocks_for(int n) { return (n + threads - 1) / threads; }
dim3 tiles_for(int n) { return dim3(n / tile, n / tile); }

void add(const float* a, const float* b, float* sum, int n) {
  add_kernel<<<blocks_for(n), threads>>>(a, b, sum, n);
}
void update(float* values, int n) { update_kernel<<<64, threads>>>(values, n); }
void histogram(const int* keys, int* bins, int n) {
  histogram_kernel<<<blocks_for(n), threads>>>(keys, bins, n);
}
void transpose(const float* from, float* to, int n) {
  transpose_kernel<<<tiles_for(n), dim3(tile, tile)>>>(from, to, n);
}
void product(const float* a, const float* b, float* c, int n) {
  product_kernel<<<tiles_for(n), dim3(tile, tile)>>>(a, b, c, n);
}
void stencil(const float* from, float* to, int n) {
  stencil_kernel<<<blocks_for(n), threads>>>(from, to, n);
}

void* allocate(std::size_t bytes) {
  void* memory = nullptr;
  cudaMalloc(&memory, bytes);
  return memory;
}
void release(void* memory) { cudaFree(memory); }
void copy(void* to, const void* from, std::size_t bytes) {
  cudaMemcpy(to, from, bytes, cudaMemcpyDefault);
}
#else
void add(const float* a, const float* b, float* sum, int n) {
  for (int i = 0; i < n; ++i) sum[i] = a[i] + b[i];
}
void update(float* values, int n) {
  for (int i = 0; i < n; ++i) values[i] = values[i] * 0.5f + 1;
}
void histogram(const int* keys, int* bins, int n) {
  for (int i = 0; i < n; ++i) ++bins[keys[i] % bin_count];
}
void transpose(const float* from, float* to, int n) {
  for (int row = 0; row < n; ++row) {
    for (int column = 0; column < n; ++column) to[column * n + row] = from[row * n + column];
  }
}
void product(const float* a, const float* b, float* c, int n) {
  for (int row = 0; row < n; ++row) {
    for (int column = 0; column < n; ++column) {
      float sum = 0;
      for (int k = 0; k < n; ++k) sum += a[row * n + k] * b[k * n + column];
      c[row * n + column] = sum;
    }
  }
}
void stencil(const float* from, float* to, int n) {
  for (int i = 1; i < n - 1; ++i) to[i] = (from[i - 1] + from[i] + from[i + 1]) / 3;
}

void* allocate(std::size_t bytes) { return std::malloc(bytes); }
void release(void* memory) { std::free(memory); }
void copy(void* to, const void* from, std::size_t bytes) { std::memcpy(to, from, bytes); }
#endif

// Scrambled whole numbers below `limit`, so that sums of floats are exact.
template <typename T>
class Array {
 public:
  Array(int size, unsigned limit) : host_(size), data_(static_cast<T*>(allocate(bytes()))) {
    unsigned state = 1;
    for (T& value : host_) {
      state = state * 1664525 + 1013904223;
      value = static_cast<T>((state >> 16) * limit >> 16);
    }
    copy(data_, host_.data(), bytes());
  }
  ~Array() { release(data_); }
  Array(const Array&) = delete;
  Array& operator=(const Array&) = delete;

  operator T*() const { return data_; }
  double checksum() {
    copy(host_.data(), data_, bytes());
    double sum = 0;
    for (std::size_t i = 0; i < host_.size(); i += 61) sum += host_[i] * double(i % 7 + 1);
    return sum;
  }

 private:
  std::size_t bytes() const { return host_.size() * sizeof(T); }

  std::vector<T> host_;
  T* data_;
};

// The loops are repeated, so that they outweigh the making of their data.
double run(const std::string& name) {
  // Neither compiler may specialise a loop for one size.
  const volatile int million = 1 << 20;
  const int n = million;
  if (name == "add") {
    Array<float> a(n, 7), b(n, 5), sum(n, 1);
    for (int i = 0; i < 100; ++i) add(a, b, sum, n);
    return sum.checksum();
  }
  if (name == "update") {
    Array<float> values(n, 7);
    for (int i = 0; i < 100; ++i) update(values, n);
    return values.checksum();
  }
  if (name == "histogram") {
    Array<int> keys(n, 10000), bins(bin_count, 1);
    for (int i = 0; i < 50; ++i) histogram(keys, bins, n);
    return bins.checksum();
  }
  if (name == "transpose") {
    Array<float> from(n, 99), to(n, 1);
    for (int i = 0; i < 50; ++i) transpose(from, to, n / 1024);
    return to.checksum();
  }
  if (name == "product") {
    const int side = n / 2048;
    Array<float> a(side * side, 7), b(side * side, 5), c(side * side, 1);
    product(a, b, c, side);
    return c.checksum();
  }
  if (name == "stencil") {
    const int cells = n / 64;
    Array<float> even(cells, 99), odd(cells, 99);
    for (int i = 0; i < 2500; ++i) {
      stencil(even, odd, cells);
      stencil(odd, even, cells);
    }
    return even.checksum();
  }
  return Array<int>(1, 1).checksum();
}

int main(int argc, char** argv) { std::printf("checksum %.17g\n", run(argc > 1 ? argv[1] : "")); }
