#pragma once

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <vector>

#include "harness/data.hpp"

namespace harness {

inline constexpr std::int64_t kTwoTo31 = std::int64_t{1} << 31;
inline constexpr std::int64_t kTwoTo32 = std::int64_t{1} << 32;
// The most blocks that a grid has along y or z.
inline constexpr int kGridLimit = 65'535;

// The sizes from `least` to `most` at which kernels go wrong: both ends, either side of a warp and
// of each of `limits` (a block, a tile), and `seeded` others. In order, each once.
inline std::vector<int> edge_sizes(int least, int most, std::initializer_list<int> limits = {},
                                   int seeded = 3) {
  std::vector<int> sizes = {least, least + 1, most, 31, 32, 33};
  for (const int limit : limits) sizes.insert(sizes.end(), {limit - 1, limit, limit + 1});
  Random random(most);
  for (int i = 0; i < seeded; ++i) sizes.push_back(random.between(least, most));
  const auto is_outside = [&](int size) { return size < least || size > most; };
  sizes.erase(std::remove_if(sizes.begin(), sizes.end(), is_outside), sizes.end());
  std::sort(sizes.begin(), sizes.end());
  sizes.erase(std::unique(sizes.begin(), sizes.end()), sizes.end());
  return sizes;
}

}  // namespace harness
