#pragma once

#include <cmath>
#include <cstddef>
#include <cstring>
#include <string>
#include <type_traits>
#include <vector>

#include "harness/device_buffer.hpp"
#include "harness/text.hpp"

// The simulator has it, and can then say which store wrote that element. CUDA's own runtime has
// not.
extern "C" __attribute__((weak)) void casebook_wrong_output(const void* buffer, std::size_t size,
                                                            std::size_t offset, const char* name);

namespace harness {

// A value passes within `absolute + relative * |expected|`. The default asks for equality.
struct Tolerance {
  double absolute = 0;
  double relative = 0;
};

// Asks whether the value is near, never whether it is far, so that NaN fails.
template <typename T>
bool is_close(T actual, T expected, Tolerance tolerance) {
  if (actual == expected) return true;
  const auto wanted = static_cast<double>(expected);
  const double allowed = tolerance.absolute + tolerance.relative * std::fabs(wanted);
  return allowed > 0 && std::isfinite(wanted) &&
         std::fabs(static_cast<double>(actual) - wanted) <= allowed;
}

// Only floating-point poison stands out: all ones is an ordinary integer.
template <typename T>
bool is_poison(T value) {
  T poison;
  std::memset(&poison, kPoisonByte, sizeof(T));
  // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): only its bits tell one NaN from another.
  return std::is_floating_point_v<T> && std::memcmp(&value, &poison, sizeof(T)) == 0;
}

// Empty if `actual` agrees with the CPU reference. Otherwise: how many values differ, and the
// first few. `describe(i)` names element i and the input that it came from.
template <typename T, typename Describe>
std::string differences(const std::vector<T>& actual, const std::vector<T>& expected,
                        Describe describe, Tolerance tolerance = {}) {
  constexpr std::size_t kShown = 3;
  if (actual.size() != expected.size()) {
    return text("got ", actual.size(), " values, expected ", expected.size());
  }
  std::size_t wrong = 0;
  std::string examples;
  for (std::size_t i = 0; i < actual.size(); ++i) {
    if (is_close(actual[i], expected[i], tolerance) || ++wrong > kShown) continue;
    if (casebook_wrong_output != nullptr) {
      casebook_wrong_output(actual.data(), actual.size() * sizeof(T), i * sizeof(T),
                            text(describe(i)).c_str());
    }
    examples += text("\n  ", describe(i), ": got ", actual[i], ", expected ", expected[i],
                     is_poison(actual[i]) ? " (it was never written)" : "");
  }
  if (wrong == 0) return {};
  return text(wrong, " of ", actual.size(), " values differ from the CPU reference:", examples);
}

}  // namespace harness
