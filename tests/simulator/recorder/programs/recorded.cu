// Scenarios for the recorder. Tests find lines by the words after `//:`.
// clang-format off
#include <cuda_fp16.h>

#include <cassert>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <string>

// The host runs the same code for each thread, and prints what a line has left in a variable.
#ifdef __CUDA_ARCH__
#define SEEN(variable)
#else
#define SEEN(variable) print_bytes(__LINE__, #variable, &variable, sizeof variable)
#endif
#define BOTH __host__ __device__

int host_thread = 0;

void print_bytes(int line, const char* name, const void* bytes, std::size_t size) {
  std::printf("%d %d %s ", host_thread, line, name);
  for (std::size_t n = 0; n < size; ++n)
    std::printf("%02x", static_cast<const std::uint8_t*>(bytes)[n]);
  std::printf("\n");
}

struct Span {
  int first;
  int last;
  BOTH int size() const { return last - first; }
};
struct Tagged : Span {
  unsigned low : 3;
  int high : 29;
};
struct Node {
  Node* next;
  float weights[2][3];
};
enum class Mode { plain, doubled = 5 };

BOTH __forceinline__ int twice(int x) {  //: twice
  int y = x * 2; SEEN(y);   //: twice body
  return y;  //: twice return
}

BOTH int factorial(int n) {  //: factorial
  if (n <= 1)                //: factorial test
    return 1;                //: factorial base
  int below = factorial(n - 1); SEEN(below);       //: factorial call
  return n * below;  //: factorial return
}

BOTH void widen(Span& target, int by) {
  target.last += by;  //: widen
}

template <typename T>
BOTH T scaled(T value, Mode mode) {
  T result = mode == Mode::doubled ? value + value : value; SEEN(result);
  return result;
}

BOTH double compute(int thread) {
  int copy = thread; SEEN(copy);
  std::int64_t wide = -3'000'000'000LL * thread; SEEN(wide);
  signed char small = 120 + thread; SEEN(small);
  float sum = 0; SEEN(sum);
  for (int round = 0; round < thread % 4; ++round) {
    int doubled = twice(round + thread); SEEN(doubled);
    sum += doubled; SEEN(sum);
  }
  if (thread % 3 == 0) {
    copy = 7; SEEN(copy);
  } else if (thread % 3 == 1) {
    copy = small; SEEN(copy);
  }
  int other = thread + 1; SEEN(other);
  for (int round = 0; round < 3; ++round) {
    int kept = copy; SEEN(kept);
    copy = other; SEEN(copy);
    other = kept; SEEN(other);
  }
  const bool is_odd = thread % 2 == 1; SEEN(is_odd);
  bool is_chosen = false; SEEN(is_chosen);
  is_chosen = thread > 3 && !is_odd; SEEN(is_chosen);
  if (thread > 20) {
    is_chosen |= other > 30; SEEN(is_chosen);
  }
  unsigned same_bits = other; SEEN(same_bits);
  Span span{thread, twice(thread)}; SEEN(span);
  widen(span, 5);  //: call widen
  int length = span.size(); SEEN(length);
  short squares[4] = {1, 2, 3, 4}; SEEN(squares);
  squares[thread % 4] = thread * thread; SEEN(squares);
  __half narrow = __float2half(0.25f * thread); SEEN(narrow);
  int product = factorial(thread % 5); SEEN(product);
  double real = scaled(0.5 * thread, Mode::doubled) + scaled(thread, Mode::plain); SEEN(real);
  return real + product + __half2float(narrow) + squares[1] + length + sum + wide + same_bits + is_chosen;
}

__global__ void values(double* out) { out[threadIdx.x] = compute(threadIdx.x); }

template <typename T>
__global__ void typed(const T* __restrict__ in, Tagged tagged, Node node, Mode mode) {
  const int limit = 4;
  std::int64_t total = in[0] + tagged.high + node.weights[1][2] + limit + static_cast<int>(mode);
  if (total == 99) printf("never\n");
}

__global__ void steps(int* out, int rounds) {  //: steps
  int sum = 0;                                 //: start
  for (int i = 0; i < rounds; ++i) {           //: loop
    if (i == 1) {                              //: second round
      continue;                                //: continue
    }
    sum += twice(i);  //: add
  }
  for (int i = 0; i < 2; ++i) sum += min(i, 5);  //: one line
  if (threadIdx.x == 1) {                        //: test
    sum = factorial(2);                          //: then
  } else {
    sum = 0;  //: else
  }
  out[threadIdx.x] = sum;  //: store
}  //: end

