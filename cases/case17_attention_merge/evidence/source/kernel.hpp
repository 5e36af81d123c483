#pragma once

constexpr int kHeadSize = 32;

// output[query] is the sum over the keys of softmax(scores[query])[key] * values[key].
// Row-major device memory: scores is queries x keys, values is keys x kHeadSize, and output is
// queries x kHeadSize. There are 1 to 2^20 queries, 1 to 2^17 keys, and fewer than 2^31 scores, all
// finite. From 128 keys on, one warp is too slow: each query of a small batch gets several.
void attend(const float* scores, const float* values, float* output, int queries, int keys);
