#pragma once

#include <array>
#include <span>

#include "simulator/machine/matrix/product.hpp"
#include "simulator/machine/warp.hpp"

// All 32 lanes of a warp come to the same matrix instruction, and run it together.
namespace casebook::simulator {

/// The handler of every instruction whose meeting is Meeting::matrix.
void execute_matrix(Warp& warp, const Instruction& instruction, LaneMask lanes);
/// Completes one that all lanes have reached, or that no other lane can reach any more.
void finish_matrix_meeting(Warp& warp);

using MatrixSources = std::array<Lanes<std::uint64_t>, 24>;

/// Fills in as many as the strands' instruction has. They may be in different calls.
void gather_sources(const Warp& warp, std::span<const Strand> strands, MatrixSources& sources);

/// The strand is at an Opcode::matrix_product.
inline const MatrixProduct& product_at(const Strand& strand) {
  return *strand.activation->function->matrix_products[strand.at->detail];
}

/// Sixteen bits of an instruction's sources or destinations.
struct HalfPlace {
  unsigned operand = 0;
  unsigned lane = 0;
  unsigned half = 0;
};

/// Where an Opcode::matrix_exchange takes that part of its destinations from.
HalfPlace dealt_from(const Instruction& exchange, HalfPlace destination);

}  // namespace casebook::simulator
