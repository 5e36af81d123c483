// Half, float and double arithmetic in every rounding mode.
#include "edges.cuh"

#define ROUNDED_ARITHMETIC(W, rest) \
  EACH_ROUNDING(BINARY, W, "add", rest) EACH_ROUNDING(BINARY, W, "sub", rest) \
  EACH_ROUNDING(BINARY, W, "mul", rest) EACH_ROUNDING(TERNARY, W, "fma", rest)

#define FLOAT_ARITHMETIC(W, rest) \
  ROUNDED_ARITHMETIC(W, rest) EACH_ROUNDING(BINARY, W, "div", rest) \
  EACH_ROUNDING(UNARY, W, "rcp", rest) EACH_ROUNDING(UNARY, W, "sqrt", rest) \
  TERNARY(W, "mad.rn" rest) BINARY(W, "min" rest) BINARY(W, "max" rest) UNARY(W, "abs" rest) \
  UNARY(W, "neg" rest) EACH_FLOAT_COMPARISON(W, rest)

#define TEST(W, property, type) PTX(r, W, "testp." property type " p, %1; selp.u32 %0, 1, 0, p")
#define CLASSES(W, type) \
  TEST(W, "finite", type) TEST(W, "infinite", type) TEST(W, "number", type) \
  TEST(W, "notanumber", type) TEST(W, "normal", type) TEST(W, "subnormal", type) \
  BINARY(W, "copysign" type) PTX(r, W, "set.ltu.u32" type " %0, %1, %2") \
  PTX(r, W, "set.ge.f32" type " t, %1, %2; add.f32 %0, t, t")

#define HALF_ARITHMETIC(W, rest) \
  BINARY(W, "add.rn" rest) BINARY(W, "sub.rn" rest) BINARY(W, "mul.rn" rest) \
  TERNARY(W, "fma.rn" rest)

#define HALVES(W, type) \
  HALF_ARITHMETIC(W, type) HALF_ARITHMETIC(W, ".ftz" type) HALF_ARITHMETIC(W, ".sat" type) \
  UNARY(W, "neg" type) UNARY(W, "abs" type) UNARY(W, "neg.ftz" type) UNARY(W, "abs.ftz" type) \
  BINARY(W, "set.lt" type type) BINARY(W, "set.neu.ftz" type type) \
  PTX(r, W, "set.ge.u32" type " %0, %1, %2") \
  UNARY(W, "ex2.approx" type) UNARY(W, "tanh.approx" type)

TABLE(f32, float_pairs(8, 23)) {
  FLOAT_ARITHMETIC(r, ".f32");
  CLASSES(r, ".f32");
  TERNARY(r, "slct.b32.f32");
  TERNARY(r, "slct.ftz.b32.f32");
}

TABLE(f32_flushed, float_pairs(8, 23)) { FLOAT_ARITHMETIC(r, ".ftz.f32"); }

TABLE(f32_saturated, float_pairs(8, 23)) {
  ROUNDED_ARITHMETIC(r, ".sat.f32");
  TERNARY(r, "fma.rn.ftz.sat.f32");
}

TABLE(f64, float_pairs(11, 52)) {
  FLOAT_ARITHMETIC(l, ".f64");
  CLASSES(l, ".f64");
}

TABLE(f16, float_pairs(5, 10)) {
  HALVES(h, ".f16");
  EACH_FLOAT_COMPARISON(h, ".f16");
  COMPARE(h, "setp.eq.ftz.f16");
}

static std::vector<Triple> half_pairs() {
  std::vector<Triple> triples = float_pairs(5, 10);
  for (Triple& t : triples) t = {t.a | t.b << 16, t.b | t.c << 16, t.c | t.a << 16};
  return triples;
}

TABLE(f16x2, half_pairs()) {
  HALVES(r, ".f16x2");
  PTX(r, r, "setp.gtu.f16x2 p|q, %1, %2; selp.u32 t, 2, 0, q; "
            "selp.u32 %0, 1, 0, p; or.b32 %0, %0, t");
}

#define APPROXIMATE(opcode) UNARY(r, opcode ".approx.f32") UNARY(r, opcode ".approx.ftz.f32")

TABLE(approximate_f32, function_arguments<float>(100)) {
  APPROXIMATE("rcp");
  APPROXIMATE("sqrt");
  APPROXIMATE("rsqrt");
  APPROXIMATE("lg2");
  APPROXIMATE("ex2");
  UNARY(r, "tanh.approx.f32");
}

// The ISA bounds these only for small angles.
static std::vector<Triple> angles() {
  std::vector<Triple> triples = function_arguments<float>(3.14);
  for (Triple& triple : triples) {
    if (triple.a == 0x7f7fffff || triple.a == 0xff000000) triple.a = 0;
  }
  return triples;
}

TABLE(approximate_angles, angles()) {
  APPROXIMATE("sin");
  APPROXIMATE("cos");
}

TABLE(approximate_division, float_pairs(8, 23)) {
  BINARY(r, "div.approx.f32");
  BINARY(r, "div.approx.ftz.f32");
  BINARY(r, "div.full.f32");
  BINARY(r, "div.full.ftz.f32");
}

TABLE(approximate_f64, function_arguments<double>(1e6)) {
  UNARY(l, "rcp.approx.ftz.f64");
  UNARY(l, "rsqrt.approx.f64");
  UNARY(l, "rsqrt.approx.ftz.f64");
}
