// Integer arithmetic, logic and bit fields, in 16, 32 and 64 bits.
#include "edges.cuh"

#define ARITHMETIC(W, type) \
  BINARY(W, "add" type) BINARY(W, "sub" type) BINARY(W, "mul.lo" type) BINARY(W, "mul.hi" type) \
  TERNARY(W, "mad.lo" type) TERNARY(W, "mad.hi" type) BINARY(W, "div" type) BINARY(W, "rem" type) \
  BINARY(W, "min" type) BINARY(W, "max" type) TERNARY(W, "sad" type) \
  PTX(W, W, "shr" type " %0, %1, %4") EACH_ORDERED_COMPARISON(W, type)

#define EVERY_WIDTH(W, bits) \
  ARITHMETIC(W, ".s" bits) ARITHMETIC(W, ".u" bits) UNARY(W, "abs.s" bits) UNARY(W, "neg.s" bits) \
  BINARY(W, "and.b" bits) BINARY(W, "or.b" bits) BINARY(W, "xor.b" bits) UNARY(W, "not.b" bits) \
  UNARY(W, "cnot.b" bits) \
  PTX(W, W, "shl.b" bits " %0, %1, %4") PTX(W, W, "shr.b" bits " %0, %1, %4") \
  COMPARE(W, "setp.lo.u" bits) COMPARE(W, "setp.ls.u" bits) COMPARE(W, "setp.hi.u" bits) \
  COMPARE(W, "setp.hs.u" bits) PTX(r, W, "set.lt.u32.s" bits " %0, %1, %2") \
  PTX(r, W, "set.ne.f32.b" bits " %0, %1, %2") PTX(W, W, "slct.b" bits ".s32 %0, %1, %2, %5")

// The ISA defines positions and lengths from 0 to 255.
#define LOW_BYTES ".reg .b32 n; and.b32 t, %4, 255; and.b32 n, %5, 255; "
#define BIT_FIELDS(W, bits) \
  PTX(r, W, "popc.b" bits " %0, %1") PTX(r, W, "clz.b" bits " %0, %1") UNARY(W, "brev.b" bits) \
  PTX(r, W, "bfind.u" bits " %0, %1") PTX(r, W, "bfind.s" bits " %0, %1") \
  PTX(r, W, "bfind.shiftamt.u" bits " %0, %1") PTX(r, W, "bfind.shiftamt.s" bits " %0, %1") \
  PTX(W, W, LOW_BYTES "bfe.u" bits " %0, %1, t, n") \
  PTX(W, W, LOW_BYTES "bfe.s" bits " %0, %1, t, n") \
  PTX(W, W, "and.b32 t, %4, 255; bfi.b" bits " %0, %1, %3, t, 9") \
  PTX(W, W, "and.b32 t, %4, 255; bfi.b" bits " %0, %1, %3, 5, t")

#define WITH_X(W, type, text) PTX(W, W, ".reg " type " x; " text)
#define CARRIES(W, type) \
  PTX(W, W, "add.cc" type " %0, %1, %2; addc" type " %0, 0, 0") \
  PTX(W, W, "sub.cc" type " %0, %1, %2; subc" type " %0, 0, 0") \
  WITH_X(W, type, "add.cc" type " x, %3, %3; addc.cc" type " x, %1, %2; addc" type " %0, x, x") \
  WITH_X(W, type, "sub.cc" type " x, %3, %1; subc.cc" type " x, %1, %2; subc" type " %0, x, 0") \
  WITH_X(W, type, "mad.lo.cc" type " x, %1, %2, %3; madc.hi" type " %0, %1, %2, x") \
  WITH_X(W, type, "mad.hi.cc" type " x, %1, %2, %3; madc.lo.cc" type " x, %1, %2, x; " \
                  "addc" type " %0, x, 0")

TABLE(bits16, integer_pairs(16)) {
  EVERY_WIDTH(h, "16");
  PTX(r, h, "mul.wide.s16 %0, %1, %2");
  PTX(r, h, "mul.wide.u16 %0, %1, %2");
  PTX(r, h, "mad.wide.s16 %0, %1, %2, %5");
  PTX(r, h, "mad.wide.u16 %0, %1, %2, %5");
  PTX(r, h, "mov.b32 %0, {%1, %2}");
  PTX(l, h, "mov.b64 %0, {%1, %2, %3, %1}");
}

TABLE(bits32, integer_pairs(32)) {
  EVERY_WIDTH(r, "32");
  BIT_FIELDS(r, "32");
  CARRIES(r, ".u32");
  CARRIES(r, ".s32");
  BINARY(r, "add.sat.s32");
  BINARY(r, "sub.sat.s32");
  TERNARY(r, "mad.hi.sat.s32");
  PTX(l, r, "mul.wide.s32 %0, %1, %2");
  PTX(l, r, "mul.wide.u32 %0, %1, %2");
  PTX(l, r, "mad.wide.s32 %0, %1, %2, %6");
  PTX(l, r, "mad.wide.u32 %0, %1, %2, %6");
  PTX(l, r, "mov.b64 %0, {%1, %2}");
  PTX(h, r, "mov.b32 {_, %0}, %1");
}

