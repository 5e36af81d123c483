#include "kernel.hpp"

constexpr int kThreads = 256;

struct Assign {
  __device__ void operator()(float* element, float value) const { *element = value; }
};

struct Add {
  __device__ void operator()(float* element, float value) const { atomicAdd(element, value); }
};

template <typename Update>
__global__ void update_elements(float* target, const std::int64_t* indices, const float* values,
                                int count, Update update) {
  const int entry = blockIdx.x * blockDim.x + threadIdx.x;
  if (entry >= count) return;
  update(target + indices[entry], values[entry]);
}

// In a small target many entries meet, so each block adds up its own in shared memory first.
__global__ void add_by_block(float* target, int size, const std::int64_t* indices,
                             const float* values, int count) {
  __shared__ float sums[kThreads];
  sums[threadIdx.x] = 0;
  __syncthreads();
  const int entry = blockIdx.x * blockDim.x + threadIdx.x;
  if (entry < count) {
    const std::int64_t index = indices[entry];
    const float value = values[entry];
    atomicAdd(&sums[index], value);
  }
  __syncthreads();
  if (threadIdx.x < size) atomicAdd(&target[threadIdx.x], sums[threadIdx.x]);
}

static int blocks_for(int count) { return (count + kThreads - 1) / kThreads; }

template <typename... Tensors>
static bool can_launch_with(Tensors... tensors) {
  return ((tensors.device == Device::kGpu) && ...);
}

template <typename Update>
static Status for_each_entry(Tensor<float> target, Tensor<const std::int64_t> indices,
                             Tensor<const float> values, Update update) {
  if (!can_launch_with(target, indices, values)) return Status::kWrongDevice;
  const int count = static_cast<int>(indices.size);
  update_elements<<<blocks_for(count), kThreads>>>(target.data, indices.data, values.data, count,
                                                   update);
  return Status::kOk;
}

Status index_put(Tensor<float> target, Tensor<const std::int64_t> indices,
                 Tensor<const float> values, bool accumulate) {
  if (values.size != indices.size) return Status::kSizeMismatch;
  if (!accumulate) return for_each_entry(target, indices, values, Assign{});
  if (target.size > kThreads) return for_each_entry(target, indices, values, Add{});

  const int size = static_cast<int>(target.size);
  const int count = static_cast<int>(indices.size);
  add_by_block<<<blocks_for(count), kThreads>>>(target.data, size, indices.data, values.data,
                                                count);
  return Status::kOk;
}
