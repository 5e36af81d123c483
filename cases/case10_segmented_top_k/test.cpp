#include <algorithm>
#include <climits>
#include <functional>
#include <string>
#include <vector>

#include "harness/testing.hpp"
#include "kernel.hpp"

namespace {

using harness::DeviceBuffer;
using harness::random_values;
using harness::text;
using SegmentedTopK = harness::DeviceTest;

constexpr int kMostSegments = 100'000;

std::vector<int> offsets_of(const std::vector<int>& lengths) {
  std::vector<int> offsets{0};
  for (const int length : lengths) offsets.push_back(offsets.back() + length);
  return offsets;
}

// A query on the device, with room for its result.
struct Query {
  // Few different values, so that many tie.
  Query(const std::vector<int>& lengths, int k)
      : Query(lengths, k, random_values(offsets_of(lengths).back(), -20, 20, k)) {}

  Query(const std::vector<int>& lengths, int k, const std::vector<int>& values)
      : k(k),
        segments(static_cast<int>(lengths.size())),
        offsets(offsets_of(lengths)),
        values(values) {}

  std::string name() const {
    std::string words = text("k = ", k, ", offsets");
    for (int i = 0; i <= std::min(segments, 8); ++i) words += text(' ', offsets[i]);
    return segments > 8 ? text(words, " ... (", segments, " segments)") : words;
  }

  void run(Workspace& workspace) const {
    segmented_top_k({device_values.data(), offsets.back(), device_offsets.data(), segments}, k,
                    workspace, top_values.data(), top_offsets.data());
  }

  std::vector<int> top_of(int segment) const {
    std::vector<int> top(values.begin() + offsets[segment], values.begin() + offsets[segment + 1]);
    std::sort(top.begin(), top.end(), std::greater<>());
    top.resize(std::min<std::size_t>(top.size(), k));
    return top;
  }

  int k;
  int segments;
  std::vector<int> offsets;
  std::vector<int> values;
  DeviceBuffer<int> device_offsets{offsets};
  DeviceBuffer<int> device_values{values};
  DeviceBuffer<int> top_values = DeviceBuffer<int>::poisoned(segments * k);
  DeviceBuffer<int> top_offsets = DeviceBuffer<int>::poisoned(segments + 1);
};

std::string name_of_offset(std::size_t i) { return text("top_offsets[", i, ']'); }
std::string name_of_value(std::size_t i) { return text("top_values[", i, ']'); }

void expect_top_k(const Query& query, Workspace& workspace) {
  query.run(workspace);
  harness::finish("selecting with " + query.name());

  std::vector<int> values;
  std::vector<int> offsets{0};
  for (int segment = 0; segment < query.segments; ++segment) {
    for (const int value : query.top_of(segment)) values.push_back(value);
    offsets.push_back(static_cast<int>(values.size()));
  }
  harness::expect_matches(query.name(), query.top_offsets.download(), offsets, name_of_offset);
  harness::expect_matches(query.name(), query.top_values.download(0, values.size()), values,
                          name_of_value);
}

// Three values in the middle segment, and none in the others.
std::vector<int> sparse_lengths(int segments) {
  std::vector<int> lengths(segments);
  lengths[segments / 2] = 3;
  return lengths;
}

TEST_F(SegmentedTopK, LongAndShortSegments) {
  Workspace workspace;
  expect_top_k({{5, 1, 3, 140, 2}, 3}, workspace);
  expect_top_k({{4, 2}, 3, {0, INT_MIN, INT_MAX, INT_MIN, INT_MAX, INT_MAX - 1}}, workspace);
  for (const int size : harness::edge_sizes(1, 300, {128})) {
    expect_top_k({{size}, 2}, workspace);
    expect_top_k({{40, 1, 130}, size}, workspace);
  }
}

TEST_F(SegmentedTopK, AsReported) {
  const std::vector<int> values{40, 10, 20, 70, 30, 60, 50};
  Workspace workspace;
  expect_top_k({{3, 0, 4}, 2, values}, workspace);
  expect_top_k({{2, 3, 2}, 2, values}, workspace);
  expect_top_k({{3, 0, 4}, 2, values}, workspace);
}

TEST_F(SegmentedTopK, ManyQueries) {
  Workspace workspace;
  for (const int segments : harness::edge_sizes(1, 1025, {128}, 2)) {
    expect_top_k({random_values(segments, 1, 3), 2}, workspace);
    expect_top_k({sparse_lengths(segments), 2}, workspace);
  }
  expect_top_k({random_values(300, 0, 6), 4}, workspace);
  expect_top_k({{0, 5, 0, 0, 6, 2, 0}, 4}, workspace);
  expect_top_k({random_values(300, 0, 1), 4}, workspace);
}

TEST_F(SegmentedTopK, TwoCallers) {
  Workspace first;
  Workspace second;
  expect_top_k({{2, 3, 2}, 2}, first);
  expect_top_k({{3, 0, 4}, 2}, second);
  expect_top_k({{3, 0, 4}, 2}, first);
}

TEST_F(SegmentedTopK, RepeatedQuery) {
  const Query query({3, 0, 4}, 2);
  Workspace workspace;
  harness::expect_no_growth(query.name(), [&] { query.run(workspace); });

  const harness::Calls calls = harness::calls_made_by([&] { query.run(workspace); });
  harness::finish("selecting with " + query.name());
  for (const char* name : {"cudaFree", "cudaMemcpy", "cudaDeviceSynchronize"}) {
    if (calls.count(name) == 0) continue;
    harness::remark(text("Each query calls ", name, ", which makes the host wait. With a ",
                         "workspace that is large enough, a query can just be queued."));
  }
}

TEST_F(SegmentedTopK, LargestNumberOfSegments) {
  Workspace workspace;
  expect_top_k({std::vector<int>(kMostSegments, 1), 1}, workspace);
  expect_top_k({sparse_lengths(kMostSegments), 1}, workspace);
}

// A sample ends at the first launch that needs another's results, so no output shows how far it
// got. But a launch of so many short blocks that leaves sizes in the workspace leaves some in each
// part.
void expect_last_segments_measured(const Query& query, const Workspace& workspace,
                                   const std::vector<harness::LaunchRecord>& launches) {
  if (launches.empty() || !launches[0].has_many_blocks()) return;
  if (workspace.capacity < query.segments) return;
  const std::vector<int> sizes = harness::download(workspace.sizes, query.segments);
  const auto last_tenth = sizes.end() - query.segments / 10;
  if (std::count(sizes.begin(), last_tenth, query.k) < 100) return;
  if (std::count(last_tenth, sizes.end(), query.k) != 0) return;
  ADD_FAILURE() << query.name() << ": no block reaches the last segments";
}

TEST_F(SegmentedTopK, LargestNumberOfValues) {
  const Query query(std::vector<int>(kMostSegments, 100), 1);
  Workspace workspace;
  harness::Calls calls;
  const harness::Sample sample(
      query.name(), {}, [&] { calls = harness::calls_made_by([&] { query.run(workspace); }); });
  const auto offset = [](std::size_t i) { return static_cast<int>(i); };
  const auto value = [&](std::size_t i) { return query.top_of(static_cast<int>(i))[0]; };
  harness::expect_right(sample.compare(query.top_offsets, offset, name_of_offset));
  harness::expect_right(sample.compare(query.top_values, value, name_of_value));
  expect_last_segments_measured(query, workspace, calls.launches);
}

}  // namespace
