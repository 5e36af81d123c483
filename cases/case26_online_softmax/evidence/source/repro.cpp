#include <algorithm>
#include <cstdint>

#include "harness/repro.hpp"
#include "workload.hpp"

int main(int argc, char** argv) {
  std::int64_t rows = 2;
  std::int64_t columns = 4096;
  std::int64_t live = 5;
  return harness::run_repro(
      argc, argv,
      {{"rows", &rows, 1, 256}, {"columns", &columns, 1, 262'144}, {"live", &live, 1, 262'144}},
      [&] {
        live = std::min(live, columns);
        harness::print_parameter("logits", harness::tuple(rows, columns));
        harness::print_parameter("live", live);
        harness::print_launch(dim3(rows), dim3(256));
        return print_outcome(run_softmax(random_logits(
            static_cast<int>(rows), static_cast<int>(columns), static_cast<int>(live))));
      });
}