TABLE(bits64, integer_pairs(64)) {
  EVERY_WIDTH(l, "64");
  BIT_FIELDS(l, "64");
  CARRIES(l, ".u64");
  PTX(r, l, "mov.b64 {t, %0}, %1");
}

TABLE(packed, integer_pairs(32)) {
  BINARY(r, "mul24.lo.s32");
  BINARY(r, "mul24.hi.s32");
  BINARY(r, "mul24.lo.u32");
  BINARY(r, "mul24.hi.u32");
  TERNARY(r, "mad24.lo.s32");
  TERNARY(r, "mad24.hi.u32");
  TERNARY(r, "mad24.hi.sat.s32");
  TERNARY(r, "dp4a.u32.u32");
  TERNARY(r, "dp4a.s32.s32");
  TERNARY(r, "dp4a.u32.s32");
  TERNARY(r, "dp2a.lo.s32.u32");
  TERNARY(r, "dp2a.hi.s32.s32");
  TERNARY(r, "dp2a.hi.u32.u32");
  TERNARY(r, "prmt.b32");
  TERNARY(r, "prmt.b32.f4e");
  TERNARY(r, "prmt.b32.b4e");
  TERNARY(r, "prmt.b32.rc8");
  TERNARY(r, "prmt.b32.ecl");
  TERNARY(r, "prmt.b32.ecr");
  TERNARY(r, "prmt.b32.rc16");
  TERNARY(r, "shf.l.wrap.b32");
  TERNARY(r, "shf.l.clamp.b32");
  TERNARY(r, "shf.r.wrap.b32");
  TERNARY(r, "shf.r.clamp.b32");
  PTX(r, r, "lop3.b32 %0, %1, %2, %3, 0x96");
  PTX(r, r, "lop3.b32 %0, %1, %2, %3, 0xCA");
  PTX(r, r, "lop3.b32 %0, %1, %2, %3, 0x1B");
  BINARY(r, "bmsk.clamp.b32");
  BINARY(r, "bmsk.wrap.b32");
  BINARY(r, "szext.clamp.s32");
  BINARY(r, "szext.wrap.u32");
  PTX(r, r, "and.b32 t, %2, 31; fns.b32 %0, %1, t, 2");
  PTX(r, r, "and.b32 t, %2, 31; fns.b32 %0, %1, t, -1");
  PTX(r, r, "and.b32 t, %2, 31; fns.b32 %0, %1, t, 0");
}

TABLE(predicates, integer_pairs(32)) {
  PTX(r, r, "setp.lt.s32 p|q, %1, %2; selp.u32 t, 2, 0, p; selp.u32 %0, 1, t, q");
  PTX(r, r, "setp.gt.u32 q, %3, 32; setp.lt.and.s32 p, %1, %2, q; selp.u32 %0, 1, 0, p");
  PTX(r, r, "setp.gt.u32 q, %3, 32; setp.lt.or.s32 p, %1, %2, !q; selp.u32 %0, 1, 0, p");
  PTX(r, r, "setp.gt.u32 q, %3, 32; setp.eq.xor.s32 p|q, %1, %2, q; selp.u32 %0, 1, 0, q");
  PTX(r, r, "setp.gt.u32 q, %3, 32; set.ge.and.s32.u32 %0, %1, %2, q");
  PTX(r, r, "setp.lt.s32 p, %1, 0; setp.lt.s32 q, %2, 0; xor.pred p, p, q; "
            "not.pred p, p; selp.b32 %0, %1, %2, p");
  PTX(r, r, "setp.lt.s32 p, %1, %2; mov.b32 t, %3; @p add.s32 t, t, 1; "
            "@!p sub.s32 t, t, 1; mov.b32 %0, t");
}

#define INTRINSIC(call) record(table, row++, #call, u32(call))

TABLE(simd_intrinsics, integer_pairs(32)) {
  const u32 a = in.a;
  const u32 b = in.b;
  INTRINSIC(__vadd4(a, b));
  INTRINSIC(__vsub2(a, b));
  INTRINSIC(__vaddss4(a, b));
  INTRINSIC(__vsubus2(a, b));
  INTRINSIC(__vabsdiffu4(a, b));
  INTRINSIC(__vabsdiffs2(a, b));
  INTRINSIC(__vavgu4(a, b));
  INTRINSIC(__vcmpgts4(a, b));
  INTRINSIC(__vcmpeq2(a, b));
  INTRINSIC(__vmaxu4(a, b));
  INTRINSIC(__vmins2(a, b));
  INTRINSIC(__vsadu4(a, b));
  INTRINSIC(__vsads2(a, b));
  INTRINSIC(__hadd(int(a), int(b)));
  INTRINSIC(__urhadd(a, b));
  INTRINSIC(__ffs(a));
}

#define WIDE(value) record(table, row++, #value, u64(value) ^ u64((value) >> 64) * 3)

TABLE(bits128, integer_pairs(64)) {
  const auto a = static_cast<__int128>(static_cast<unsigned __int128>(in.a) << 64 | in.c);
  const __int128 b = static_cast<long long>(in.b | 2) & ~1LL;
  WIDE(a / b);
  WIDE(a % b);
  WIDE(static_cast<unsigned __int128>(a) * b + in.a);
  WIDE(a >> in.b % 128);
}
