#include "simulator/machine/matrix/sparse.hpp"

namespace casebook::simulator {

bool sparse_mma_has(MatrixShape shape, Element factor) {
  return shape.m == 16 && shape.k % 2 == 0 && factor != Element::b1 &&
         mma_has({shape.m, shape.n, shape.k / 2}, factor);
}

// Two bits choose a unit among four. A unit is a half or a byte, so a tf32 takes two, and two
// 4-bit integers share one.
SparseTerm sparse_term(const MatrixProduct& product, std::span<const Lanes<std::uint64_t>> sources,
                       Cell stored) {
  const bool is_whole = is_whole_number(product.a.element);
  const unsigned unit_bits = is_whole ? 8 : 16;
  const unsigned element_bits = bits_in(product.a.element);
  const unsigned unit = stored.column * element_bits / unit_bits;
  const unsigned is_lower_row = stored.row / 8;

  // Four lanes have the metadata of two rows, and the selector says which of them count.
  const unsigned words = product.terms() * element_bits / unit_bits / 8;
  const unsigned word = is_whole ? unit / 16 * 2 + is_lower_row : unit / 8;
  const unsigned shift = is_whole ? unit % 16 * 2 : is_lower_row * 16 + unit % 8 * 2;
  const auto selector = static_cast<unsigned>(sources[product.metadata_source() + 1][0]);
  const unsigned lane = stored.row % 8 * 4 + (selector * words + word) % 4;

  const auto choice = static_cast<unsigned>(sources[product.metadata_source()][lane] >> shift & 3);
  const unsigned first_bit =
      (unit / 2 * 4 + choice) * unit_bits + stored.column * element_bits % unit_bits;
  return {first_bit / element_bits, lane, 3U << shift};
}

}  // namespace casebook::simulator
