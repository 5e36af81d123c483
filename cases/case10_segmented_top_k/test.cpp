#include <algorithm>
#include <functional>
#include <string>
#include <vector>

#include "harness/testing.hpp"
#include "kernel.hpp"

namespace {

using SegmentedTopK = harness::DeviceTest;

void expect_top_k(const std::vector<int>& lengths, int k, Workspace& workspace) {
  const int segments = static_cast<int>(lengths.size());
  std::vector<int> offsets{0};
  for (const int length : lengths) offsets.push_back(offsets.back() + length);
  std::string input = harness::text("k = ", k, ", offsets");
  for (int i = 0; i <= std::min(segments, 8); ++i) input += harness::text(' ', offsets[i]);
  if (segments > 8) input += harness::text(" ... (", segments, " segments)");
  auto values = harness::random_values(offsets.back(), -20, 20, k);

  const harness::DeviceBuffer device_values(values);
  const harness::DeviceBuffer device_offsets(offsets);
  const auto top_values = harness::DeviceBuffer<int>::poisoned(segments * k);
  const auto top_offsets = harness::DeviceBuffer<int>::poisoned(segments + 1);
  segmented_top_k({device_values.data(), offsets.back(), device_offsets.data(), segments}, k,
                  workspace, top_values.data(), top_offsets.data());
  harness::finish("selecting with " + input);

  std::vector<int> expected_values;
  std::vector<int> expected_offsets{0};
  for (int segment = 0; segment < segments; ++segment) {
    const auto begin = values.begin() + offsets[segment];
    std::sort(begin, begin + lengths[segment], std::greater<>());
    expected_values.insert(expected_values.end(), begin, begin + std::min(k, lengths[segment]));
    expected_offsets.push_back(static_cast<int>(expected_values.size()));
  }
  harness::expect_matches(input, top_offsets.download(), expected_offsets,
                          [](std::size_t i) { return harness::text("top_offsets[", i, ']'); });
  harness::expect_matches(input, top_values.download(0, expected_values.size()), expected_values,
                          [](std::size_t i) { return harness::text("top_values[", i, ']'); });
}

TEST_F(SegmentedTopK, LongAndShortSegments) {
  Workspace workspace;
  expect_top_k({5, 1, 3, 140, 2}, 3, workspace);
}

TEST_F(SegmentedTopK, OneQuery) {
  Workspace workspace;
  expect_top_k({3, 0, 4}, 2, workspace);
}

TEST_F(SegmentedTopK, ManyQueries) {
  Workspace workspace;
  expect_top_k(harness::random_values(300, 1, 6), 4, workspace);
  expect_top_k({0, 5, 0, 0, 6, 2, 0}, 4, workspace);
  expect_top_k(harness::random_values(300, 0, 1), 4, workspace);
  std::vector<int> sparse(300);
  sparse[150] = 9;
  expect_top_k(sparse, 4, workspace);
}

}  // namespace
