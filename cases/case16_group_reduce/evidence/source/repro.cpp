#include "harness/repro.hpp"
#include "workload.hpp"

int main(int argc, char** argv) {
  std::int64_t rows = 4;
  std::int64_t columns = 4096;
  std::int64_t warps = 8;
  return harness::run_repro(
      argc, argv, {{"rows", &rows}, {"columns", &columns, 1, 1 << 24}, {"warps", &warps, 1, 32}},
      [&] {
        if (32 % warps != 0) throw std::invalid_argument("warps takes 1, 2, 4, 8, 16 or 32");
        harness::print_parameter("values", harness::tuple(rows, columns));
        harness::print_parameter("warps", warps);
        harness::print_parameter("rows a block", 32 / warps);
        harness::print_launch(dim3((rows * warps + 31) / 32), dim3(32 * warps));
        return print_outcome(
            run_argmax(static_cast<int>(rows), static_cast<int>(columns), static_cast<int>(warps)));
      });
}
