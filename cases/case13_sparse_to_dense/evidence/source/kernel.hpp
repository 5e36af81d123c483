#pragma once

// Compressed sparse rows, in device memory. Row r holds the entries from row_offsets[r] up to, but
// not including, row_offsets[r + 1]. As in SciPy, the form need not be canonical: a row's entries
// come in any order, and a cell's value is the sum of the entries that name it.
struct CsrMatrix {
  int rows;     // At least 1.
  int columns;  // At least 1.
  int entries;  // From 0 to 2^30.
  const int* row_offsets;
  const int* column_indices;
  const int* values;
};

// Writes all rows x columns cells of `dense`, a row-major device array.
void sparse_to_dense(CsrMatrix matrix, int* dense);
