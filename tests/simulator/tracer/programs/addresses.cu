// Kernels that each reach a bad address in a different way. The argument names the one to run.
// The tests find lines by their comments.
#include <cstdint>
#include <cstring>

__global__ void product_wraps(int* data, int pitch, int first_row) {
  const int row = first_row + threadIdx.x;
  const int offset = row * pitch;  // product_wraps
  data[offset] = 1;
}

__global__ void constant_product_wraps(int* data, int plane) {
  data[plane * 67108607] = 1;  // constant_product_wraps
}

__global__ void unsigned_product_wraps(int* data, unsigned rows, unsigned pitch) {
  const unsigned offset = rows * pitch;  // unsigned_product_wraps
  data[offset] = 1;
}

__global__ void sum_wraps_in_long_loop(int* data, const int* sizes, int count) {
  int total = 0;
#pragma unroll 1
  for (int i = 0; i < count; ++i) {
    total += sizes[i & 1023];  // sum_wraps_in_long_loop
  }
  data[total] = 1;
}

__global__ void wrap_before_division(int* data, int column, int width, int scale) {
  const int start = column * width / scale;  // wrap_before_division
  data[start] = 1;
}

__device__ __noinline__ int offset_of(int row, int pitch) {
  return row * pitch;  // wrap_through_local_memory
}

__global__ void wrap_through_local_memory(int* data, int row, int pitch, int pick) {
  int offsets[8];
  for (int i = 0; i < 8; ++i) offsets[i] = offset_of(row + i, pitch);
  data[offsets[pick]] = 1;
}

__global__ void parameter_narrows(int* data, std::int64_t position) {
  const int index = position;  // parameter_narrows
  data[index] = 1;             // uses the narrowed index
}

__device__ __noinline__ void store_at(int* data, int index) { data[index] = 1; }

__global__ void argument_narrows(int* data, std::int64_t first, std::int64_t step) {
  const std::int64_t position = first + step * blockDim.x;
  store_at(data, position);  // argument_narrows
}

__global__ void float_saturates(int* data, float x, float scale) {
  const int bin = x / scale;  // float_saturates
  data[bin] = 1;
}

__global__ void off_by_one(int* data, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i <= count) data[i] = 1;
}

__global__ void before_the_start(int* data) { data[threadIdx.x - 1] = 1; }

__global__ void negative_offset(int* data, int back) { data[threadIdx.x + back + 1030] = 1; }

__global__ void hash_with_wide_mask(int* data, unsigned key) {
  unsigned hash = key * 2654435761u;
  hash ^= hash >> 15;
  data[(hash & 0xffff) | 0x400] = 1;
}

__global__ void hash_with_short_shift(int* data, unsigned key, unsigned factor) {
  data[key * factor >> 8] = 1;
}

__global__ void hash_with_large_modulus(int* data, unsigned key, int rounds) {
  unsigned hash = 7;
  for (int i = 0; i < rounds; ++i) hash = hash * 31 + key;
  data[hash % 100003] = 1;
}

__global__ void division_by_constant(int* data, int flat) {
  const int row = flat / 7;
  const int column = flat % 7;
  data[row * 8 + column] = 1;
}

__global__ void unrelated_wrap(int* data, int large, int index) { data[index] = large * large; }

__global__ void packed_pair(int* data, std::uint64_t pair) {
  const int low = static_cast<int>(pair);
  const int high = static_cast<int>(pair >> 32);
  data[high * 32 + low] = 1;
}

__global__ void loaded_index(int* data, const int* positions) {
  const int position = positions[threadIdx.x];
  data[position] = 1;
}

__global__ void long_walk(int* data, int steps) {
  for (int i = 0; i < steps; ++i) data[i / 64] += i;
}

__global__ void shared_overrun(int* data, int shift) {
  __shared__ int tile[32];
  tile[threadIdx.x + shift] = 1;
  __syncthreads();
  data[threadIdx.x] = tile[threadIdx.x];
}

__global__ void local_overrun(int* data, int index) {
  int table[16];
  for (int i = 0; i < 16; ++i) table[i] = data[i];
  data[0] = table[index];
}

__global__ void misaligned_address(int* data, int skip) {
  *reinterpret_cast<double*>(data + skip) = 1;
}

__device__ __noinline__ void keep_address(int* volatile* kept, int value) {
  volatile int local = value;
  *kept = const_cast<int*>(&local);
}  // dangling

__global__ void dangling(int* data) {
  int* volatile kept = nullptr;
  keep_address(&kept, data[1]);
  data[0] = *kept;
}

int main(int, char** argv) {
  const auto is = [&](const char* name) { return std::strcmp(argv[1], name) == 0; };
  static int values[1024];
  for (int& value : values) value = 5'000'000;
  int* data = nullptr;
  int* positions = nullptr;
  cudaMalloc(&data, sizeof values);
  cudaMalloc(&positions, sizeof values);  // allocates positions
  cudaMemset(data, 0, sizeof values);
  cudaMemcpy(positions, values, sizeof values, cudaMemcpyHostToDevice);

#define RUN(kernel, threads, ...) \
  if (is(#kernel)) kernel<<<1, threads>>>(__VA_ARGS__)
  RUN(product_wraps, 32, data, 67108607, 35);
  RUN(constant_product_wraps, 1, data, 35);
  RUN(unsigned_product_wraps, 1, data, 70000, 70000);
  RUN(sum_wraps_in_long_loop, 1, data, positions, 20000);
  RUN(wrap_before_division, 1, data, 50000, 50000, 5000000 / 2 + 1);
  RUN(wrap_through_local_memory, 1, data, 30, 67108607, 5);
  RUN(parameter_narrows, 1, data, 3'000'000'000);
  RUN(argument_narrows, 2, data, 1'000'000'000, 1'000'000'000);
  RUN(float_saturates, 1, data, 3.0f, 1e-12f);
  RUN(before_the_start, 32, data);
  RUN(negative_offset, 32, data, -5);
  RUN(hash_with_wide_mask, 1, data, 12345);
  RUN(hash_with_short_shift, 1, data, 12345, 2654435761u);
  RUN(hash_with_large_modulus, 1, data, 12345, 9);
  RUN(division_by_constant, 1, data, 900);
  RUN(unrelated_wrap, 1, data, 100000, 1024);
  RUN(packed_pair, 1, data, (32ULL << 32) + 3);
  RUN(loaded_index, 32, data, positions);
  RUN(long_walk, 1, data, 100000);
  RUN(shared_overrun, 32, data, 1);
  RUN(local_overrun, 1, data, 16);
  RUN(misaligned_address, 1, data, 1);
  RUN(dangling, 1, data);
  if (is("off_by_one")) off_by_one<<<5, 256>>>(data, 1024);
  if (is("null_pointer")) off_by_one<<<1, 32>>>(nullptr, 8);
  if (is("freed")) {
    cudaFree(data);  // freed
    off_by_one<<<1, 32>>>(data, 8);
  }
  cudaDeviceSynchronize();
}
