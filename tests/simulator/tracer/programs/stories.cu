// Values that go wrong in one place, and are noticed in another. The argument names the one to run.
// The tests find lines by their comments.
#include <cassert>
#include <cmath>
#include <cstdint>
#include <cstring>

__global__ void through_shared(int* data, int pitch) {
  __shared__ int starts[64];
  starts[threadIdx.x] = threadIdx.x * pitch;  // another thread wraps
  __syncthreads();
  const int start = starts[63 - threadIdx.x];
  data[start] = 1;
}

__global__ void through_shuffle(int* data, std::int64_t step) {
  const int own = threadIdx.x * step;  // another lane narrows
  const int last = __shfl_sync(~0U, own, 31);
  data[last] = 1;
}

__global__ void fill_table(int* table, int pitch) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  table[row] = row * pitch;  // an earlier kernel wraps
}

__global__ void use_table(int* data, const int* table, int row) { data[table[row]] = 1; }

__global__ void idle_warp(int* data, int count) {
  __shared__ int partial[2];
  if (threadIdx.x < count) {  // keeps the second warp out
    if (threadIdx.x % 32 == 0) partial[threadIdx.x / 32] = data[threadIdx.x];
  }
  __syncthreads();
  if (threadIdx.x == 0) data[0] = partial[0] + partial[1];
}

__global__ void count_up(int* counters) { counters[threadIdx.x] += 1; }

__global__ void asserts(int* data, int capacity) {
  const int slot = threadIdx.x * 3;  // sets the slot
  assert(slot < capacity);
  data[slot] = 1;
}

__global__ void normalise(float* scores, float mask) {
  const float masked = threadIdx.x < 16 ? mask : 0.0F;
  const float top = fmaxf(masked, mask);
  scores[threadIdx.x] = expf(masked - top);  // makes a NaN
}

__global__ void apply_mask(float* scores, float mask) { scores[threadIdx.x] += mask; }

__global__ void logarithm(float* scores) {
  const float entropy = logf(scores[threadIdx.x]);  // makes an infinity
  scores[threadIdx.x] = 2 * entropy;
}

struct View {
  int* values;
  int count;
};

__global__ void use_view(View view) { view.values[threadIdx.x] = view.count; }

__global__ void average(int* data, int first, int last) {
  const int count = last - first;  // counts nothing
  int sum = 6;
  if (threadIdx.x < 4) {              // lets four threads in
    sum += threadIdx.x;               // adds
    data[threadIdx.x] = sum / count;  // divides
  }
}

__global__ void slabs(char* scratch, unsigned slab, unsigned teams) {
  scratch[std::size_t{teams - 1} * slab] = 1;
}

__global__ void set_cursor(int* cursor, int start) {
  *cursor = start + 1;  // starts the cursor late
}

__global__ void push(int* data, int* cursor) { data[atomicAdd(cursor, 1)] = 1; }

// Each is an instruction of its own.
__global__ void relay(int* data, int* table) {
  int uniform = 0;
  asm("ldu.global.u32 %0, [%1];" : "=r"(uniform) : "l"(table));
  table[1] = uniform;
  table[2] = *static_cast<volatile int*>(table + 1);
  data[__ldcs(table + 2)] = 1;
}

void ask_size(std::size_t& bytes, int items) { bytes = items * sizeof(int); }

struct Arena {
  int* take() {
    int* cells = nullptr;
    cudaMalloc(&cells, 64);
    cudaMemset(cells, 0, 64);
    return cells;
  }
};

int main(int, char** argv) {
  const auto is = [&](const char* name) { return std::strcmp(argv[1], name) == 0; };
  int* data = nullptr;
  int* table = nullptr;
  cudaMalloc(&data, 4096);
  cudaMalloc(&table, 4096);  // allocates the table
  cudaMemset(data, 0, 4096);
  float* const scores = reinterpret_cast<float*>(data);

  if (is("through_shared")) through_shared<<<1, 64>>>(data, 1 << 26);
  if (is("through_shuffle")) through_shuffle<<<1, 32>>>(data, 100'000'000);
  if (is("through_launch")) {
    fill_table<<<4, 64>>>(table, 1 << 24);
    use_table<<<1, 1>>>(data, table, 200);
  }
  if (is("idle_warp")) idle_warp<<<1, 64>>>(data, 20);
  if (is("short_memset")) {
    cudaMemset(table, 0, 32);  // clears too little
    count_up<<<1, 32>>>(table);
  }
  if (is("asserts")) asserts<<<1, 32>>>(data, 90);
  if (is("normalise")) normalise<<<1, 32>>>(scores, -INFINITY);
  if (is("apply_mask")) apply_mask<<<1, 32>>>(scores, -INFINITY);
  if (is("logarithm")) logarithm<<<1, 32>>>(scores);
  if (is("host_pointer")) {
    static int on_host[32];
    const View view{on_host, 32};
    use_view<<<1, 32>>>(view);  // hands it over
  }
  if (is("average")) average<<<1, 32>>>(data, 5, 7);
  if (is("average_of_none")) average<<<1, 32>>>(data, 5, 5);
  if (is("long_copy")) cudaMemcpy(table + 1000, data, 400, cudaMemcpyDeviceToDevice);
  if (is("slabs")) {
    const unsigned slab = 4 << 20;
    const unsigned teams = 1025;
    char* scratch = nullptr;
    cudaMalloc(&scratch, slab * teams);
    slabs<<<1, 1>>>(scratch, slab, teams);
  }
  if (is("swapped_copy")) cudaMemcpy(data, argv, 8, cudaMemcpyDeviceToHost);
  if (is("cursor")) {
    set_cursor<<<1, 1>>>(table, 960);
    push<<<1, 64>>>(data, table);
  }
  if (is("relay")) {
    set_cursor<<<1, 1>>>(table, 5000);
    relay<<<1, 1>>>(data, table);
  }
  if (is("untaken")) {
    int capacity = 90;
    if (argv[1][0] == 0) {
      capacity = 16;
    }
    asserts<<<1, 32>>>(data, capacity);
  }
  if (is("size_query")) {
    const int items = 32 - 1;  // counts too few
    std::size_t bytes = 0;
    ask_size(bytes, items);
    int* scratch = nullptr;
    cudaMalloc(&scratch, bytes);
    cudaMemset(scratch, 0, bytes);
    count_up<<<1, 32>>>(scratch);
  }
  if (is("allocator")) {
    Arena arena;
    int* const cells = arena.take();  // calls the allocator
    count_up<<<1, 32>>>(cells);
  }
  cudaDeviceSynchronize();
  cudaFree(data);
  cudaFree(table);
}
