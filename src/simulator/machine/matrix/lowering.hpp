#pragma once

#include "simulator/ptx/syntax.hpp"

namespace casebook::simulator {

/// Writes out each instruction that moves a matrix to or from memory, on its own line of the
/// source. Every check, the recorder and the trace then see ordinary addresses, loads and stores.
///
///     wmma.load, wmma.store   each lane's addresses, and its `ld` or `st`
///     ldmatrix                an `ld` of 16 bytes in each lane that names a row, then
///     `ldmatrix.deal`
///
/// On a GPU the warp makes these accesses as one, so a `wmma.meet` stands before and after them.
/// A form that is not known stays as it is, and so is refused by its name.
void write_out_matrix_accesses(ptx::Body& body);

}  // namespace casebook::simulator
