#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "harness/device_buffer.hpp"
#include "kernel.hpp"

// In every byte of a half, this makes 0.527. A mean of such values is that value again.
inline constexpr int kConstantByte = 0x38;
inline constexpr float kConstant = 0.52734375F;

inline std::int64_t rows_of(Shape shape) {
  return std::int64_t{shape.batch} * shape.sequence * shape.heads;
}
inline std::int64_t inputs_of(Shape shape) { return rows_of(shape) * 3 * kHeadSize; }
inline std::int64_t weights_of(Shape shape) { return rows_of(shape) * (2 * shape.window + 1); }

// Gives each request of up to `room` bytes an allocation of its own, so that a checker sees its
// end.
class DeviceArena : public Arena {
 public:
  explicit DeviceArena(std::size_t room) : room_(room) {}

  void* allocate(std::size_t bytes) override {
    requests.push_back(bytes);
    if (bytes > room_) return nullptr;
    return blocks.emplace_back(harness::DeviceBuffer<std::uint8_t>::uninitialized(bytes)).data();
  }

  std::vector<std::size_t> requests;
  std::vector<harness::DeviceBuffer<std::uint8_t>> blocks;

 private:
  std::size_t room_;
};
