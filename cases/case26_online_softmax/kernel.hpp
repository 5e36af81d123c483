#pragma once

// Softmax of each row of a row-major matrix: exp(x) over the row's sum of exp(x). A logit is either
// live, and then any finite float, or masked: minus infinity, whose probability is 0. Each row has
// a live logit.
//
// Both pointers are device memory, and the logits stay as they are. There are from 1 to 100,000
// rows and from 1 to 262,144 columns, with at most 2^26 logits in all.
void online_softmax(const float* logits, float* probabilities, int rows, int columns);
