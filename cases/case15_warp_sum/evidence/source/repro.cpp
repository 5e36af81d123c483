#include "harness/repro.hpp"
#include "workload.hpp"

int main(int argc, char** argv) {
  std::int64_t count = 1000;
  return harness::run_repro(argc, argv, {{"count", &count, 0, 2'000'000}}, [&] {
    harness::print_parameter("count", count);
    harness::print_parameter("range", "-1000 to 1000");
    harness::print_launch(dim3(count < 64 * 128 ? count / 128 + 1 : 64), dim3(128));
    return print_outcome(run_sum(static_cast<int>(count)));
  });
}
