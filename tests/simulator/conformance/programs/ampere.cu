// What sm_80 adds to arithmetic, to warps and to ordinary accesses.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>

#include "edges.cuh"

namespace cg = cooperative_groups;

#define EXTREMES(W, rest) BINARY(W, "min" rest) BINARY(W, "max" rest)
#define SHORT_FLOATS(W, type) \
  EXTREMES(W, type) EXTREMES(W, ".NaN" type) TERNARY(W, "fma.rn.relu" type)
#define FLUSHED(W, type) \
  EXTREMES(W, ".ftz" type) EXTREMES(W, ".ftz.NaN" type) TERNARY(W, "fma.rn.ftz.relu" type)
#define BFLOATS(W, type) \
  SHORT_FLOATS(W, type) TERNARY(W, "fma.rn" type) UNARY(W, "neg" type) UNARY(W, "abs" type)

static std::vector<Triple> in_pairs(std::vector<Triple> triples) {
  for (Triple& t : triples) t = {t.a | t.b << 16, t.b | t.c << 16, t.c | t.a << 16};
  return triples;
}

// 1.5 * 1.0078125 is a tie, which the smallest addend decides.
static std::vector<Triple> bfloat_triples() {
  std::vector<Triple> triples = float_pairs(8, 7);
  for (const u64 addend : {0x0000, 0x0080, 0x8080}) {
    triples.push_back({0x3fc0, 0x3f81, addend});
    triples.push_back({0x3fc0, 0x3f83, addend});
  }
  return triples;
}

TABLE(f32, float_pairs(8, 23)) { EXTREMES(r, ".NaN.f32") EXTREMES(r, ".ftz.NaN.f32") }
TABLE(f16, float_pairs(5, 10)) { SHORT_FLOATS(h, ".f16") FLUSHED(h, ".f16") }
TABLE(f16x2, in_pairs(float_pairs(5, 10))) { SHORT_FLOATS(r, ".f16x2") FLUSHED(r, ".f16x2") }
TABLE(bf16, bfloat_triples()) { BFLOATS(h, ".bf16") PTX(r, h, "cvt.f32.bf16 %0, %1") }
TABLE(bf16x2, in_pairs(bfloat_triples())) { BFLOATS(r, ".bf16x2") }

static std::vector<Triple> shortened_floats() {
  std::vector<Triple> triples = conversion_edges<float>();
  for (const u64 bits : {0x3f808000U, 0x3f818000U, 0x3f801000U, 0x3f800fffU, 0xbf803000U,
                         0x7f7f8000U, 0x7f7ff000U, 0x00008000U, 0x00001000U, 0x7fffffffU})
    triples.push_back({bits, bits ^ 0x80000000, 0});
  return triples;
}

#define SHORTEN(modifiers, type) \
  PTX(h, r, "cvt" modifiers type ".f32 %0, %1") PTX(r, r, "cvt" modifiers type "x2.f32 %0, %1, %2")
#define EACH_SHORTENING(type) \
  SHORTEN(".rn", type) SHORTEN(".rz", type) SHORTEN(".rn.relu", type) SHORTEN(".rz.relu", type) \
  SHORTEN(".rn.satfinite", type) SHORTEN(".rz.relu.satfinite", type)

TABLE(from_f32, shortened_floats()) {
  EACH_SHORTENING(".f16");
  EACH_SHORTENING(".bf16");
  UNARY(r, "cvt.rna.tf32.f32");
  UNARY(r, "cvt.rna.satfinite.tf32.f32");
}

#define PACK(type) TERNARY(r, "cvt.pack.sat" type ".s32.b32")

TABLE(packing, integer_pairs(32)) {
  PACK(".u2") PACK(".s2") PACK(".u4") PACK(".s4") PACK(".s8") BINARY(r, "cvt.pack.sat.u16.s32")
}

#define CALL(expression) record(table, row++, #expression, bits_in(expression));

template <typename T>
__device__ u64 bits_in(T value) {
  u64 bits = 0;
  memcpy(&bits, &value, sizeof value);
  return bits;
}

