#include "choose.cuh"
#include "combine.cuh"
#include "kernel.hpp"
#include "place.cuh"

constexpr int kBlocksPerExpert = 4;

// The arrays that lie in the caller's scratch, one after another.
struct Stages {
  float* logits;  // tokens x kExperts
  int* chosen;    // tokens x kChoices, like the next three
  float* shares;
  int* token_of_row;
  int* row_of_slot;
  float* results;  // (tokens x kChoices) x width
};

std::size_t scratch_bytes(int tokens, int width) {
  const int slots = tokens * kChoices;
  return (tokens * kExperts + slots + slots * width) * sizeof(float) + 3 * slots * sizeof(int);
}

static Stages stages_in(void* scratch, int tokens) {
  const int slots = tokens * kChoices;
  Stages stages;
  stages.logits = static_cast<float*>(scratch);
  stages.chosen = reinterpret_cast<int*>(stages.logits + tokens * kExperts);
  stages.shares = reinterpret_cast<float*>(stages.chosen + slots);
  stages.token_of_row = reinterpret_cast<int*>(stages.shares + slots);
  stages.row_of_slot = stages.token_of_row + slots;
  stages.results = reinterpret_cast<float*>(stages.row_of_slot + slots);
  return stages;
}

// Keeps the first error, with the launch that it followed.
static void check_launch(const char* kernel, Status& status) {
  if (status.error == cudaSuccess) status = {cudaGetLastError(), kernel};
}

Status run_layer(Batch batch, Weights weights, void* scratch, float* output, int* loads) {
  const int tokens = batch.tokens;
  const auto [logits, chosen, shares, token_of_row, row_of_slot, results] =
      stages_in(scratch, tokens);
  Status status{cudaSuccess, ""};

  compute_logits<<<tokens, kLanes>>>(batch, weights.router, logits);
  check_launch("compute_logits", status);
  const int blocks = (tokens + kLanes - 1) / kLanes;
  choose_experts<<<blocks, kLanes>>>(logits, tokens, chosen, shares);
  check_launch("choose_experts", status);

  count_loads<<<kExperts, kLanes>>>(chosen, tokens, loads);
  check_launch("count_loads", status);
  place_tokens<<<kExperts, kLanes>>>(chosen, tokens, loads, token_of_row, row_of_slot);
  check_launch("place_tokens", status);

  const dim3 grid(kBlocksPerExpert, kExperts);
  run_experts<<<grid, kLanes>>>(batch, weights, loads, token_of_row, results);
  check_launch("run_experts", status);
  combine_results<<<tokens, kLanes>>>(batch, results, row_of_slot, shares, output);
  check_launch("combine_results", status);
  normalize_rows<<<tokens, kLanes>>>(output, batch.width);
  check_launch("normalize_rows", status);

  if (status.error == cudaSuccess) status.error = cudaDeviceSynchronize();
  return status;
}
