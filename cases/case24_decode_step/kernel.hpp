#pragma once

#include <cuda_runtime_api.h>

#include <vector>

constexpr int kMaxBatch = 256;

struct Request {
  int token;          // The last one that it has, below the vocabulary's size.
  float temperature;  // Above 0.
};

// What a server keeps from step to step. Its members are yours to change.
struct Decoder;

// `logits` is a row-major device array, vocabulary x vocabulary: row t scores each token as the
// one to follow t. The vocabulary has from 1 to 2,048 tokens. A program may have several decoders.
Decoder* create_decoder(const float* logits, int vocabulary, cudaStream_t stream);

// Queues one step on the decoder's stream, for 1 to kMaxBatch requests. Row r of the device array
// `scores` becomes the logits after request r's token, divided by its temperature. A caller may
// queue any number of steps, and other work between them, before it waits.
void decode_step(Decoder* decoder, const std::vector<Request>& batch, float* scores);

// Releases all that the decoder holds. The caller has waited for its stream.
void destroy_decoder(Decoder* decoder);
