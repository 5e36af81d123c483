#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "harness/cuda_check.hpp"

namespace harness {

// Every byte of a poisoned buffer: NaN as a float, half or double, and -1 as an integer.
inline constexpr int kPoisonByte = 0xff;

template <typename T>
std::vector<T> download(const T* first, std::size_t count) {
  std::vector<T> values(count);
  if (count == 0) return values;
  check(cudaMemcpy(values.data(), first, count * sizeof(T), cudaMemcpyDeviceToHost),
        "copying from the device");
  return values;
}

// Owns one cudaMalloc allocation of exactly `size` elements, so that a checker sees any overrun.
template <typename T>
class DeviceBuffer {
 public:
  // A copy of `values`.
  explicit DeviceBuffer(const std::vector<T>& values) : DeviceBuffer(values.size()) {
    upload(values);
  }

  // For an output: an element that the kernel skips cannot be right by accident.
  static DeviceBuffer poisoned(std::size_t size) {
    DeviceBuffer buffer(size);
    buffer.poison();
    return buffer;
  }

  // Never written, as initcheck needs. It costs the simulator nothing, however large it is.
  static DeviceBuffer uninitialized(std::size_t size) { return DeviceBuffer(size); }

  T* data() const { return memory_.get(); }
  std::size_t size() const { return size_; }

  // Treats the buffer as a window on a far larger array, starting at that array's element
  // `first`, and gives the array's address. A test reaches indices past 2^32 with a few bytes.
  T* array_starting_before(std::int64_t first) const {
    const auto address = reinterpret_cast<std::uintptr_t>(data());
    return reinterpret_cast<T*>(address - static_cast<std::uintptr_t>(first) * sizeof(T));
  }

  void poison() { fill_bytes(kPoisonByte); }

  void fill_bytes(int byte) {
    if (size_ != 0) check(cudaMemset(data(), byte, size_ * sizeof(T)), "filling a buffer");
  }

  void upload(const std::vector<T>& values, std::size_t first = 0) {
    if (values.empty()) return;
    check(cudaMemcpy(data() + first, values.data(), values.size() * sizeof(T),
                     cudaMemcpyHostToDevice),
          "copying to the device");
  }

  std::vector<T> download() const { return download(0, size_); }

  std::vector<T> download(std::size_t first, std::size_t count) const {
    return harness::download(data() + first, count);
  }

 private:
  struct Free {
    void operator()(T* pointer) const {
      if (!device_lost) cudaFree(pointer);
    }
  };

  explicit DeviceBuffer(std::size_t size) : size_(size) {
    if (size == 0) return;
    void* pointer = nullptr;
    check(cudaMalloc(&pointer, size * sizeof(T)),
          "allocating " + std::to_string(size * sizeof(T)) + " bytes");
    memory_.reset(static_cast<T*>(pointer));
  }

  std::size_t size_;
  std::unique_ptr<T, Free> memory_;
};

}  // namespace harness
