#include <algorithm>
#include <cstdint>
#include <vector>

#include "harness/testing.hpp"
#include "kernel.hpp"
#include "reference.hpp"

namespace {

using harness::DeviceBuffer;
using harness::text;
using LowerBound = harness::DeviceTest;

template <typename Index>
void expect_found(const std::vector<int>& haystack, const std::vector<int>& needles) {
  const DeviceBuffer device_haystack(haystack);
  const DeviceBuffer device_needles(needles);
  const auto places = DeviceBuffer<Index>::poisoned(needles.size());
  const auto what = text(needles.size(), " needles in a haystack of ", haystack.size(), ", with ",
                         8 * sizeof(Index), "-bit indices");

  find_lower_bounds(device_haystack.data(), static_cast<int>(haystack.size()),
                    device_needles.data(), static_cast<int>(needles.size()),
                    {places.data(), sizeof(Index)});
  harness::finish("searching for " + what);

  const std::vector<Index> found = places.download();
  harness::expect_matches<std::int64_t>(
      what, {found.begin(), found.end()}, thrust_lower_bounds(haystack, needles),
      [&](int i) { return text("needle ", i, ", whose value is ", needles[i]); });
}

std::vector<int> sorted_values(int count) {
  auto values = harness::random_values(count, -300, 300, 2);
  std::sort(values.begin(), values.end());
  return values;
}

TEST_F(LowerBound, TheReportedExample) {
  expect_found<std::int32_t>({0, 1, 2, 3, 4}, {9, 1, 0, 2});
}

TEST_F(LowerBound, ManyNeedles) {
  expect_found<std::int32_t>(sorted_values(500), harness::random_values(300, -320, 320));
}

TEST_F(LowerBound, WideIndices) {
  expect_found<std::int64_t>(sorted_values(77), harness::random_values(130, -320, 320));
}

TEST_F(LowerBound, EmptyHaystack) { expect_found<std::int32_t>({}, {3, -1}); }

}  // namespace
