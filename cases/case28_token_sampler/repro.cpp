#include <cstdint>

#include "harness/repro.hpp"
#include "workload.hpp"

int main(int argc, char** argv) {
  std::int64_t rows = 8;
  std::int64_t vocabulary = 500;
  std::int64_t temperature_percent = 10;
  return harness::run_repro(
      argc, argv,
      {{"rows", &rows, 1, 256},
       {"vocabulary", &vocabulary, 1, 262'144},
       {"temperature_percent", &temperature_percent, 1, 1000}},
      [&] {
        harness::print_parameter("probabilities", harness::tuple(rows, vocabulary));
        harness::print_parameter("temperature_percent", temperature_percent);
        harness::print_launch(dim3(rows), dim3(128));
        const auto run = [&](std::int64_t percent) {
          return run_sampler(model_step(static_cast<int>(rows), static_cast<int>(vocabulary),
                                        static_cast<int>(percent)));
        };
        // An ordinary step comes first, as on a server, where every kernel has long been loaded.
        const bool was_right = run(100).differences.empty();
        harness::print_parameter("result at 100 percent",
                                 was_right ? "matches the CPU reference" : "wrong");
        return print_outcome(run(temperature_percent)) && was_right;
      });
}
