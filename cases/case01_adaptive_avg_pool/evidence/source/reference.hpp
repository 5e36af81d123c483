#pragma once

#include <cstdint>

#include "kernel.hpp"

// One output of one plane, on the CPU.
inline float pooled_value(const float* plane, PlaneSize in, PlaneSize out, std::int64_t row,
                          std::int64_t column) {
  double sum = 0;
  double count = 0;
  for (auto y = row * in.height / out.height; y * out.height < (row + 1) * in.height; ++y) {
    for (auto x = column * in.width / out.width; x * out.width < (column + 1) * in.width; ++x) {
      sum += plane[y * in.width + x];
      ++count;
    }
  }
  return static_cast<float>(sum / count);
}
