// Values that nothing defined, and how shared variables are packed. Each fault has a correct
// scenario that looks like it. A comment `scenario: kind` marks the line of the first finding.
#include "scenario.cuh"

using Kernel = void (*)(int*, int);

/// `n` is not known to the compiler. A fault's output would be garbage, so it prints none.
static std::vector<int> run_kernel(Kernel kernel, int threads, int n) {
  const Buffer<int> output(512);
  kernel<<<2, threads>>>(output, n);
  cudaDeviceSynchronize();
  return output.read();
}

static void show(Kernel kernel, int threads, int n) {
  print_digest("output", run_kernel(kernel, threads, n));
}

__device__ int& own(int* output) { return output[blockIdx.x * blockDim.x + threadIdx.x]; }

__global__ void sum_partials(int* output, int n) {
  __shared__ int partial[4];
  if (threadIdx.x < n) partial[threadIdx.x] = threadIdx.x + 1;
  __syncthreads();
  own(output) = partial[0] + partial[1] + partial[2] + partial[3];  // unwritten_sum: uninitialized, simulator only
}

FAULT(initcheck, unwritten_sum) { run_kernel(sum_partials, 32, 3); }
SCENARIO(written_sum) { show(sum_partials, 32, 4); }

__global__ void copy_tile(int* output, int n) {
  __shared__ int tile[64];
  if (threadIdx.x < n) tile[threadIdx.x] = threadIdx.x;
  __syncthreads();
  own(output) = tile[63 - threadIdx.x];  // unwritten_copy: uninitialized, simulator only
}

FAULT(initcheck, unwritten_copy) { run_kernel(copy_tile, 64, 63); }

__global__ void count_in_bins(int* output, int n) {
  __shared__ int bins[8];
  if (threadIdx.x < n) bins[threadIdx.x] = 0;
  __syncthreads();
  atomicAdd(&bins[threadIdx.x % 8], 1);  // unwritten_bins: uninitialized, simulator only
  __syncthreads();
  own(output) = bins[threadIdx.x % 8];
}

FAULT(initcheck, unwritten_bins) { run_kernel(count_in_bins, 64, 4); }
SCENARIO(zeroed_bins) { show(count_in_bins, 64, 8); }

__device__ __noinline__ int doubled(int value) { return 2 * value; }

__global__ void pick_local(int* output, int n) {
  int list[16];
  for (int i = 0; i < n; ++i) list[i] = i * threadIdx.x;
  const int picked = list[threadIdx.x % 16];  // unwritten_local: uninitialized, simulator only
  if (doubled(picked) > 20) atomicAdd(&own(output), 1);
}

FAULT(initcheck, unwritten_local) { run_kernel(pick_local, 32, 15); }
SCENARIO(written_local) { show(pick_local, 32, 16); }

// The upper lanes add up garbage, which never reaches lane 0.
__global__ void fold_in_shared(int* output, int) {
  __shared__ int cells[48];
  cells[threadIdx.x] = threadIdx.x;
  for (int step = 16; step > 0; step /= 2) {
    __syncwarp();
    const int sum = cells[threadIdx.x] + doubled(cells[threadIdx.x + step]);
    __syncwarp();
    cells[threadIdx.x] = sum;
  }
  if (threadIdx.x == 0) own(output) = cells[0];
}

__global__ void drop_by_select(int* output, int n) {
  __shared__ volatile int cells[32];
  if (threadIdx.x < n) cells[threadIdx.x] = threadIdx.x;
  __syncthreads();
  const int value = cells[31 - threadIdx.x];
  const bool is_valid = 31 - threadIdx.x < n;
  own(output) = (is_valid ? value : 0) + (value & -int{is_valid}) + value * is_valid +
                __popc(__ballot_sync(~0u, is_valid & (value > 3)));
}

SCENARIO(garbage_is_dropped) {
  show(fold_in_shared, 32, 0);
  show(drop_by_select, 32, 20);
}

struct Padded {
  char tag;
  double weight;
  unsigned low : 3, high : 6;
};

__global__ void copy_padded(int* output, Padded* records, int n) {
  __shared__ Padded staged[32];
  Padded list[4];
  for (int i = 0; i < n; ++i) {
    list[i].tag = threadIdx.x;
    list[i].weight = i;
    list[i].low = i;
    list[i].high = threadIdx.x;
  }
  staged[threadIdx.x] = list[threadIdx.x % n];
  __syncthreads();
  const Padded record = records[threadIdx.x] = staged[31 - threadIdx.x];
  output[threadIdx.x] = record.tag + record.weight + (record.low == 1 ? record.high : 0);
}

