#pragma once

#include <cstdint>

enum class Device { kCpu, kGpu };

// A view of a one-dimensional tensor.
template <typename T>
struct Tensor {
  T* data;
  std::int64_t size;
  Device device;
};

// A call that is refused changes nothing, and leaves the GPU fit for use.
enum class Status {
  kOk,
  kSizeMismatch,  // There is not one value for each index.
  kWrongDevice,   // A tensor is not on the GPU.
};

// Queues target[indices[i]] = values[i] for each i, or += with `accumulate`. The indices lie within
// the target, and repeat only with `accumulate`. There are from 1 to a million of them, and the
// target may fill the device.
Status index_put(Tensor<float> target, Tensor<const std::int64_t> indices,
                 Tensor<const float> values, bool accumulate);
