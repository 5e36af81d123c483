#pragma once

#include "simulator/ptx/syntax.hpp"

namespace casebook::simulator {

/// Writes out each instruction that moves a matrix to or from memory, on its own line of the
/// source. Every check, the recorder and the trace then see ordinary addresses, loads and stores.
///
///     wmma.load, wmma.store   `wmma.meet`, then each lane's addresses and its `ld` or `st`
///     ldmatrix                an `ld` of 16 bytes for each row, then `ldmatrix.deal`
///
/// A form that is not known stays as it is, and so is refused by its name.
void write_out_matrix_accesses(ptx::Body& body);

}  // namespace casebook::simulator
