#include <cstddef>
#include <cstdint>
#include <vector>

#include "harness/compare.hpp"
#include "harness/repro.hpp"
#include "workload.hpp"

int main(int argc, char** argv) {
  std::int64_t size = 5;
  std::int64_t accumulate = 1;
  // Whether the script writes its values as a list, or has them from an earlier operation.
  std::int64_t literal = 1;
  return harness::run_repro(
      argc, argv,
      {{"size", &size, 2, 1'000'000},
       {"accumulate", &accumulate, 0, 1},
       {"literal", &literal, 0, 1}},
      [&] {
        const std::vector<float> zeros(size);
        Storage<float> target(zeros, Device::kGpu);
        const Storage<std::int64_t> indices({0, 1}, Device::kGpu);
        const Storage<float> values({1, 2}, literal != 0 ? Device::kCpu : Device::kGpu);
        harness::print_parameter("size", size);
        harness::print_parameter("accumulate", accumulate);
        harness::print_parameter("target", target.input().data);
        harness::print_parameter("indices", indices.input().data);
        harness::print_parameter("values", values.input().data);

        const Status status =
            index_put(target.output(), indices.input(), values.input(), accumulate != 0);
        harness::print_parameter("status", name_of(status));
        harness::check(cudaDeviceSynchronize(), "printing the target");

        // A GPU that can read all of the process's memory gets this far with the wrong status.
        if (status != (literal != 0 ? Status::kWrongDevice : Status::kOk)) {
          return harness::print_result("kernel.hpp promises another status");
        }
        const std::vector<float> expected =
            literal != 0 ? zeros : put_on_cpu(zeros, {0, 1}, {1, 2}, accumulate != 0);
        return harness::print_result(
            harness::differences(target.read(), expected,
                                 [](std::size_t i) { return harness::text("target[", i, ']'); }));
      });
}
