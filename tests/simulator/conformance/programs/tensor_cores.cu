// wmma, mma, ldmatrix and movmatrix: where each element lies, and how sums round.
#include <mma.h>

#include "matrix_values.cuh"

using namespace nvcuda::wmma;
using experimental::precision::b1;
using experimental::precision::s4;
using precision::tf32;

template <typename Fragment>
using ElementOf = typename Fragment::storage_element_type;

template <typename Fragment>
__device__ void show_fragment(const Fragment& fragment, char* bytes) {
  memcpy(bytes + threadIdx.x * sizeof fragment.x, fragment.x, sizeof fragment.x);
}

/// The fragments as they are loaded, one after another.
template <int m, int n, int k, typename Factor, typename Sum, typename OfA, typename OfB>
__global__ void load_fragments(Tiles tiles) {
  fragment<matrix_a, m, n, k, Factor, OfA> a;
  fragment<matrix_b, m, n, k, Factor, OfB> b;
  fragment<accumulator, m, n, k, Sum> c;
  const unsigned stride = k == 128 ? 256 : 32;
  load_matrix_sync(a, reinterpret_cast<const ElementOf<decltype(a)>*>(tiles.a), stride);
  load_matrix_sync(b, reinterpret_cast<const ElementOf<decltype(b)>*>(tiles.b), stride);
  load_matrix_sync(c, reinterpret_cast<const Sum*>(tiles.c), 32,
                   std::is_same_v<OfA, row_major> ? mem_row_major : mem_col_major);
  show_fragment(a, tiles.d);
  show_fragment(b, tiles.d + 1024);
  show_fragment(c, tiles.d + 2048);
}

template <int m, int n, int k, typename Factor, typename Sum, typename OfA, typename OfB>
__global__ void multiply_tiles(Tiles all) {
  const Tiles tiles = all.of_block();
  const layout_t layout = std::is_same_v<OfA, row_major> ? mem_row_major : mem_col_major;
  fragment<matrix_a, m, n, k, Factor, OfA> a;
  fragment<matrix_b, m, n, k, Factor, OfB> b;
  fragment<accumulator, m, n, k, Sum> c;
  const unsigned stride = k == 128 ? 256 : 32;
  load_matrix_sync(a, reinterpret_cast<const ElementOf<decltype(a)>*>(tiles.a), stride);
  load_matrix_sync(b, reinterpret_cast<const ElementOf<decltype(b)>*>(tiles.b), stride);
  load_matrix_sync(c, reinterpret_cast<const Sum*>(tiles.c), 32, layout);
  if constexpr (k == 128) {
    bmma_sync(c, a, b, c, experimental::bmmaBitOpAND);
  } else if constexpr (std::is_same_v<Sum, int>) {
    mma_sync(c, a, b, c, layout == mem_row_major);
  } else {
    mma_sync(c, a, b, c);
  }
  store_matrix_sync(reinterpret_cast<Sum*>(tiles.d), c, 32, layout);
}