__constant__ int factor = 3;

__global__ void produce(int* data) {
  data[blockIdx.x * blockDim.x + threadIdx.x] = 100 * blockIdx.x + threadIdx.x;  //: produce
}

__global__ void reverse(const int* in, int* out) {
  __shared__ int tile[64];
  extern __shared__ float spare[];
  tile[threadIdx.x] = in[64 * blockIdx.x + threadIdx.x];  //: fill tile
  spare[0] = threadIdx.x;                                 //: racing write
  __syncthreads();                                        //: barrier
  int mirrored = tile[63 - threadIdx.x] * factor;
  int next = __shfl_down_sync(~0U, mirrored, 1);  //: shuffle
  atomicAdd(out, next);                           //: atomic
}

__global__ void overrun(int* data, int* count) {
  const int index = blockIdx.x * 64 + threadIdx.x;
  atomicAdd(index % 64 < 40 || blockIdx.x < 2 ? count : data + 1000 + index, 1);  //: overrun
  if (blockIdx.x < 2) return;
  __syncthreads();
  assert(threadIdx.x != 3);  //: assert
  data[threadIdx.x] = *count;                  //: healthy
}

__global__ void unwritten(const int* in, int* out) {
  __shared__ int partial[32];
  if (threadIdx.x != 9) partial[threadIdx.x] = 1;
  __syncthreads();
  int value = partial[31 - threadIdx.x];  //: unwritten shared
  out[threadIdx.x] = value;
}

__global__ void split() {
  if (threadIdx.x < 32) {
    __syncthreads();  //: first barrier
  } else {
    __syncthreads();
  }
}

__global__ void masked(int* out) { out[threadIdx.x] = __shfl_sync(0xff, threadIdx.x, 0); }

__global__ void copy_unwritten(const int* in, int* out) { out[threadIdx.x] = in[threadIdx.x] + 1; }

__global__ void hang(volatile int* flag) {
  while (threadIdx.x == 0 && *flag == 0) {}  //: spin
  __syncthreads();  //: held up
}

__global__ void long_loop(std::int64_t* out, std::int64_t rounds) {
  const std::int64_t seed = threadIdx.x + 11;
  std::int64_t pair[2] = {seed, 5};
  for (std::int64_t round = 0; round != rounds; ++round) {
    out[threadIdx.x] = pair[0] + round;  //: long body
  }
}

__global__ void huge(int* out) {
  int number = blockIdx.x;  //: huge
  if (number < 0) *out = number;
}

int main(int, char** words) {
  const std::string scenario = words[1];
  int* data = nullptr;
  int* result = nullptr;
  cudaMalloc(&data, 1024);
  cudaMalloc(&result, 1024);
  cudaMemset(result, 0, 512);  //: memset
  if (scenario == "values") {
    values<<<1, 40>>>(reinterpret_cast<double*>(data));
    for (; host_thread < 40; ++host_thread) compute(host_thread);
  }
  if (scenario == "typed") typed<<<1, 1>>>(result, Tagged{{1, 2}, 5, -6}, Node{}, Mode::doubled);
  if (scenario == "steps") steps<<<1, 2>>>(data, 3);
  if (scenario == "memory") {
    produce<<<4, 32>>>(data);  //: launch produce
    reverse<<<2, 64, 16>>>(data, result);
    produce<<<1, 32>>>(data);
  }
  if (scenario == "overrun") overrun<<<4, 64>>>(data, result);
  if (scenario == "unwritten") unwritten<<<1, 32>>>(data, result);
  if (scenario == "split") split<<<1, 96>>>();
  if (scenario == "masked") masked<<<1, 32>>>(data);
  if (scenario == "copy") copy_unwritten<<<1, 256>>>(data, result);
  if (scenario == "hang") hang<<<1, 64>>>(result);
  if (scenario == "long") long_loop<<<1, 32>>>(reinterpret_cast<std::int64_t*>(data), 85'000);
  if (scenario == "endless") long_loop<<<1, 32>>>(reinterpret_cast<std::int64_t*>(data), -1);
  if (scenario == "huge") huge<<<2'000'000'000, 256>>>(data);
  cudaDeviceSynchronize();
  cudaFree(data);
  cudaFree(result);
  std::printf("the end\n");
}
