#pragma once

// Softmax of each row of a row-major matrix: exp(x) over the row's sum of exp(x). The logits are
// finite, but may be far larger or smaller than exp can take. Both pointers are device memory.
// There are from 1 to 10 million rows, and from 1 to a million columns.
void row_softmax(const float* logits, float* probabilities, int rows, int columns);
