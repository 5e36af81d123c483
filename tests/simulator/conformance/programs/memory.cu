// Loads, stores and atomics in every space.
#include "edges.cuh"

// Each thread has a cell, which starts as the first operand. The result is what the instruction
// leaves there, spoilt by any difference between what it returns and that operand.
#define ATOMIC_AT(cell, W, text) \
  { \
    Register_##W old = 0; \
    cell = Register_##W(in.a); \
    asm volatile(text ";" \
                 : "+" #W(old) \
                 : "l"(&cell), #W(Register_##W(in.b)), #W(Register_##W(in.c)) \
                 : "memory"); \
    record(table, row++, text " in " #cell, cell ^ (old ^ Register_##W(in.a))); \
  }
#define ATOMIC(W, operation) \
  ATOMIC_AT(global_cells[column()], W, "atom." operation " %0, [%1], %2") \
  ATOMIC_AT(shared_cells[threadIdx.x], W, "atom." operation " %0, [%1], %2")
#define SWAP_IF(W, type) ATOMIC_AT(global_cells[column()], W, "atom.cas" type " %0, [%1], %2, %3")

__device__ u64 global_cells[1024];
__shared__ u64 shared_cells[32];

#define INTEGER_ATOMICS(W, bits) \
  ATOMIC(W, "add.u" bits) ATOMIC(W, "min.s" bits) ATOMIC(W, "min.u" bits) ATOMIC(W, "max.s" bits) \
  ATOMIC(W, "max.u" bits) ATOMIC(W, "and.b" bits) ATOMIC(W, "or.b" bits) ATOMIC(W, "xor.b" bits) \
  ATOMIC(W, "exch.b" bits) SWAP_IF(W, ".b" bits) \
  ATOMIC_AT(global_cells[column()], W, "red.relaxed.gpu.add.u" bits " [%1], %2")

TABLE(atomics32, integer_pairs(32)) {
  INTEGER_ATOMICS(r, "32");
  ATOMIC(r, "inc.u32");
  ATOMIC(r, "dec.u32");
  ATOMIC(r, "acq_rel.sys.add.s32");
}

TABLE(atomics64, integer_pairs(64)) { INTEGER_ATOMICS(l, "64"); }

TABLE(atomics_f16, float_pairs(5, 10)) {
  ATOMIC(h, "add.noftz.f16");
  ATOMIC(r, "add.noftz.f16x2");
  SWAP_IF(h, ".b16");
}

TABLE(atomics_f32, float_pairs(8, 23)) { ATOMIC(r, "add.f32"); }

TABLE(atomics_f64, float_pairs(11, 52)) { ATOMIC(l, "add.f64"); }

#define THROUGH(space, store, load) \
  "." space " .align 16 .b8 m[16]; st." space ".v2.b64 [m], {%1, %2}; " store "; " load

TABLE(narrow_accesses, integer_pairs(64)) {
  PTX(l, l, THROUGH("local", "st.local.u8 [m+1], %5", "ld.local.u64 %0, [m]"));
  PTX(l, l, THROUGH("local", "st.local.u16 [m+6], %3", "ld.local.s32 %0, [m+4]"));
  PTX(l, l, THROUGH("local", "st.local.u32 [m+8], %3", "ld.local.s8 %0, [m+8]"));
  PTX(r, l, THROUGH("local", "st.local.v2.u8 [m], {%4, %5}", "ld.local.s16 %0, [m]"));
  PTX(r, l, THROUGH("local", "st.local.u8 [m], %4", "ld.local.v4.u8 {t, _, _, %0}, [m+4]"));
  PTX(h, l, THROUGH("local", "st.local.u8 [m], %4", "ld.local.s8 %0, [m+15]"));
}

__global__ void contend(unsigned* totals) {
  __shared__ unsigned bins[8];
  if (threadIdx.x < 8) bins[threadIdx.x] = 0;
  __syncthreads();
  const unsigned id = column();
  atomicAdd(&bins[id * id % 8], id);
  atomicMax(&totals[8], id * 7919 % 1000);
  atomicInc(&totals[9], 100);
  for (unsigned seen = 0, found; (found = atomicCAS(&totals[10], seen, seen + id)) != seen;) {
    seen = found;
  }
  __syncthreads();
  if (threadIdx.x < 8) atomicAdd(&totals[threadIdx.x], bins[threadIdx.x]);
}

SCENARIO_UNDER(racecheck, contended_atomics) {
  const Buffer<unsigned> totals(11);
  contend<<<5, 100>>>(totals);
  print("totals", totals.read());
}

__global__ void add_under_lock(int* lock, int* total) {
  while (atomicCAS(lock, 0, 1) != 0) {
  }
  __threadfence();
  *total += column();
  __threadfence();
  atomicExch(lock, 0);
}

SCENARIO(spin_lock) {
  const Buffer<int> state(2);
  add_under_lock<<<3, 40>>>(state, state + 1);
  print("state", state.read());
}

__global__ void last_block_sums(int* partials, unsigned* done, int* total) {
  if (threadIdx.x != 0) return;
  partials[blockIdx.x] = blockIdx.x * blockIdx.x;
  __threadfence();
  if (atomicInc(done, gridDim.x) != gridDim.x - 1) return;
  __threadfence();
  for (unsigned i = 0; i < gridDim.x; ++i) *total += partials[i];
}

SCENARIO(last_block_reduces) {
  const Buffer<int> partials(100), total(1);
  const Buffer<unsigned> done(1);
  last_block_sums<<<100, 32>>>(partials, done, total);
  print("total", total.read());
}

struct Mixed {
  char small;
  double wide;
  short list[3];
};

__constant__ int primes[6] = {2, 3, 5, 7, 11, 13};
__device__ Mixed mixed = {-3, 2.5, {10, 20, 30}};
__device__ const int* third_prime = &primes[2];
__device__ const char* words[] = {"zero", "one"};

__device__ __noinline__ int space_of(const void* pointer) {
  return __isGlobal(pointer) + 2 * __isShared(pointer) + 4 * __isLocal(pointer) +
         8 * __isConstant(pointer);
}

__device__ __noinline__ int read_anywhere(const int* pointer) { return *pointer; }

__global__ void visit_spaces(const int4* __restrict__ input, Mixed argument, int* output) {
  extern __shared__ int4 staged[];
  __shared__ short fixed[5];
  const int lane = threadIdx.x;
  staged[lane] = __ldg(&input[lane]);
  fixed[lane] = argument.list[lane % 3];
  int scratch[8];
  for (int i = 0; i < 8; ++i) scratch[i] = i * lane - __ldcg(&input[i % 5].y);
  __syncthreads();
  const int* choices[] = {&input[lane].w, &staged[4 - lane].z, &scratch[lane], &primes[lane],
                          third_prime};
  output += lane * 4;
  output[0] = read_anywhere(choices[lane]);
  output[1] = space_of(choices[lane]);
  __stcs(&output[2], fixed[4 - lane] + argument.small + static_cast<int>(argument.wide));
  output[3] = mixed.small * mixed.list[lane % 3] + words[lane % 2][2];
}

SCENARIO_UNDER(initcheck, spaces) {
  const Buffer<int> input(random_values<int>(20, 1000)), output(20);
  visit_spaces<<<1, 5, 5 * sizeof(int4)>>>(reinterpret_cast<int4*>(input.get()),
                                           {7, 100.5, {-1, -2, -3}}, output);
  print("output", output.read());
}

__global__ void churn_heap(int* sums) {
  const int count = threadIdx.x + 1;
  int* values = new int[count];
  memset(values, 1, count * sizeof(int));
  for (int i = 0; i < count; ++i) sums[threadIdx.x] += values[i] % 1000;
  delete[] values;
  if (threadIdx.x == 0) sums[0] = malloc(size_t{1} << 30) == nullptr;
}

SCENARIO_UNDER(initcheck, device_heap) {
  const Buffer<int> sums(6);
  churn_heap<<<1, 6>>>(sums);
  print("sums", sums.read());
}
