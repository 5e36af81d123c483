#pragma once

struct EmbeddingShape {
  int rows;     // Of the table: the size of the vocabulary.
  int columns;  // Floats in a row.
  int tokens;
};

// Sets each row of `table_gradient` (rows x columns) to the sum of the rows of `output_gradient`
// (tokens x columns) whose token id names it, or to zero if none does. There are from 1 to 100
// million rows, and from 1 to a million columns and tokens. All pointers are device pointers.
void embedding_gradient(EmbeddingShape shape, const int* token_ids, const float* output_gradient,
                        float* table_gradient);
