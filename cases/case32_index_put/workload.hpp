#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "harness/device_buffer.hpp"
#include "kernel.hpp"

// Owns a tensor's elements.
template <typename T>
class Storage {
 public:
  Storage(std::vector<T> elements, Device device)
      : host_(std::move(elements)),
        gpu_(device == Device::kGpu ? host_ : std::vector<T>{}),
        device_(device) {}

  Tensor<T> output() {
    return {device_ == Device::kGpu ? gpu_.data() : host_.data(), size(), device_};
  }

  Tensor<const T> input() const {
    return {device_ == Device::kGpu ? gpu_.data() : host_.data(), size(), device_};
  }

  std::vector<T> read() const { return device_ == Device::kGpu ? gpu_.download() : host_; }

 private:
  std::int64_t size() const { return static_cast<std::int64_t>(host_.size()); }

  std::vector<T> host_;
  harness::DeviceBuffer<T> gpu_;
  Device device_;
};

inline std::vector<float> put_on_cpu(std::vector<float> target,
                                     const std::vector<std::int64_t>& indices,
                                     const std::vector<float>& values, bool accumulate) {
  for (std::size_t i = 0; i < indices.size(); ++i) {
    target[indices[i]] = values[i] + (accumulate ? target[indices[i]] : 0);
  }
  return target;
}

inline const char* name_of(Status status) {
  if (status == Status::kOk) return "kOk";
  return status == Status::kSizeMismatch ? "kSizeMismatch" : "kWrongDevice";
}
