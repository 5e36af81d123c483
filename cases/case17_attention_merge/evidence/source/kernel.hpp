#pragma once

constexpr int kHeadSize = 32;

// output[query] is the sum over the keys of softmax(scores[query])[key] * values[key].
// Row-major device memory: scores is queries x keys, values is keys x kHeadSize, and output is
// queries x kHeadSize.
void attend(const float* scores, const float* values, float* output, int queries, int keys);