// The headers take other paths from sm_80 on.
TABLE(headers, bfloat_triples()) {
  const __nv_bfloat16 a = __ushort_as_bfloat16(in.a), b = __ushort_as_bfloat16(in.b);
  const __nv_bfloat162 pair(a, b), other(b, __ushort_as_bfloat16(in.c));
  const __half2 halves(__ushort_as_half(in.a), __ushort_as_half(in.b));
  const float x = __bfloat162float(a), y = __bfloat162float(b);
  CALL(a + b) CALL(a - b) CALL(a * b) CALL(a < b) CALL(a != b) CALL(__hadd_sat(a, b))
  CALL(pair * other) CALL(__hfma2_relu(pair, other, pair)) CALL(__hmax2_nan(pair, other))
  CALL(__hneg2(pair)) CALL(__hgt2_mask(pair, other)) CALL(__bfloat162int_rn(a)) CALL(hfloor(a))
  CALL(__float2bfloat16_ru(x * 1.001f)) CALL(__int2bfloat16_rn(in.a * in.b))
  CALL(__double2bfloat16(x * 1.001)) CALL(__floats2bfloat162_rn(x, y)) CALL(__floats2half2_rn(x, y))
  CALL(__hmin2(halves, __lowhigh2highlow(halves))) CALL(__nv_fp8_e4m3(a)) CALL(__nv_fp8x2_e5m2(halves))
}

#define REDUX(rest) \
  PTX(r, r, "redux.sync" rest " %0, %1, 0xffffffff") \
  PTX(r, r, "mov.u32 t, %%laneid; and.b32 t, t, 3; shl.b32 t, 0x11111111, t; redux.sync" rest " %0, %2, t")

TABLE(reductions, integer_pairs(32)) {
  REDUX(".add.s32") REDUX(".add.u32") REDUX(".min.s32") REDUX(".min.u32") REDUX(".max.s32")
  REDUX(".max.u32") REDUX(".and.b32") REDUX(".or.b32") REDUX(".xor.b32")
}

__global__ void reduce_among_the_rest(int* sums) {
  if (threadIdx.x % 5 == 0) return;
  sums[threadIdx.x] = __reduce_add_sync(~0U, int(threadIdx.x));
}

SCENARIO(reduction_after_an_exit) {
  const Buffer<int> sums(48);
  reduce_among_the_rest<<<1, 48>>>(sums);
  print("sums", sums.read());
}

__global__ void reduce_in_tiles(int* sums) {
  const cg::thread_block block = cg::this_thread_block();
  const int own = blockIdx.x * blockDim.x + threadIdx.x;
  const auto wide = cg::tiled_partition<64>(block);
  sums[3 * own] = cg::reduce(cg::tiled_partition<8>(block), own, cg::greater<int>());
  sums[3 * own + 1] = cg::reduce(wide, own, cg::plus<int>());
  sums[3 * own + 2] = cg::inclusive_scan(wide, own) + wide.shfl(own, 40);
}

SCENARIO(wide_tiles) {
  const Buffer<int> sums(3 * 3 * 128);
  reduce_in_tiles<<<3, 128>>>(sums);
  SHOW(cudaDeviceSynchronize());
  print_digest("sums", sums.read());
}

__global__ void advise_the_cache(unsigned* words, unsigned* scratch) {
  unsigned* const own = words + threadIdx.x;
  u64 some, range, converted;
  unsigned value, old;
  asm("createpolicy.fractional.L2::evict_last.L2::evict_unchanged.b64 %0, 0.5;" : "=l"(some));
  asm("createpolicy.range.L2::evict_first.b64 %0, [%1], 128, 256;" : "=l"(range) : "l"(words));
  asm("createpolicy.cvt.L2.b64 %0, %1;" : "=l"(converted) : "l"(0x10f0000000000000ULL));
  asm volatile("prefetch.global.L2::evict_last [%0];" ::"l"(own));
  asm volatile("ld.global.L2::cache_hint.L2::128B.u32 %0, [%1], %2;" : "=r"(value) : "l"(own), "l"(some));
  asm volatile("st.global.L2::cache_hint.u32 [%0], %1, %2;" ::"l"(own), "r"(value * 3), "l"(range));
  asm volatile("atom.global.add.L2::cache_hint.u32 %0, [%1], 1, %2;" : "=r"(old) : "l"(own), "l"(converted));
  asm volatile("red.global.add.L2::cache_hint.u32 [%0], %1, %2;" ::"l"(own), "r"(old), "l"(some));
  asm volatile("applypriority.global.L2::evict_normal [%0], 128;" ::"l"(words));
  asm volatile("discard.global.L2 [%0], 128;" ::"l"(scratch));
}

SCENARIO(cache_hints) {
  const Buffer<unsigned> words(random_values<unsigned>(64, 100)), scratch(32);
  advise_the_cache<<<1, 64>>>(words, scratch);
  SHOW(cudaDeviceSynchronize());
  print("words", words.read());
}