#define TILES(factor, sum, ...) \
  run_product("load " #__VA_ARGS__, load_fragments<__VA_ARGS__>, packed, packed, 1); \
  run_product(#__VA_ARGS__, multiply_tiles<__VA_ARGS__>, factor, sum);
#define BOTH_WAYS(...) \
  TILES(__VA_ARGS__, row_major, col_major) TILES(__VA_ARGS__, col_major, row_major)
#define EACH_SHAPE(factor, sum, ...) \
  BOTH_WAYS(factor, sum, 16, 16, 16, __VA_ARGS__) BOTH_WAYS(factor, sum, 32, 8, 16, __VA_ARGS__) \
  BOTH_WAYS(factor, sum, 8, 32, 16, __VA_ARGS__)

SCENARIO(wmma_floats) {
  EACH_SHAPE(f16, f16, half, half)
  EACH_SHAPE(bf16, f32, __nv_bfloat16, float)
  TILES(f16, f32, 16, 16, 16, half, float, row_major, row_major)
  TILES(f16, f32, 8, 32, 16, half, float, col_major, col_major)
  BOTH_WAYS(f32, f32, 16, 16, 8, tf32, float)
  BOTH_WAYS(f64, f64, 8, 8, 4, double, double)
}

SCENARIO(wmma_integers) {
  EACH_SHAPE(packed, s32, signed char, int)
  TILES(packed, s32, 16, 16, 16, unsigned char, int, row_major, row_major)
  TILES(packed, s32, 8, 8, 32, s4, int, row_major, col_major)
  TILES(packed, s32, 8, 8, 128, b1, int, row_major, col_major)
}

// Each lane takes its registers straight from memory, so only mma's own layout is in question.
#define REGISTERS_1(name) "{" name "0}"
#define REGISTERS_2(name) "{" name "0, " name "1}"
#define REGISTERS_4(name) "{" name "0, " name "1, " name "2, " name "3}"
#define REGISTERS_8(name) "{" name "0, " name "1, " name "2, " name "3, " name "4, " name "5, " name "6, " name "7}"
#define LOAD_WORDS(name, from) \
  "ld.v4.b32 " REGISTERS_4(name) ", [" from "];" \
  "ld.v4.b32 {" name "4, " name "5, " name "6, " name "7}, [" from "+16];"
#define STORE_2 "st.v2.b32 [%3], {d0, d1};"
#define STORE_4 "st.v4.b32 [%3], {d0, d1, d2, d3};"
#define STORE_8 STORE_4 "st.v4.b32 [%3+16], {d4, d5, d6, d7};"

struct MmaForm {
  const char* name;
  void (*kernel)(Tiles);
  Format factor, addend;
  int mixes;
};
static std::vector<MmaForm> mma_forms;

#define JOINED(a, b) a##b
#define NUMBERED(name, line) JOINED(name, line)
#define MMA_KERNEL(kernel, form, factor, addend, mixes, text) \
  __global__ void kernel(Tiles all) { \
    const Tiles tiles = all.of_block(); \
    const int own = threadIdx.x * 32; \
    asm volatile("{" text "}" ::"l"(tiles.a + own), "l"(tiles.b + own), "l"(tiles.c + own), \
                 "l"(tiles.d + own) : "memory"); \
  } \
  static const MmaForm NUMBERED(form_, __LINE__) = \
      mma_forms.emplace_back(MmaForm{form, kernel, factor, addend, mixes});
#define MMA_ON(mixes, form, factor, addend, D, A, B, C) \
  MMA_KERNEL(NUMBERED(mma_, __LINE__), form, factor, addend, mixes, \
             ".reg .b32 a<8>, b<8>, c<8>, d<8>;" LOAD_WORDS("a", "%0") LOAD_WORDS("b", "%1") \
             LOAD_WORDS("c", "%2") "mma.sync.aligned." form " " REGISTERS_##D("d") ", " \
             REGISTERS_##A("a") ", " REGISTERS_##B("b") ", " REGISTERS_##C("c") ";" STORE_##D)
#define MMA(...) MMA_ON(mix_count, __VA_ARGS__)
#define MMA_OF_DOUBLES(rounding) \
  MMA_KERNEL(NUMBERED(mma_, __LINE__), "m8n8k4" rounding ".f64", f64, f64, 2, \
             ".reg .f64 a, b, c<2>; ld.f64 a, [%0]; ld.f64 b, [%1]; ld.v2.f64 {c0, c1}, [%2];" \
             "mma.sync.aligned.m8n8k4.row.col" rounding ".f64.f64.f64.f64 {c0, c1}, {a}, {b}, {c0, c1};" \
             "st.v2.f64 [%3], {c0, c1};")

MMA("m16n8k8.row.col.f16.f16.f16.f16", f16, f16, 2, 2, 1, 2)
MMA("m16n8k8.row.col.f32.f16.f16.f32", f16, f32, 4, 2, 1, 4)
MMA("m16n8k16.row.col.f16.f16.f16.f16", f16, f16, 2, 4, 2, 2)
MMA("m16n8k16.row.col.f32.f16.f16.f32", f16, f32, 4, 4, 2, 4)
MMA("m16n8k8.row.col.f32.bf16.bf16.f32", bf16, f32, 4, 2, 1, 4)
MMA("m16n8k16.row.col.f32.bf16.bf16.f32", bf16, f32, 4, 4, 2, 4)
MMA("m16n8k4.row.col.f32.tf32.tf32.f32", f32, f32, 4, 2, 1, 4)
MMA("m16n8k8.row.col.f32.tf32.tf32.f32", f32, f32, 4, 4, 2, 4)
MMA("m8n8k16.row.col.s32.s8.u8.s32", packed, s32, 2, 1, 1, 2)
MMA("m16n8k16.row.col.satfinite.s32.u8.s8.s32", packed, s32, 4, 2, 1, 4)
MMA("m16n8k32.row.col.s32.u8.u8.s32", packed, s32, 4, 4, 2, 4)
MMA("m16n8k32.row.col.satfinite.s32.s8.s8.s32", packed, s32, 4, 4, 2, 4)
MMA("m8n8k32.row.col.s32.u4.s4.s32", packed, s32, 2, 1, 1, 2)
MMA("m16n8k32.row.col.s32.s4.u4.s32", packed, s32, 4, 2, 1, 4)
MMA("m16n8k64.row.col.s32.s4.s4.s32", packed, s32, 4, 4, 2, 4)
MMA("m8n8k128.row.col.s32.b1.b1.s32.xor.popc", packed, s32, 2, 1, 1, 2)
MMA("m16n8k128.row.col.s32.b1.b1.s32.and.popc", packed, s32, 4, 2, 1, 4)
MMA("m16n8k256.row.col.s32.b1.b1.s32.xor.popc", packed, s32, 4, 4, 2, 4)
MMA_OF_DOUBLES("")
MMA_OF_DOUBLES(".rz")
// An H100 has no tensor core for this shape, so only sums that need no rounding are compared.
MMA_ON(1, "m8n8k4.row.col.f16.f16.f16.f16", f16, f16, 4, 2, 2, 4)
MMA_ON(1, "m8n8k4.col.row.f32.f16.f16.f32", f16, f32, 8, 2, 2, 8)
MMA_ON(1, "m8n8k4.row.row.f32.f16.f16.f16", f16, f16, 8, 2, 2, 4)

SCENARIO(mma) {
  for (const MmaForm& form : mma_forms)
    run_product(form.name, form.kernel, form.factor, form.addend, form.mixes);
}

/// Other choices in each lane. A tf32 is two halves, so it has only two.
__device__ unsigned metadata_for(int factor_bits) {
  unsigned word = 0, seed = threadIdx.x + 32 * blockIdx.x;
  for (int chunk = 0; chunk < 8; ++chunk) {
    seed = seed * 1664525 + 1013904223;
    word = word << 4 | 0xdc98e4 >> 4 * ((seed >> 16) % (factor_bits == 32 ? 2 : 6)) & 15;
  }
  return word;
}

static std::vector<MmaForm> sparse_forms;

#define SPARSE(variant, form, selector, factor, addend, D, A) \
  __global__ void NUMBERED(sparse_, __LINE__)(Tiles all) { \
    const Tiles tiles = all.of_block(); \
    const int own = threadIdx.x * 32; \
    constexpr int factor_bits = factor.bits; \
    asm volatile("{ .reg .b32 a<8>, b<8>, c<8>, d<8>;" LOAD_WORDS("a", "%0") LOAD_WORDS("b", "%1") \
                 LOAD_WORDS("c", "%2") "mma." variant ".sync.aligned." form " " REGISTERS_##D("d") ", " \
                 REGISTERS_##A("a") ", " REGISTERS_##A("b") ", " REGISTERS_##D("c") ", %4, " #selector ";" \
                 STORE_##D "}" ::"l"(tiles.a + own), "l"(tiles.b + own), "l"(tiles.c + own), \
                 "l"(tiles.d + own), "r"(metadata_for(factor_bits)) : "memory"); \
  } \
  static const MmaForm NUMBERED(form_, __LINE__) = sparse_forms.emplace_back( \
      MmaForm{form " " #selector, NUMBERED(sparse_, __LINE__), factor, addend, mix_count});

SPARSE("sp", "m16n8k16.row.col.f32.f16.f16.f32", 0, f16, f32, 4, 2)
SPARSE("sp", "m16n8k16.row.col.f16.f16.f16.f16", 3, f16, f16, 2, 2)
SPARSE("sp", "m16n8k32.row.col.f32.bf16.bf16.f32", 1, bf16, f32, 4, 4)
SPARSE("sp::ordered_metadata", "m16n8k32.row.col.f32.f16.f16.f32", 0, f16, f32, 4, 4)
SPARSE("sp", "m16n8k8.row.col.f32.tf32.tf32.f32", 2, f32, f32, 4, 2)
SPARSE("sp", "m16n8k16.row.col.f32.tf32.tf32.f32", 1, f32, f32, 4, 4)
SPARSE("sp", "m16n8k32.row.col.s32.s8.u8.s32", 1, packed, s32, 4, 2)
SPARSE("sp", "m16n8k64.row.col.satfinite.s32.s8.s8.s32", 0, packed, s32, 4, 4)
SPARSE("sp", "m16n8k64.row.col.s32.u4.s4.s32", 1, packed, s32, 4, 2)
SPARSE("sp", "m16n8k128.row.col.s32.s4.s4.s32", 0, packed, s32, 4, 4)

SCENARIO(sparse_mma) {
  for (const MmaForm& form : sparse_forms)
    run_product(form.name, form.kernel, form.factor, form.addend, form.mixes);
}

#define LDMATRIX(form, count, address) \
  asm volatile("{ .reg .b32 d<4>; ldmatrix.sync.aligned.m8n8" form ".b16 " REGISTERS_##count("d") \
               ", [%1]; mov.b32 %0, d0;" FOLD_##count "}" : "=r"(*next++) : address : "memory");
#define FOLD_1 ""
#define FOLD_2 "mad.lo.u32 %0, %0, 31, d1;"
#define FOLD_4 FOLD_2 "mad.lo.u32 %0, %0, 31, d2; mad.lo.u32 %0, %0, 31, d3;"

__global__ void deal_rows(unsigned* results) {
  __shared__ alignas(16) u16 rows[32][8];
  const unsigned lane = threadIdx.x;
  for (int column = 0; column < 8; ++column) rows[lane][column] = lane << 8 | column;
  __syncwarp();
  const u16* const row = rows[lane * 5 % 32];
  const unsigned shared = __cvta_generic_to_shared(row);
  unsigned* next = results + lane * 8;
  LDMATRIX(".x1.shared", 1, "r"(shared))
  LDMATRIX(".x2.shared", 2, "r"(shared))
  LDMATRIX(".x4.shared", 4, "r"(shared))
  LDMATRIX(".x1.trans.shared", 1, "r"(lane < 8 ? shared : 0x7ffff0))
  LDMATRIX(".x2.trans", 2, "l"(row))
  LDMATRIX(".x4.trans.shared::cta", 4, "r"(shared))
  asm("movmatrix.sync.aligned.m8n8.trans.b16 %0, %1;" : "=r"(*next) : "r"(lane * 0x20002 + 0x10000));
}

SCENARIO(ldmatrix) {
  const Buffer<unsigned> results(32 * 8);
  deal_rows<<<1, 32>>>(results);
  print("results", results.read());
}
