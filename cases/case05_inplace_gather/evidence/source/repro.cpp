// The reporter's run, which needs 4.3 GB of device memory. `rows=` and `columns=` change its shape.

#include "harness/repro.hpp"

#include <cstdint>
#include <vector>

#include "harness/compare.hpp"
#include "harness/data.hpp"
#include "harness/device_buffer.hpp"
#include "kernel.hpp"

namespace {

using harness::DeviceBuffer;
using harness::print_parameter;

bool run(std::int64_t rows, std::int64_t columns) {
  const std::int64_t bytes = rows * columns;
  print_parameter("rows", rows);
  print_parameter("columns", columns);
  print_parameter("matrix bytes", bytes);
  print_parameter("map bytes", rows * sizeof(std::int64_t));
  harness::print_launch(dim3(gather_blocks(bytes)), dim3(kGatherThreads));

  // The order matters. A sanitizer misses a stray access that lands in another allocation, as it
  // does on an H100 when the map is allocated last.
  const auto sources = harness::random_permutation<std::int64_t>(rows);
  const DeviceBuffer map(sources);
  auto matrix = DeviceBuffer<std::uint8_t>::uninitialized(bytes);
  const auto scratch = DeviceBuffer<std::uint8_t>::uninitialized(bytes);

  // Follows one row, the one that should end up last, so the host needs no gigabytes.
  const auto row = harness::random_values<std::uint8_t>(columns, 0, 255);
  matrix.upload(row, sources.back() * columns);

  harness::check(gather_rows({matrix.data(), columns}, scratch.data(), map.data(), 0, rows),
                 "gathering");
  harness::finish("gathering");

  const auto describe = [](std::int64_t i) { return harness::text("last row, column ", i); };
  return harness::print_result(
      harness::differences(matrix.download(bytes - columns, columns), row, describe));
}

}  // namespace

int main(int argc, char** argv) {
  std::int64_t rows = 2'782'000;
  std::int64_t columns = 772;
  return harness::run_repro(argc, argv, {{"rows", &rows}, {"columns", &columns, 1, 1'000'000'000}},
                            [&] { return run(rows, columns); });
}
