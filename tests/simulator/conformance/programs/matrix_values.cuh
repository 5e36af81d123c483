#pragma once

// The elements of matrices, as bits. Each block of a launch gets another mix of values.
#include "edges.cuh"

/// An integer has no exponent.
struct Format {
  int bits;
  int exponent_bits = 0;
};

constexpr Format f16{16, 5}, bf16{16, 8}, f32{32, 8}, f64{64, 11}, s32{32}, packed{8};

enum Mix { eighths, ordinary, far_apart, tiny, with_edges, zeros, mix_count };
constexpr const char* mix_names[] = {"eighths", "ordinary", "far apart", "tiny", "edges", "zeros"};

inline u64 draw(Format format, int mix, Random& random) {
  const u64 bits = random_bits(random) >> (64 - format.bits);
  // Sums of integers start near both ends of their range.
  if (format.exponent_bits == 0)
    return format.bits == 32 && mix % 2 == 0 ? 0x7fffff00 + bits % 512 : bits;
  const int fraction_bits = format.bits - 1 - format.exponent_bits;
  const u64 sign = bits >> (format.bits - 1) << (format.bits - 1);
  const u64 fraction = bits % (1ULL << fraction_bits);
  const u64 bias = (1ULL << (format.exponent_bits - 1)) - 1;
  const unsigned choice = random.next();
  const auto with_exponent = [&](u64 field) { return sign | field << fraction_bits | fraction; };
  if (mix == eighths) return with_exponent(bias - choice % 2) >> (fraction_bits - 1) << (fraction_bits - 1);
  if (mix == zeros || (mix == far_apart && choice % 3 != 0)) return sign;
  if (mix == far_apart) return with_exponent(choice % (2 * bias + 1));
  if (mix == tiny) return with_exponent(choice % 8 == 0 ? bias - 4 : choice % 3);
  // Which NaN a double passes on is not fixed.
  if (mix == with_edges && choice % 16 == 0 && format.bits != 64) {
    const Values edges = float_edges(format.exponent_bits, fraction_bits);
    return edges[random.next() % edges.size()];
  }
  return with_exponent(bias - 3 + choice % 6);
}

/// Room for any tile or fragment of one warp.
constexpr int tile_bytes = 4096;

/// A tile for each mix.
inline std::vector<char> tiles_of(Format format, u64 seed) {
  Random random{seed};
  std::vector<char> bytes(mix_count * tile_bytes);
  for (size_t at = 0; at < bytes.size(); at += format.bits / 8) {
    const u64 bits = draw(format, at / tile_bytes, random);
    std::memcpy(&bytes[at], &bits, format.bits / 8);
  }
  return bytes;
}

struct Tiles {
  const char *a, *b, *c;
  char* d;

  __device__ Tiles of_block() const {
    const int offset = blockIdx.x * tile_bytes;
    return {a + offset, b + offset, c + offset, d + offset};
  }
};

inline void run_product(const char* name, void (*kernel)(Tiles), Format factor, Format addend,
                        int mixes = mix_count) {
  const Buffer<char> a(tiles_of(factor, 1)), b(tiles_of(factor, 2)), c(tiles_of(addend, 3));
  const Buffer<char> d(mix_count * tile_bytes);
  kernel<<<mixes, 32>>>({a, b, c, d});
  const std::vector<char> results = d.read();
  for (int mix = 0; mix < mixes; ++mix) {
    std::printf("%s, ", name);
    const auto first = results.begin() + mix * tile_bytes;
    print_digest(mix_names[mix], std::vector<char>(first, first + tile_bytes));
  }
}
