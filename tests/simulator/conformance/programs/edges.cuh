#pragma once

// The operands of the tables.
#include "table.cuh"

using Values = std::vector<u64>;

inline u64 bits_of(float value) {
  u32 bits;
  std::memcpy(&bits, &value, sizeof bits);
  return bits;
}

inline u64 bits_of(double value) {
  u64 bits;
  std::memcpy(&bits, &value, sizeof bits);
  return bits;
}

inline u64 random_bits(Random& random) {
  const u64 high = random.next();
  return high << 32 | random.next();
}

inline Values integer_edges(int width) {
  const u64 ones = ~0ULL >> (64 - width);
  const u64 most = ones >> 1;
  const u64 half = 1ULL << width / 2;
  Values values{0,        1,        2,        7,        31,         32,
                33,       64,       0x108,    half - 1, half,       most,
                most + 1, most + 2, ones - 6, ones,     0x00800000, 0x89abcdeffedc9a78};
  for (u64& value : values) value &= ones;
  return values;
}

/// Zeros, subnormals, the largest numbers, infinities, NaNs, and numbers whose results are ties.
inline Values float_edges(int exponent_bits, int fraction_bits) {
  const u64 unit = 1ULL << fraction_bits;
  const u64 sign = unit << exponent_bits;
  const u64 infinity = sign - unit;
  const u64 one = sign / 2 - unit;
  return {0,
          sign,
          1,
          sign + unit - 1,
          unit,
          unit + 1,
          one,
          sign + one,
          one + 1,
          one - 1, one - 2, one - unit,
          one + unit + unit / 2,
          sign + one + unit / 3,
          one - (fraction_bits + 1) * unit,
          infinity - 1,
          sign + infinity - unit,
          infinity,
          sign + infinity,
          infinity + unit / 2 + 5,
          sign + infinity + 3};
}

/// Every pair of the values with a varying third, then triples of `sign_and_fraction` bits at
/// random on top of `base`.
inline std::vector<Triple> all_pairs(const Values& values, u64 sign_and_fraction, u64 base = 0) {
  std::vector<Triple> triples;
  Random random;
  for (const u64 a : values) {
    for (const u64 b : values) triples.push_back({a, b, values[random.next() % values.size()]});
  }
  const auto draw = [&] { return base ^ (random_bits(random) & sign_and_fraction); };
  for (int i = 0; i < 16 || triples.size() % 32 != 0; ++i)
    triples.push_back({draw(), draw(), draw()});
  return triples;
}

inline std::vector<Triple> integer_pairs(int width) {
  return all_pairs(integer_edges(width), ~0ULL >> (64 - width));
}

inline std::vector<Triple> float_pairs(int exponent_bits, int fraction_bits) {
  const u64 unit = 1ULL << fraction_bits;
  const u64 sign = unit << exponent_bits;
  return all_pairs(float_edges(exponent_bits, fraction_bits), sign + 2 * unit - 1, sign / 2);
}

inline std::vector<Triple> singles(const Values& values) {
  std::vector<Triple> triples;
  for (size_t i = 0; i < values.size(); ++i) {
    triples.push_back({values[i], values[(7 * i + 3) % values.size()], 0});
  }
  return triples;
}

/// The edges of a float type, and both sides of each place where a conversion rounds or saturates.
template <typename Float>
std::vector<Triple> conversion_edges() {
  Values values = sizeof(Float) == 4 ? float_edges(8, 23) : float_edges(11, 52);
  for (const double place :
       {0.5,     1.5,     2.5,       127.5,     128.5,        255.5,    32767.5,  32768.5,
        65504.0, 65520.0, 65535.5,   0x1p31,    0x1p32,       0x1p63,   0x1p64,   0x1p-14,
        0x1p-25, 0x3p-25, 0x1.002p0, 0x1.006p0, 0x1.000001p0, 0x1p-126, 0x1p-150, 0x1.ffffffp127}) {
    const u64 bits = bits_of(static_cast<Float>(place));
    const u64 negative = bits_of(static_cast<Float>(-place));
    values.insert(values.end(), {bits - (bits != 0), bits, bits + 1, negative, negative + 1});
  }
  return singles(values);
}

/// The edges of a float type, and ordinary numbers of both signs up to `limit`.
template <typename Float>
std::vector<Triple> function_arguments(double limit) {
  Values values = sizeof(Float) == 4 ? float_edges(8, 23) : float_edges(11, 52);
  Random random;
  while (values.size() < 64) {
    const double fraction = random.next() * 0x1p-31 - 1;
    values.push_back(bits_of(static_cast<Float>(fraction * (values.size() % 2 == 0 ? 1 : limit))));
  }
  return singles(values);
}
