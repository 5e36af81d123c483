// The reporter's run, which needs 10 GB of device memory. `keys=` and `segments=` shrink it.

#include "harness/repro.hpp"

#include <algorithm>
#include <climits>
#include <cstdint>
#include <vector>

#include "harness/compare.hpp"
#include "harness/data.hpp"
#include "harness/device_buffer.hpp"
#include "kernel.hpp"

namespace {

using harness::DeviceBuffer;
using harness::print_parameter;

bool run(std::int64_t length, int segments) {
  std::vector<std::int64_t> offsets;
  for (int i = 0; i <= segments; ++i) offsets.push_back(i * length);
  const std::int64_t count = offsets.back();
  const std::int64_t middle = offsets[segments / 2];
  print_parameter("keys", count);
  print_parameter("segments", segments);
  print_parameter("keys per segment", length);
  print_parameter("first chunk", "keys 0 to ", middle - 1);
  print_parameter("second chunk", "keys ", middle, " to ", count - 1);
  // The second chunk's. CUB gives each segment a block, unless there are hundreds of them.
  if (segments <= 600) harness::print_launch(dim3(segments - segments / 2), dim3(256));

  // Every segment holds the same keys, so the host needs room for only one.
  auto segment = harness::random_values(length, INT_MIN, INT_MAX);
  auto keys = DeviceBuffer<int>::uninitialized(count);
  for (int i = 0; i < segments; ++i) keys.upload(segment, offsets[i]);
  const auto sorted = DeviceBuffer<int>::poisoned(count);

  harness::check(sort_segments(keys.data(), sorted.data(), offsets.data(), segments), "sorting");

  std::sort(segment.begin(), segment.end());
  const auto describe = [](std::int64_t i) { return harness::text("last segment, key ", i); };
  return harness::print_result(
      harness::differences(sorted.download(count - length, length), segment, describe));
}

}  // namespace

int main(int argc, char** argv) {
  std::int64_t keys = 1'000'000'000;
  std::int64_t segments = 100;
  return harness::run_repro(argc, argv, {{"keys", &keys}, {"segments", &segments, 2, 1'000'000}},
                            [&] { return run(keys / segments, static_cast<int>(segments)); });
}