SCENARIO(padding_is_copied) {
  const Buffer<int> output(32);
  const Buffer<Padded> records(32);
  copy_padded<<<1, 32>>>(output, records, 4);
  print("output", output.read());
}

template <bool checks_source>
__global__ void sum_lanes(int* output, int n) {
  int sum = 1;
  const unsigned mask = __ballot_sync(~0u, threadIdx.x < n);
  if (threadIdx.x >= n) return;
  for (int step = 16; step > 0; step /= 2) {
    const int other = __shfl_down_sync(mask, sum, step);  // shuffle_outside_mask: barrier, simulator only
    if (!checks_source || threadIdx.x + step < n) sum += other;
  }
  if (threadIdx.x == 0) own(output) = sum;
}

FAULT(synccheck, shuffle_outside_mask) { run_kernel(sum_lanes<false>, 32, 20); }
SCENARIO(shuffle_is_dropped) { show(sum_lanes<true>, 32, 20); }

__global__ void take_from_next(int* output, int n) {
  if (threadIdx.x >= n) return;
  own(output) = __shfl_xor_sync(~0u, threadIdx.x, 1);  // shuffle_from_exited: barrier, simulator only
}

FAULT(synccheck, shuffle_from_exited) { run_kernel(take_from_next, 32, 21); }
SCENARIO(shuffle_among_the_rest) { show(take_from_next, 32, 20); }

template <int count>
__global__ void read_as_vectors(int* output, int) {
  __shared__ int first[count];
  __shared__ int second[count];
  first[threadIdx.x] = 1;
  second[threadIdx.x] = 2;
  __syncthreads();
  const int4 a = reinterpret_cast<int4*>(first)[threadIdx.x % 8];
  const int4 b = reinterpret_cast<int4*>(second)[threadIdx.x % 8];  // packed_askew: misaligned
  own(output) = a.x + a.y + a.z + a.w + b.x + b.y + b.z + b.w;
}

FAULT(memcheck, packed_askew) { run_kernel(read_as_vectors<33>, 32, 0); }
SCENARIO(packed_evenly) { show(read_as_vectors<36>, 32, 0); }

template <typename... Arrays>
__device__ __forceinline__ void note_addresses(int* output, Arrays&... arrays) {
  for (void* array : {static_cast<void*>(arrays)...}) {
    volatile char* bytes = static_cast<char*>(array);
    bytes[threadIdx.x] = 0;
    *output++ = __cvta_generic_to_shared(array) % 16 + bytes[threadIdx.x];
  }
}

__global__ void pack_mixed(int* output, int) {
  __shared__ char a[3];
  __shared__ float b[5];
  __shared__ double c[3];
  __shared__ short d[7];
  __shared__ __align__(16) float e[3];
  __shared__ float f[2];
  extern __shared__ float dynamic[];
  note_addresses(output, f, e, d, c, b, a, dynamic);
}

__global__ void pack_equals(int* output, int) {
  __shared__ char a[3], b[3], c[3], d[3], e[3], f[3], g[3];
  note_addresses(output, c, a, b, g, d, f, e);
}

__shared__ char of_file[5], also_of_file[2];

__device__ __noinline__ void pack_in_callee(int* output) {
  __shared__ char of_callee[3];
  note_addresses(output, of_callee);
}

template <int count>
__global__ void pack_with_others(int* output, int) {
  __shared__ char of_kernel[count];
  pack_in_callee(output);
  note_addresses(output + 1, also_of_file, of_file, of_kernel);
}

SCENARIO(packing) {
  std::vector<Kernel> kernels{pack_mixed, pack_equals};
#ifndef __CUDACC_DEBUG__  // The simulator does not know where -G puts those of several kernels.
  kernels.insert(kernels.end(), {pack_with_others<1>, pack_with_others<6>, pack_with_others<1>});
#endif
  for (const Kernel kernel : kernels) {
    const Buffer<int> offsets(7);
    kernel<<<1, 1, 4>>>(offsets, 0);
    print("offsets", offsets.read());
  }
}
