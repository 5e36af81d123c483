#include "kernel.hpp"

struct Params {
  Product product;
  const float* scales;
  volatile float* shares;  // heads x keys x head_size
  int* arrivals;           // One a gradient element. Null if the order of the sum is free.
};

// One block a key and query head, one thread a component.
__global__ void accumulate(Params params, int queries, int group) {
  const size_t keys = gridDim.x;
  const size_t head = blockIdx.y;
  const size_t plane = keys * blockDim.x;
  const size_t offset = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  const size_t element = head / group * plane + offset;

  float share = 0.0f;
  for (size_t row = head * queries; row < (head + 1) * queries; ++row) {
    share += params.product.weights[row * keys + blockIdx.x] *
             params.product.rows[row * blockDim.x + threadIdx.x];
  }
  if (params.scales != nullptr) share *= params.scales[head];
  if (params.arrivals == nullptr) {
    atomicAdd(&params.product.gradient[element], share);
    return;
  }

  // The last head of a group to arrive adds up the group's shares.
  params.shares[head * plane + offset] = share;
  __threadfence();
  if (atomicAdd(&params.arrivals[element], 1) != group - 1) return;
  __threadfence();
  double sum = 0.0;
  for (int i = 0; i < group; ++i) sum += params.shares[(head - head % group + i) * plane + offset];
  params.product.gradient[element] = static_cast<float>(sum);
}

void attention_backward(const Backward& problem, MemoryPool& pool) {
  const int group = problem.heads / problem.kv_heads;
  const size_t elements = size_t(problem.kv_heads) * problem.keys * problem.head_size;
  const auto shares = pool.zeros<float>(elements * group);
  Params key{problem.key, nullptr, shares.get(), nullptr};
  Params value{problem.value, nullptr, shares.get(), nullptr};

  if (problem.deterministic && group > 1) {
    const auto key_arrivals = pool.zeros<int>(elements);
    const auto value_arrivals = pool.zeros<int>(elements);
    key.arrivals = key_arrivals.get();
    value.arrivals = value_arrivals.get();
  }

  const auto scales = problem.head_scales ? pool.copy_of(problem.head_scales, problem.heads)
                                          : MemoryPool::Array<float>();
  key.scales = value.scales = scales.get();

  const dim3 blocks(problem.keys, problem.heads);
  for (const Params& params : {key, value}) {
    cudaMemsetAsync(params.product.gradient, 0, elements * sizeof(float));
    accumulate<<<blocks, problem.head_size>>>(params, problem.queries, group);
  }
}
