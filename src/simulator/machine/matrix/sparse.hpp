#pragma once

#include <cstdint>
#include <span>

#include "simulator/machine/matrix/product.hpp"

// In mma.sp, A holds half of each row's elements, and a word of metadata says which.
namespace casebook::simulator {

/// Whether sm_80 has that sparse shape for factors of that type.
bool sparse_mma_has(MatrixShape shape, Element factor);

/// Where one of A's stored elements belongs, and the bits of metadata that say so.
struct SparseTerm {
  unsigned column = 0;
  unsigned lane = 0;
  std::uint32_t bits = 0;
};

/// `stored` is its place in A as the registers hold it. `sources` are all of the instruction's.
SparseTerm sparse_term(const MatrixProduct& product, std::span<const Lanes<std::uint64_t>> sources,
                       Cell stored);

}  // namespace casebook::simulator
