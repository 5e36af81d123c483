// cvt between every two types, with every rounding, flushing and saturation.
#include "edges.cuh"

#define CVT(D, S, modifiers) PTX(D, S, "cvt" modifiers " %0, %1")
#define ROUNDED(D, S, rest) \
  CVT(D, S, ".rn" rest) CVT(D, S, ".rz" rest) CVT(D, S, ".rm" rest) CVT(D, S, ".rp" rest)
#define TO_WHOLE(D, S, rest) \
  CVT(D, S, ".rni" rest) CVT(D, S, ".rzi" rest) CVT(D, S, ".rmi" rest) CVT(D, S, ".rpi" rest)

// 8-bit results land in a 32-bit register, which shows how they are extended.
#define TO_EACH_INTEGER(ROW, S, modifiers, source) \
  ROW(r, S, modifiers ".s8" source) ROW(r, S, modifiers ".u8" source) \
  ROW(h, S, modifiers ".s16" source) ROW(h, S, modifiers ".u16" source) \
  ROW(r, S, modifiers ".s32" source) ROW(r, S, modifiers ".u32" source) \
  ROW(l, S, modifiers ".s64" source) ROW(l, S, modifiers ".u64" source)

#define FROM_INTEGER(S, source) \
  TO_EACH_INTEGER(CVT, S, "", source) ROUNDED(h, S, ".f16" source) ROUNDED(r, S, ".f32" source) \
  ROUNDED(l, S, ".f64" source) CVT(r, S, ".rn.sat.f32" source)

static std::vector<Triple> whole_numbers() {
  Values values{0, 1, ~0ULL};
  for (const int bit : {7, 8, 11, 15, 16, 24, 31, 32, 53, 63}) {
    const u64 power = 1ULL << bit;
    values.insert(values.end(), {power - 1, power, power + 1, power + 3, ~power, ~power - 2});
  }
  values.push_back(65520);
  return singles(values);
}

TABLE(from_narrow_integers, whole_numbers()) {
  FROM_INTEGER(r, ".s8");
  FROM_INTEGER(r, ".u8");
  FROM_INTEGER(h, ".s16");
  FROM_INTEGER(h, ".u16");
}

TABLE(from_wide_integers, whole_numbers()) {
  FROM_INTEGER(r, ".s32");
  FROM_INTEGER(r, ".u32");
  FROM_INTEGER(l, ".s64");
  FROM_INTEGER(l, ".u64");
}

#define TO_NARROW(S, source) \
  CVT(r, S, ".sat.s8" source) CVT(r, S, ".sat.u8" source) CVT(h, S, ".sat.s16" source) \
  CVT(h, S, ".sat.u16" source)

TABLE(saturating_integers, whole_numbers()) {
  TO_NARROW(r, ".s32");
  TO_NARROW(r, ".u32");
  TO_NARROW(l, ".s64");
  TO_NARROW(l, ".u64");
  CVT(r, r, ".sat.u8.s8");
  CVT(r, r, ".sat.s8.u8");
  CVT(l, h, ".sat.u64.s16");
  CVT(r, r, ".sat.u32.s32");
  CVT(r, r, ".sat.s32.u32");
  CVT(r, l, ".sat.s32.s64");
  CVT(r, l, ".sat.u32.s64");
  CVT(r, l, ".sat.s32.u64");
  CVT(l, l, ".sat.s64.u64");
  CVT(l, l, ".sat.u64.s64");
  PTX(r, r, "cvt.pack.sat.s16.s32 %0, %1, %2");
  PTX(r, r, "cvt.pack.sat.u8.s32.b32 %0, %1, %2, %1");
}

static std::vector<Triple> half_edges() {
  Values values = float_edges(5, 10);
  // 1.5, 2.5, 127.5, 128.5, 255.5 and 32768
  for (const u64 bits : {0x3e00, 0x4100, 0x57f8, 0x5804, 0x5bfc, 0x7800}) {
    values.insert(values.end(), {bits, bits | 0x8000});
  }
  return singles(values);
}

TABLE(from_f16, half_edges()) {
  TO_EACH_INTEGER(TO_WHOLE, h, "", ".f16");
  TO_WHOLE(h, h, ".f16.f16");
  CVT(h, h, ".sat.f16.f16");
  CVT(r, h, ".f32.f16");
  CVT(r, h, ".ftz.f32.f16");
  CVT(r, h, ".sat.f32.f16");
  CVT(l, h, ".f64.f16");
}

TABLE(from_f32, conversion_edges<float>()) {
  TO_EACH_INTEGER(TO_WHOLE, r, "", ".f32");
  TO_EACH_INTEGER(TO_WHOLE, r, ".ftz", ".f32");
  TO_WHOLE(r, r, ".f32.f32");
  TO_WHOLE(r, r, ".ftz.f32.f32");
  TO_WHOLE(r, r, ".sat.f32.f32");
  ROUNDED(h, r, ".f16.f32");
  ROUNDED(h, r, ".ftz.f16.f32");
  ROUNDED(h, r, ".sat.f16.f32");
  CVT(r, r, ".ftz.f32.f32");
  CVT(r, r, ".sat.f32.f32");
  CVT(r, r, ".ftz.sat.f32.f32");
  CVT(l, r, ".f64.f32");
  CVT(l, r, ".ftz.f64.f32");
  CVT(l, r, ".sat.f64.f32");
}

TABLE(from_f64, conversion_edges<double>()) {
  TO_EACH_INTEGER(TO_WHOLE, l, "", ".f64");
  TO_WHOLE(l, l, ".f64.f64");
  ROUNDED(r, l, ".f32.f64");
  ROUNDED(r, l, ".ftz.f32.f64");
  ROUNDED(r, l, ".sat.f32.f64");
  ROUNDED(h, l, ".f16.f64");
  CVT(l, l, ".sat.f64.f64");
}
