// The reporter's run. `count=` changes its size.

#include "harness/repro.hpp"

#include <cstdint>

#include "harness/compare.hpp"
#include "harness/data.hpp"
#include "harness/device_buffer.hpp"
#include "kernel.hpp"

namespace {

bool run(int count) {
  harness::print_parameter("values", count);
  harness::print_launch(dim3(blocks_for(count)), dim3(kThreads));

  const auto values = harness::random_values(count, -1000, 1000);
  const harness::DeviceBuffer input(values);
  const auto steps = harness::DeviceBuffer<int>::poisoned(count - 1);
  adjacent_difference(input.data(), steps.data(), count);
  harness::finish("taking the differences");

  const int last = values[count - 1] - values[count - 2];
  return harness::print_result(harness::differences(steps.download(count - 2, 1), {last},
                                                    [](int) { return "the last step"; }));
}

}  // namespace

int main(int argc, char** argv) {
  std::int64_t count = 10'000;
  return harness::run_repro(argc, argv, {{"count", &count, 2, 1'000'000'000}},
                            [&] { return run(static_cast<int>(count)); });
}
