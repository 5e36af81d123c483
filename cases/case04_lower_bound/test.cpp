#include <algorithm>
#include <climits>
#include <cstdint>
#include <string>
#include <vector>

#include "harness/testing.hpp"
#include "kernel.hpp"
#include "reference.hpp"

namespace {

using harness::DeviceBuffer;
using harness::text;
using LowerBound = harness::DeviceTest;

template <typename Index>
void search(const DeviceBuffer<int>& haystack, const DeviceBuffer<int>& needles,
            const DeviceBuffer<Index>& places) {
  find_lower_bounds(haystack.data(), static_cast<int>(haystack.size()), needles.data(),
                    static_cast<int>(needles.size()), {places.data(), sizeof(Index)});
}

template <typename Index>
void expect_found(const std::vector<int>& haystack, const std::vector<int>& needles) {
  const DeviceBuffer device_haystack(haystack);
  const DeviceBuffer device_needles(needles);
  const auto places = DeviceBuffer<Index>::poisoned(needles.size());
  const auto what = text(needles.size(), " needles in a haystack of ", haystack.size(), ", with ",
                         8 * sizeof(Index), "-bit indices");
  search(device_haystack, device_needles, places);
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

std::vector<int> random_needles(int count) { return harness::random_values(count, -320, 320); }

TEST_F(LowerBound, AsReported) {
  expect_found<std::int32_t>({0, 1, 2, 3, 4}, {9, 1, 0, 2});
  // The compiled code is the same with and without this mistake, so every pass has to say it.
  harness::remark(
      "No run can show a reference to a temporary that ended inside a function that is still "
      "running, so check that by reading. While a Query refers into its iterator, marking "
      "operator[] __forceinline__ or writing `auto query = *(first + i);` only hides the bug.");
}

TEST_F(LowerBound, ManyNeedles) {
  expect_found<std::int32_t>(sorted_values(500), random_needles(300));
}

TEST_F(LowerBound, WideIndices) {
  expect_found<std::int64_t>(sorted_values(77), random_needles(130));
}

TEST_F(LowerBound, EmptyHaystack) { expect_found<std::int32_t>({}, {3, -1}); }

TEST_F(LowerBound, ExtremeValues) {
  expect_found<std::int32_t>({INT_MIN, INT_MIN, 0, INT_MAX, INT_MAX}, {INT_MAX, INT_MIN, 0, 1});
  expect_found<std::int64_t>(std::vector<int>(40, 7), {INT_MAX, INT_MIN, 6, 7, 8});
}

TEST_F(LowerBound, ManySizes) {
  for (const int size : harness::edge_sizes(1, 130, {16, kSearchThreads})) {
    expect_found<std::int32_t>(sorted_values(size), random_needles(30));
    expect_found<std::int64_t>(sorted_values(20), random_needles(size));
  }
}

TEST_F(LowerBound, RepeatedCalls) {
  const DeviceBuffer haystack(sorted_values(20));
  const DeviceBuffer needles(random_needles(5));
  const auto places = DeviceBuffer<std::int32_t>::poisoned(needles.size());
  harness::expect_no_growth("5 needles in a haystack of 20",
                            [&] { search(haystack, needles, places); });
}

// Zeros, and then 1 to 100.
TEST_F(LowerBound, LargeHaystack) {
  constexpr int kZeros = INT_MAX - 100;
  std::vector<int> counted(100);
  for (int i = 0; i < 100; ++i) counted[i] = i + 1;
  auto haystack = DeviceBuffer<int>::uninitialized(INT_MAX);
  haystack.fill_bytes(0);
  haystack.upload(counted, kZeros);
  const std::vector<int> values{0, 1, 50, 100, 101};
  const DeviceBuffer needles(values);
  const auto places = DeviceBuffer<int>::poisoned(values.size());
  const auto what = text("5 needles in a haystack of ", INT_MAX);

  // Every answer is required: only a search that reads the whole haystack is cut short.
  const harness::Sample sample(what, {}, [&] { search(haystack, needles, places); });
  const auto found = places.download();
  harness::expect_matches(what, found, {0, kZeros, kZeros + 49, kZeros + 99, INT_MAX}, [&](int i) {
    return text("the needle ", values[i], found[i] == -1 ? ", not found in time" : "");
  });
}

// The most that there can be. All but the last few are 0.
TEST_F(LowerBound, LargeNumberOfNeedles) {
  constexpr std::size_t kZeros = 100'000'000 - 70;
  const auto values = sorted_values(20);
  const auto last = random_needles(70);
  const DeviceBuffer haystack(values);
  auto needles = DeviceBuffer<int>::uninitialized(kZeros + last.size());
  needles.fill_bytes(0);
  needles.upload(last, kZeros);
  const auto places = DeviceBuffer<std::int64_t>::poisoned(needles.size());
  const harness::Sample sample(text(needles.size(), " needles in a haystack of 20"), {},
                               [&] { search(haystack, needles, places); });

  const auto expected = [&](std::size_t i) {
    return thrust_lower_bounds(values, {i < kZeros ? 0 : last[i - kZeros]}).front();
  };
  harness::expect_right(
      sample.compare_to_end(places, expected, [](std::size_t i) { return text("needle ", i); }));
}

}  // namespace
