// The reporter's run. It needs 11 GB of device memory, or 20 GB with guard_write=1, which puts
// spare memory in front of both tensors and so shows what happens when nothing faults.

#include "harness/repro.hpp"

#include <cmath>
#include <cstdint>
#include <string>
#include <vector>

#include "harness/compare.hpp"
#include "harness/data.hpp"
#include "harness/device_buffer.hpp"
#include "kernel.hpp"
#include "reference.hpp"

namespace {

using harness::DeviceBuffer;
using harness::print_parameter;

constexpr int kPlanes = 40;
constexpr PlaneSize kIn{40, 40};
constexpr PlaneSize kOut{1, 67'108'607};
constexpr std::int64_t kInArea = kIn.height * kIn.width;
constexpr std::int64_t kOutArea = kOut.height * kOut.width;

void print_parameters(bool guarded) {
  print_parameter("input", harness::tuple(kPlanes, kIn.height, kIn.width));
  print_parameter("output", harness::tuple(kOut.height, kOut.width));
  print_parameter("guard_write", guarded);
  harness::print_launch(dim3(kPlanes), kPoolThreads);
  print_parameter("plane31 offset", 31 * kOutArea);
  print_parameter("plane32 offset", 32 * kOutArea);
  print_parameter("plane35 wrapped offset", static_cast<std::int32_t>(35 * kOutArea));
}

bool run(bool guarded) {
  print_parameters(guarded);
  const std::int64_t out_guard = guarded ? std::int64_t{1} << 31 : 0;
  const std::int64_t in_guard = guarded ? kInArea : 0;
  const auto values = harness::random_values<float>(in_guard + kPlanes * kInArea, 1, 2);
  const DeviceBuffer input(values);
  auto output = DeviceBuffer<float>::uninitialized(out_guard + kPlanes * kOutArea);

  // Checking billions of outputs would take minutes: sample each plane's first and last.
  const auto plane_of = [](int sample) { return sample / 2; };
  const auto column_of = [](int sample) { return sample % 2 * (kOut.width - 1); };
  const auto index_of = [&](int i) { return out_guard + plane_of(i) * kOutArea + column_of(i); };
  for (int i = 0; i < 2 * kPlanes; ++i) output.upload({NAN}, index_of(i));

  adaptive_avg_pool(input.data() + in_guard, output.data() + out_guard, kIn, kOut, 0, kPlanes);
  harness::finish("pooling");

  std::vector<float> actual;
  std::vector<float> expected;
  for (int i = 0; i < 2 * kPlanes; ++i) {
    const float* plane = &values[in_guard + plane_of(i) * kInArea];
    actual.push_back(output.download(index_of(i), 1).front());
    expected.push_back(pooled_value(plane, kIn, kOut, 0, column_of(i)));
  }
  const auto describe = [&](int i) {
    return harness::text("plane ", plane_of(i), ", column ", column_of(i));
  };
  return harness::print_result(harness::differences(actual, expected, describe, {0, 1e-5}));
}

}  // namespace

int main(int argc, char** argv) {
  std::int64_t guard_write = 0;
  return harness::run_repro(argc, argv, {{"guard_write", &guard_write, 0, 1}},
                            [&] { return run(guard_write == 1); });
}
