#pragma once

#include <cstddef>
#include <span>

#include "simulator/machine/matrix/fragment.hpp"
#include "simulator/machine/modifiers.hpp"

namespace casebook::simulator {

/// What an mma or a wmma.mma computes. Its sources are the registers of A, B and C, in that order.
struct MatrixProduct {
  /// The most elements of a factor, and of an accumulator.
  static constexpr std::size_t largest_factor = 16 * 256;
  static constexpr std::size_t largest_accumulator = 256;

  MatrixShape shape;
  unsigned count = 1;  ///< of products side by side: see eight_lane_fragment
  Fragment a, b, c, d;
  unsigned terms_at_once = 0;             ///< that a tensor core adds before it rounds
  Rounding rounding = Rounding::nearest;  ///< of doubles
  bool saturates = false;                 ///< an integer result does
  bool counts_differences = false;        ///< `.xor.popc`
  bool is_sparse = false;                 ///< metadata and a selector follow C: see sparse.hpp

  /// How many elements a row of A has in the registers.
  unsigned terms() const { return is_sparse ? shape.k / 2 : shape.k; }
  std::size_t metadata_source() const { return a.registers + b.registers + c.registers; }
};

void multiply(const MatrixProduct& product, std::span<const Lanes<std::uint64_t>> sources,
              LaneRegisters results);

}  // namespace casebook::simulator
