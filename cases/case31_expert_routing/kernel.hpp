#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>

constexpr int kExperts = 8;
constexpr int kChoices = 2;

// Each is a device array of kExperts x width. Expert e turns value x of column c into
// max(0, x * gain[e][c] + bias[e][c]), which stands in for a whole feed-forward network.
struct Weights {
  const float* router;
  const float* gain;
  const float* bias;
};

// A device array of `tokens` x `width`, with from 1 to 2048 tokens and a width from 1 to 256.
struct Batch {
  const float* values;
  int tokens;
  int width;
};

struct Status {
  cudaError_t error;
  const char* launch;  // The kernel to report, if there is an error.
};

std::size_t scratch_bytes(int tokens, int width);

// A token's logit for an expert is its dot product with that row of the router, and its scores are
// the softmax of its logits. It goes to the kChoices experts with the best scores; of equals, to
// the lower. Their results, each times its score, are added to the token, and that sum is divided
// by sqrt(mean square + 1e-6) to give its row of `output`. loads[e] is how many tokens expert e
// got.
//
// That holds for a token whose values and logits lie within -30 and 30. Any other may get any row
// of output, but it too goes to kChoices different experts, and it disturbs no other token.
//
// `scratch` is device memory of scratch_bytes(), which the caller also lends to other layers. The
// call returns when the work is done.
Status run_layer(Batch batch, Weights weights, void* scratch, float* output, int* loads);
