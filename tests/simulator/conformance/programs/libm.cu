// The maths library, and the half and bfloat16 headers, as nvcc expands them into PTX.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include "edges.cuh"

__device__ u64 as_bits(float value) { return __float_as_uint(value); }
__device__ u64 as_bits(double value) { return __double_as_longlong(value); }
__device__ u64 as_bits(__half value) { return __half_as_ushort(value); }
__device__ u64 as_bits(__nv_bfloat16 value) { return __bfloat16_as_ushort(value); }
__device__ u64 as_bits(long long value) { return value; }

// A row's name starts with what the comparison may allow it: see bounds.cpp.
#define EXACT(call) record(table, row++, #call, as_bits(call));
#define CLOSE(type, call) record(table, row++, "libm." type " " #call, as_bits(call));

#define FUNCTIONS(type) \
  EXACT(floor(a)) EXACT(ceil(a)) EXACT(trunc(a)) EXACT(rint(a)) EXACT(round(a)) EXACT(llround(a)) \
  EXACT(fmin(a, b)) EXACT(fdim(a, b)) EXACT(nextafter(a, b)) EXACT(ldexp(a, 9)) EXACT(logb(a)) \
  EXACT(fmod(a, b)) EXACT(remainder(a, b)) EXACT(sqrt(a)) EXACT(a / b) \
  CLOSE(type, exp(a)) CLOSE(type, expm1(a)) CLOSE(type, log(a)) CLOSE(type, log1p(a)) \
  CLOSE(type, pow(a, b)) CLOSE(type, sin(a)) CLOSE(type, cos(a)) CLOSE(type, tan(a)) \
  CLOSE(type, asin(a)) CLOSE(type, atan2(a, b)) CLOSE(type, tanh(a)) CLOSE(type, cosh(a)) \
  CLOSE(type, erf(a)) CLOSE(type, cbrt(a)) CLOSE(type, hypot(a, b)) CLOSE(type, rsqrt(a))

TABLE(single_precision, function_arguments<float>(50)) {
  const float a = __uint_as_float(in.a);
  const float b = __uint_as_float(in.b);
  FUNCTIONS("f32");
}

TABLE(double_precision, function_arguments<double>(500)) {
  const double a = __longlong_as_double(in.a);
  const double b = __longlong_as_double(in.b);
  FUNCTIONS("f64");
}

TABLE(short_floats, function_arguments<float>(10)) {
  const float wide = __uint_as_float(in.a);
  const __half a = __float2half(wide);
  const __half b = __float2half(__uint_as_float(in.b));
  EXACT(__hfma(a, b, a));
  EXACT(__hmax(a, b));
  EXACT(hfloor(a));
  EXACT(__half2ll_rn(a));
  EXACT(__high2half(__hfma2(__halves2half2(a, b), __half2half2(a), __halves2half2(b, a))));
  CLOSE("f16", a / b);
  CLOSE("f16", hexp(a));
  CLOSE("f16", hlog(a));
  CLOSE("f16", hsqrt(a));
  const __nv_bfloat16 brain = __float2bfloat16(wide);
  EXACT(brain);
  EXACT(brain * brain);
  EXACT(__bfloat162float(brain + __float2bfloat16_rz(wide)));
}
