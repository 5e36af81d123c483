#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "harness/testing.hpp"
#include "workload.hpp"

namespace {

using harness::text;
using IndexPut = harness::DeviceTest;

struct Devices {
  Device target = Device::kGpu;
  Device indices = Device::kGpu;
  Device values = Device::kGpu;
};

// Odd numbers: none is zero, and their sums are exact in any order.
std::vector<float> odd_numbers(int count, std::uint64_t seed) {
  const std::vector<int> halves = harness::random_values(count, -5, 4, seed);
  std::vector<float> numbers(count);
  std::transform(halves.begin(), halves.end(), numbers.begin(), [](int n) { return 2 * n + 1; });
  return numbers;
}

std::vector<std::int64_t> indices_for(int size, int count, bool accumulate) {
  if (accumulate) {
    auto indices = harness::random_values<std::int64_t>(count, 0, size - 1);
    indices.back() = size - 1;
    return indices;
  }
  auto indices = harness::random_permutation<std::int64_t>(size);
  indices.resize(std::min(size, count));
  return indices;
}

std::string name_of_element(std::size_t i) { return text("target[", i, ']'); }

void expect_status(const std::string& input, Status actual, Status expected) {
  if (actual == expected) return;
  ADD_FAILURE() << input << ": got " << name_of(actual) << ", expected " << name_of(expected);
}

void expect_put(int size, int count, bool accumulate, Status expected = Status::kOk,
                Devices devices = {}, int extra_values = 0) {
  const std::vector<float> before = odd_numbers(size, 1);
  const std::vector<std::int64_t> indices = indices_for(size, count, accumulate);
  const std::vector<float> values = odd_numbers(static_cast<int>(indices.size()) + extra_values, 2);
  const std::string input = text(accumulate ? "adding " : "putting ", values.size(), " values at ",
                                 indices.size(), " indices of a target of ", size);
  Storage target(before, devices.target);
  const Storage stored_indices(indices, devices.indices);
  const Storage stored_values(values, devices.values);
  const Status status =
      index_put(target.output(), stored_indices.input(), stored_values.input(), accumulate);
  harness::finish(input);
  expect_status(input, status, expected);
  harness::expect_matches(
      input, target.read(),
      expected == Status::kOk ? put_on_cpu(before, indices, values, accumulate) : before,
      name_of_element);
}

TEST_F(IndexPut, EdgeShapes) {
  for (const bool accumulate : {false, true}) {
    for (const int size : harness::edge_sizes(1, 1025, {256})) {
      expect_put(size, 300, accumulate);
      expect_put(5, size, accumulate);
      expect_put(1100, size, accumulate);
    }
  }
  harness::under_load("one element", [] { expect_put(1, 70, true); });
}

// Only the last four elements of each target have memory.
TEST_F(IndexPut, FarElements) {
  for (const std::int64_t first : {harness::kTwoTo31 - 2, harness::kTwoTo32 - 2}) {
    for (const bool accumulate : {false, true}) {
      const std::vector<float> before = odd_numbers(4, 1);
      const harness::DeviceBuffer window(before);
      const Storage<std::int64_t> indices({first + 3, first, first + 2}, Device::kGpu);
      const Storage<float> values({10, 20, 30}, Device::kGpu);
      const std::string input = text("indices from ", first);
      const Status status =
          index_put({window.array_starting_before(first), first + 4, Device::kGpu}, indices.input(),
                    values.input(), accumulate);
      harness::finish("putting at " + input);
      expect_status(input, status, Status::kOk);
      harness::expect_matches(input, window.download(),
                              put_on_cpu(before, {3, 0, 2}, values.read(), accumulate),
                              [&](std::size_t i) { return name_of_element(first + i); });
    }
  }
}

TEST_F(IndexPut, AsReported) {
  expect_put(5, 2, true, Status::kWrongDevice, {Device::kGpu, Device::kGpu, Device::kCpu});
  expect_put(5, 2, true);
}

TEST_F(IndexPut, EveryStatus) {
  for (const int size : harness::edge_sizes(1, 1025, {256}, 1)) {
    for (const bool accumulate : {false, true}) {
      expect_put(size, 3, accumulate, Status::kSizeMismatch, {}, 1);
      if (size > 1) expect_put(size, 3, accumulate, Status::kSizeMismatch, {}, -1);
      for (int on_cpu = 1; on_cpu < 8; ++on_cpu) {
        const auto device = [&](int bit) {
          return (on_cpu & bit) != 0 ? Device::kCpu : Device::kGpu;
        };
        expect_put(size, size, accumulate, Status::kWrongDevice, {device(1), device(2), device(4)});
      }
      expect_put(size, 3, accumulate);
    }
  }
}

TEST_F(IndexPut, ManyCalls) {
  Storage target(odd_numbers(5, 1), Device::kGpu);
  const Storage<std::int64_t> indices({0, 1}, Device::kGpu);
  const Storage<float> values({1, 2}, Device::kGpu);
  harness::expect_no_growth("two values", [&] {
    index_put(target.output(), indices.input(), values.input(), true);
    index_put(target.output(), indices.input(), values.input(), false);
  });
}

TEST_F(IndexPut, LargestNumberOfIndices) {
  expect_put(200, 1'000'000, true);
  expect_put(1'000'000, 1'000'000, false);
}

}  // namespace
