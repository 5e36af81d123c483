#include "harness/repro.hpp"
#include "workload.hpp"

int main(int argc, char** argv) {
  std::int64_t rows = 32;
  std::int64_t columns = 512;
  return harness::run_repro(argc, argv, {{"rows", &rows}, {"columns", &columns}}, [&] {
    harness::print_parameter("logits", harness::tuple(rows, columns));
    harness::print_parameter("range", "-4 to 4");
    int threads = 32;
    while (threads < columns && threads < 256) threads *= 2;
    harness::print_launch(dim3(rows), dim3(threads));
    return print_outcome(run_softmax(static_cast<int>(rows), static_cast<int>(columns), -4, 4));
  });
}
