#pragma once

// Softmax of each row of a row-major matrix: exp(x) over the row's sum of exp(x). The logits may
// be far larger or smaller than exp can take. Both pointers are device memory.
void row_softmax(const float* logits, float* probabilities, int rows, int columns);
