#include "harness/repro.hpp"
#include "harness/stream.hpp"
#include "workload.hpp"

int main(int argc, char** argv) {
  std::int64_t rows = 4096;
  std::int64_t busy_ms = 200;
  return harness::run_repro(
      argc, argv, {{"rows", &rows, 1, 1 << 28}, {"busy_ms", &busy_ms, 0, 1000}}, [&] {
        harness::print_parameter("top", rows, " values on stream A");
        harness::print_parameter("bottom", rows, " values on stream B");
        harness::print_parameter("result stream", "C, busy for ", busy_ms, " ms");
        harness::print_parameter("next batches", "negative values, on A and B");
        harness::print_launch(dim3((2 * rows + 255) / 256), dim3(256));
        const harness::Stream a;
        const harness::Stream b;
        const harness::Stream c;
        // A kernel's first launch loads its code, which can wait for the whole device.
        run_concatenate(1, 1, {c.get()}, {c.get()}, {c.get()});
        const auto size = static_cast<std::size_t>(rows);
        return print_outcome(run_concatenate(size, size, {a.get()}, {b.get()},
                                             {c.get(), static_cast<int>(busy_ms)}));
      });
}
