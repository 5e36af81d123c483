#include <cstdint>

#include "harness/outcome.hpp"
#include "harness/repro.hpp"
#include "workload.hpp"

int main(int argc, char** argv) {
  std::int64_t requests = 13;
  std::int64_t multiple = 8;
  std::int64_t width = 64;
  std::int64_t used_scratch = 1;
  const auto run = [&] {
    // A server warms up on a whole batch before it takes requests.
    const Step warm_up(static_cast<int>(multiple), static_cast<int>(width));
    const bool warmed = run_step(warm_up, used_scratch != 0).differences.empty();
    harness::print_parameter("warm-up", warmed ? "matches the CPU reference" : "wrong");

    const Step step = served_step(static_cast<int>(requests), static_cast<int>(multiple),
                                  static_cast<int>(width));
    harness::print_parameter("requests", requests);
    harness::print_parameter("tokens", step.tokens);
    harness::print_parameter("width", width);
    harness::print_parameter("scratch bytes", scratch_bytes(step.tokens, step.width));
    harness::print_launch(dim3(step.tokens),
                          dim3(32));  // of the kernels with a block for each token
    return harness::print_outcome(run_step(step, used_scratch != 0)) && warmed;
  };
  return harness::run_repro(argc, argv,
                            {{"requests", &requests, 1, 1024},
                             {"multiple", &multiple, 1, 1024},
                             {"width", &width, 1, 256},
                             {"used_scratch", &used_scratch, 0, 1}},
                            run);
}
