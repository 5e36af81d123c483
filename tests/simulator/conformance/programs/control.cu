// Branches, calls and printf. This file is also built with -G.
#include <cassert>

#include "scenario.cuh"

template <typename Kernel>
void run_threads(Kernel kernel, int threads) {
  const Buffer<int> input(random_values<int>(threads, 20)), output(threads);
  kernel<<<1, threads>>>(input, output);
  print("output", output.read());
}

__global__ void diverge(const int* input, int* output) {
  int steps = 0;
  for (int n = input[threadIdx.x] + 1; n != 1; ++steps) {
    if (steps == 15 && threadIdx.x % 2 == 0) return;
    n = n % 2 == 0 ? n / 2 : 3 * n + 1;
    for (int i = 0; i < n; ++i) {
      if (i % 3 == 0) continue;
      if (i > 7) goto next;
      output[threadIdx.x] += i;
    }
    output[threadIdx.x] ^= 1;
  next:;
  }
  output[threadIdx.x] += 1000 * steps;
}

SCENARIO(divergent_loops) { run_threads(diverge, 40); }

__global__ void choose(const int* input, int* output) {
  int value = threadIdx.x;
  switch (input[threadIdx.x]) {
    case 0:
      value += 5;
      [[fallthrough]];
    case 1:
      value *= 3;
      break;
    case 2:
      value = -value;
      break;
    case 3:
      value <<= 4;
      break;
    case 4:
      value = input[0];
      break;
    case 5:
      value /= input[1] + 1;
      break;
    case 6:
      value %= 7;
      break;
    case 7:
      value = value * value;
      break;
    case 8:
      return;
    case 9:
      value = ~value;
      break;
    default:
      value += 1000;
  }
  output[threadIdx.x] = value;
}

SCENARIO(switches) { run_threads(choose, 70); }

__device__ __noinline__ int fibonacci(int n) {
  return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

__device__ __noinline__ int sum_of_frames(const int* parent, int depth) {
  int own[3] = {parent[2], parent[0] + depth, parent[1]};
  return depth == 0 ? own[0] : sum_of_frames(own, depth - 1) + own[depth % 3];
}

__global__ void recurse(const int* input, int* output) {
  const int n = input[threadIdx.x];
  const int start[3] = {n, 2, 3};
  output[threadIdx.x] = 1000 * fibonacci(n % 12) + sum_of_frames(start, n % 5);
}

SCENARIO(recursion) {
  SHOW(cudaDeviceSetLimit(cudaLimitStackSize, 8192));
  run_threads(recurse, 40);
}

struct Bundle {
  char tag;
  long long wide;
  float3 point;
};

__device__ __noinline__ Bundle transform(Bundle bundle, signed char step, bool flip, double scale) {
  bundle.tag += step;
  bundle.wide = bundle.wide * step << 33;
  bundle.point.z = static_cast<float>((flip ? -scale : scale) * bundle.point.x);
  return bundle;
}

__global__ void pass_structures(const int* input, int* output) {
  const int n = input[threadIdx.x];
  const Bundle result = transform({'a', n, {1.5F * n, 0, 0}}, n - 10, n % 2, 4.0);
  output[threadIdx.x] =
      result.tag + static_cast<int>(result.wide >> 30) + static_cast<int>(result.point.z);
}

SCENARIO(structure_arguments) { run_threads(pass_structures, 20); }

__device__ int twice(int n) { return 2 * n; }
__device__ int square(int n) { return n * n; }
__device__ int (*operations[])(int) = {twice, square, fibonacci};

struct Shape {
  __device__ virtual int area() const = 0;
};

struct Square : Shape {
  __device__ explicit Square(int length) : side(length) {}
  __device__ int area() const override { return side * side; }
  int side;
};

struct Line : Shape {
  __device__ int area() const override { return -1; }
};

__device__ __noinline__ int area_of(const Shape& shape) { return shape.area(); }

__global__ void call_indirectly(const int* input, int* output) {
  const int n = input[threadIdx.x];
  const Square tile(n);
  const Line line;
  const Shape* shapes[] = {&tile, &line};
  output[threadIdx.x] = 1000 * operations[n % 3](n % 6) + area_of(*shapes[threadIdx.x % 2]);
}

SCENARIO(function_pointers) { run_threads(call_indirectly, 40); }

__device__ __noinline__ int exchange(int* cells, int value) {
  cells[threadIdx.x] = value;
  __syncthreads();
  const int other = cells[blockDim.x - 1 - threadIdx.x];
  __syncthreads();
  return other + __shfl_xor_sync(0xffffffff, value, 1);
}

__global__ void synchronise_in_calls(const int* input, int* output) {
  __shared__ int cells[64];
  assert(input[threadIdx.x] < 20);
  output[threadIdx.x] = exchange(cells, exchange(cells, fibonacci(input[threadIdx.x] % 5)));
}

SCENARIO_UNDER(racecheck, barriers_in_calls) { run_threads(synchronise_in_calls, 64); }

__global__ void write_coordinates(unsigned* output) {
  const unsigned block = blockIdx.x + gridDim.x * (blockIdx.y + gridDim.y * blockIdx.z);
  const unsigned thread = threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
  unsigned lane = 0;
  asm("mov.u32 %0, %%laneid;" : "=r"(lane));
  output[block * 42 + thread] = lane + 100 * (threadIdx.z + blockDim.z * blockIdx.y) + gridDim.z;
}

SCENARIO_UNDER(initcheck, coordinates) {
  const Buffer<unsigned> output(24 * 42);
  write_coordinates<<<dim3(2, 3, 4), dim3(7, 2, 3)>>>(output);
  print_digest("output", output.read());
}

__global__ void print_formats(int n, double x, const char* null) {
  printf("no arguments, 100%%\n");
  printf("%d %i %u %x %X %o %c|%5d|%-5d|%05d|%+d|% d|%#x\n", -n, n, -n, n, n, n, n, n, n, n, n, n,
         n);
  printf("%hd %hu %ld %lld %llu %llx\n", -n, -n, -(1L << 40), -(1LL << 62), ~0ULL, 1ULL << 63);
  printf("%f %.2f %10.3e %E %g %G %a|%-8.1f|\n", x, 1.5F, x, x, x * 1e10, x * 1e-10, x, x);
  printf("%f %f\n", x / (n - 77), -x / (n - 77));
  printf("%s|%8s|%-8s|%.2s|%s\n", "text", "right", "left", "cut", null);
  printf("%p %c%lld%c\n", reinterpret_cast<void*>(0x1234), '<', 5LL, '>');
  printf("it returns %d\n", printf("%d %d\n", 1, 2));
}

__global__ void print_in_turn() {
  for (unsigned turn = 0; turn < blockDim.x; turn += 13) {
    if (threadIdx.x == turn) printf("thread %u\n", threadIdx.x);
    __syncthreads();
  }
}

SCENARIO(printing) {
  print_formats<<<1, 1>>>(77, 3.14159, nullptr);
  print_in_turn<<<1, 40>>>();
  SHOW(cudaDeviceSynchronize());
}
