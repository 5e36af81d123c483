#include <vector>

#include "harness/repro.hpp"
#include "workload.hpp"

int main(int argc, char** argv) {
  std::int64_t lists = 9;
  std::int64_t elements = 64;
  std::int64_t seed = 7;
  std::int64_t pool = 1;
  return harness::run_repro(
      argc, argv,
      {{"lists", &lists, 1, 100000},
       {"elements", &elements, 1, 100000},
       {"seed", &seed},
       {"pool", &pool, 0, 1}},
      [&] {
        const std::vector<int> offsets =
            random_offsets(static_cast<int>(lists), static_cast<int>(elements), seed);
        harness::print_parameter("offsets", listed(offsets));
        harness::print_parameter("pool", pool);
        harness::print_launch(dim3((lists + 127) / 128), dim3(128));
        const QueryOutcome outcome = run_query(offsets, pool != 0);
        harness::print_parameter("labels", outcome.labels.differences.empty() ? "right" : "wrong");
        harness::print_parameter("prices", outcome.prices.differences.empty() ? "right" : "wrong");
        return harness::print_result(outcome.labels.differences + outcome.prices.differences);
      });
}
