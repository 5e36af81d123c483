#include <cstdint>

#include "harness/repro.hpp"
#include "workload.hpp"

int main(int argc, char** argv) {
  std::int64_t rows = 4;
  std::int64_t width = 16384;
  std::int64_t from_one = 0;
  return harness::run_repro(
      argc, argv,
      {{"rows", &rows, 1, 4096}, {"width", &width, 1, 16384}, {"from_one", &from_one, 0, 1}}, [&] {
        harness::print_parameter("input", harness::tuple(rows, width));
        harness::print_parameter("weights", from_one == 0 ? "plain" : "from one");
        harness::print_launch(dim3(rows), dim3(256));
        return print_outcome(run_norm(static_cast<int>(rows), static_cast<int>(width),
                                      from_one == 0 ? Weights::kPlain : Weights::kFromOne));
      });
}
