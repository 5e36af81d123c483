#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>
#include <vector>

namespace harness {

// A linear congruential generator. Unlike <random>'s distributions, it gives the same values with
// every standard library, so a failure quoted by a learner can be reproduced.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) { next(); }

  // An integer from `low` to `high` inclusive (at most 2^32 values), or a real between them.
  template <typename T>
  T between(T low, T high) {
    if constexpr (std::is_floating_point_v<T>) {
      return low + (high - low) * static_cast<T>(next() >> 8) / T{1 << 24};
    } else {
      // NOLINTNEXTLINE(bugprone-signed-char-misuse): an int8_t is a number, and keeps its sign.
      const auto start = static_cast<std::uint64_t>(low);
      const std::uint64_t count = static_cast<std::uint64_t>(high) - start + 1;
      return static_cast<T>(start + (next() * count >> 32));
    }
  }

 private:
  std::uint64_t next() {
    state_ = state_ * 6364136223846793005ULL + 1442695040888963407ULL;
    return state_ >> 32;
  }

  std::uint64_t state_;
};

template <typename T>
std::vector<T> random_values(std::size_t count, T low, T high, std::uint64_t seed = 1) {
  Random random(seed);
  std::vector<T> values(count);
  for (T& value : values) value = random.between(low, high);
  return values;
}

// 0 to count - 1, shuffled.
template <typename T>
std::vector<T> random_permutation(std::size_t count, std::uint64_t seed = 1) {
  Random random(seed);
  std::vector<T> values(count);
  for (std::size_t i = 0; i < count; ++i) {
    values[i] = static_cast<T>(i);
    std::swap(values[i], values[random.between<std::size_t>(0, i)]);
  }
  return values;
}

}  // namespace harness
