// The reporter's run: five values and four needles, in a debug build.

#include "harness/repro.hpp"

#include <cstdint>
#include <string>
#include <vector>

#include "harness/compare.hpp"
#include "harness/device_buffer.hpp"
#include "kernel.hpp"
#include "reference.hpp"

namespace {

using harness::DeviceBuffer;
using harness::print_parameter;

template <typename T>
std::string listed(const std::vector<T>& values) {
  std::string list;
  for (const T value : values) list += harness::text(list.empty() ? "" : " ", value);
  return list;
}

bool run() {
  const std::vector<int> haystack{0, 1, 2, 3, 4};
  const std::vector<int> needles{9, 1, 0, 2};
  const int count = static_cast<int>(needles.size());
  const auto expected = thrust_lower_bounds(haystack, needles);
  const DeviceBuffer device_haystack(haystack);
  const DeviceBuffer device_needles(needles);
  const auto places = DeviceBuffer<std::int32_t>::poisoned(count);

  print_parameter("haystack", listed(haystack));
  print_parameter("needles", listed(needles));
  print_parameter("expected", listed(expected));
  print_parameter("output address", places.data());
  harness::print_launch(dim3(search_blocks(count)), dim3(kSearchThreads));

  find_lower_bounds(device_haystack.data(), static_cast<int>(haystack.size()),
                    device_needles.data(), count, {places.data(), sizeof(std::int32_t)});
  harness::finish("searching");

  const auto found = places.download();
  const auto describe = [&](int i) { return harness::text("needle ", needles[i]); };
  return harness::print_result(
      harness::differences<std::int64_t>({found.begin(), found.end()}, expected, describe));
}

}  // namespace

int main(int argc, char** argv) { return harness::run_repro(argc, argv, {}, run); }
