#include "simulator/conformance/bounds.hpp"

#include <algorithm>
#include <cmath>

#include "support/text.hpp"

namespace casebook::testing {
namespace {

struct Format {
  int exponent_bits;
  int fraction_bits;

  double value_of(std::uint64_t bits) const {
    const std::uint64_t unit = 1ULL << fraction_bits;
    const int top = (1 << exponent_bits) - 1;
    const int exponent = static_cast<int>(bits >> fraction_bits) & top;
    const auto significand = static_cast<double>(bits % unit + (exponent != 0 ? unit : 0));
    double magnitude = std::ldexp(significand, std::max(exponent, 1) - top / 2 - fraction_bits);
    if (exponent == top) magnitude = bits % unit == 0 ? INFINITY : NAN;
    return (bits >> (exponent_bits + fraction_bits) & 1) != 0 ? -magnitude : magnitude;
  }
};

constexpr Format binary16{5, 10};
constexpr Format binary32{8, 23};
constexpr Format binary64{11, 52};

struct Bound {
  std::string_view prefix;
  std::string_view type;
  Format format;
  double relative;
  double absolute = 0;
};

// The PTX ISA's bounds on the distance from the true value, plus half a unit in the last place for
// the simulator's own rounding of that value. The first row that fits applies.
constexpr double ulp = 0x1p-23;
constexpr Bound bounds[] = {
    {"ex2.approx", ".f16", binary16, 0x1.2p-10 + 0x1p-11},
    {"tanh.approx", ".f16", binary16, 0x1p-11, 0x1.1p-11},
    {"rcp.approx", ".f64", binary64, 0x1p-19},  // only the upper word is computed
    {"rsqrt.approx.ftz", ".f64", binary64, 0x1p-19},
    {"rsqrt.approx", ".f64", binary64, 0x1p-51},
    {"rcp.approx", ".f32", binary32, 1.5 * ulp},
    {"sqrt.approx", ".f32", binary32, 1.5 * ulp},
    {"rsqrt.approx", ".f32", binary32, 1.6 * ulp},
    {"div.approx", ".f32", binary32, 2.5 * ulp},
    {"div.full", ".f32", binary32, 2.5 * ulp},
    {"ex2.approx", ".f32", binary32, 2.5 * ulp},
    {"lg2.approx", ".f32", binary32, 2.5 * ulp, 0x1p-22},
    {"sin.approx", ".f32", binary32, 0.5 * ulp, 0x1.7p-21},
    {"cos.approx", ".f32", binary32, 0.5 * ulp, 0x1.7p-21},
    {"tanh.approx", ".f32", binary32, 0x1p-11},
    // These functions start from an approximate instruction, so their last places can differ.
    {"libm", ".f16", binary16, 0x1p-10},
    {"libm", ".f32", binary32, 4 * ulp},
    {"libm", ".f64", binary64, 0x1p-51},
};

bool is_within(const Bound& bound, std::uint64_t gpu, std::uint64_t simulator) {
  const double expected = bound.format.value_of(gpu);
  const double actual = bound.format.value_of(simulator);
  if (std::isnan(expected)) return std::isnan(actual);
  if (std::isinf(expected)) return expected == actual;
  const double smallest = bound.format.value_of(1);
  return std::abs(expected - actual) <=
         std::max(bound.relative * std::abs(expected), smallest) + bound.absolute;
}

}  // namespace

bool agrees(std::string_view operation, std::uint64_t gpu, std::uint64_t simulator) {
  if (gpu == simulator) return true;
  for (const Bound& bound : bounds) {
    if (!operation.starts_with(bound.prefix) || !contains(operation, bound.type)) continue;
    return is_within(bound, gpu, simulator) &&
           (!contains(operation, ".f16x2") || is_within(bound, gpu >> 16, simulator >> 16));
  }
  return false;
}

}  // namespace casebook::testing
