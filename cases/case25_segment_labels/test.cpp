#include <climits>
#include <vector>

#include "harness/testing.hpp"
#include "workload.hpp"

namespace {

using SegmentLabels = harness::DeviceTest;

constexpr int kMost = 100'000;

void expect_labels(const std::vector<int>& offsets, bool pooled = false) {
  const QueryOutcome outcome = run_query(offsets, pooled);
  harness::expect_right(outcome.labels);
  harness::expect_right(outcome.prices);
}

// Every element is in one list.
std::vector<int> one_full_list(int segments, int full, int elements) {
  std::vector<int> offsets(full + 1, 0);
  offsets.resize(segments + 1, elements);
  return offsets;
}

TEST_F(SegmentLabels, FewLists) {
  expect_labels({0, 1});
  expect_labels({0, 3, 4, 9});
  expect_labels({0, 0, 0, 2, 2, 2, 40});
}

TEST_F(SegmentLabels, AsReported) {
  for (const bool pooled : {true, false}) {
    for (const int elements : {64, 63}) expect_labels(random_offsets(9, elements, 7), pooled);
  }
}

TEST_F(SegmentLabels, ManyColumns) {
  harness::Random random(1);
  for (const int size : harness::edge_sizes(1, 1025, {64, 128})) {
    expect_labels(random_offsets(size, random.between(1, 200), size));
    expect_labels(random_offsets(random.between(1, 200), size, size));
    for (const int full : {0, size / 2, size - 1}) expect_labels(one_full_list(size, full, 5));
  }
}

TEST_F(SegmentLabels, Slices) {
  for (const int first : {1, 40, 1000, INT_MAX - 64}) {
    std::vector<int> offsets = random_offsets(9, 64, 7);
    for (int& offset : offsets) offset += first;
    expect_labels(offsets);
  }
}

TEST_F(SegmentLabels, RepeatedCalls) {
  const harness::DeviceBuffer<int> offsets(std::vector<int>{0, 3, 4, 9});
  const auto labels = harness::DeviceBuffer<int>::poisoned(9);
  harness::expect_no_growth("offsets 0 3 4 9", [&] {
    label_segments({offsets.data(), 3, 9}, labels.data());
  });
}

TEST_F(SegmentLabels, LargestColumns) {
  expect_labels(random_offsets(kMost, kMost, 1));
  expect_labels(one_full_list(kMost, 0, 1));
  expect_labels(one_full_list(kMost, kMost - 1, 1));
  expect_labels({0, kMost, kMost});
}

}  // namespace
