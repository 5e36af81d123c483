#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>

#include "simulator/machine/instruction.hpp"

// The parts of floating point where a GPU differs from the host, or the host has no type.
namespace casebook::simulator {

/// Single-precision arithmetic yields only this NaN. Double precision keeps payloads, as x86 does.
inline float canonical(float value) {
  return std::isnan(value) ? std::bit_cast<float>(0x7fff'ffffU) : value;
}
inline double canonical(double value) { return value; }

/// `.ftz`
template <typename T>
T flushed(T value) {
  return std::fabs(value) < std::numeric_limits<T>::min() ? std::copysign(T{0}, value) : value;
}

/// `.sat`, which also turns NaN into 0.
template <typename T>
T saturated(T value) {
  return value > 0 ? (value < 1 ? value : T{1}) : T{0};
}

/// `.relu`, which keeps a NaN.
inline double rectified(double value) { return value <= 0 ? 0 : value; }

/// min and max prefer a number to NaN, and count -0 as less than +0.
template <typename T>
T float_minimum(T a, T b) {
  if (std::isnan(a) && std::isnan(b)) return b + b;
  return std::isnan(a) || b < a || (a == b && std::signbit(b)) ? b : a;
}
template <typename T>
T float_maximum(T a, T b) {
  if (std::isnan(a) && std::isnan(b)) return b + b;
  return std::isnan(a) || b > a || (a == b && std::signbit(a)) ? b : a;
}

long double round_to_integer(long double value, Rounding rounding);

/// Of a 16-bit `type`, or of one half of a pair.
double half_value(std::uint16_t bits, ptx::Type type = ptx::types::f16);
std::uint16_t half_bits(double value, Rounding rounding = Rounding::nearest,
                        ptx::Type type = ptx::types::f16);
std::uint16_t flushed_half(std::uint16_t bits);

/// Makes the host's arithmetic round that way. With `flushes`, a result becomes zero also where it
/// would reach the smallest normal number only by a subnormal's coarser rounding.
class RoundingScope {
 public:
  explicit RoundingScope(Rounding rounding, bool flushes = false)
      : changes_(rounding != Rounding::nearest), flushes_(flushes) {
    if (changes_) set(rounding);
    if (flushes_) set_flushing(true);
  }
  ~RoundingScope() {
    if (changes_) set(Rounding::nearest);
    if (flushes_) set_flushing(false);
  }
  RoundingScope(const RoundingScope&) = delete;
  RoundingScope& operator=(const RoundingScope&) = delete;

 private:
  static void set(Rounding rounding);
  static void set_flushing(bool flushes);

  bool changes_;
  bool flushes_;
};

}  // namespace casebook::simulator
