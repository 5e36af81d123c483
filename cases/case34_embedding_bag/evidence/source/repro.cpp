#include <cstdint>

#include "harness/repro.hpp"
#include "workload.hpp"

int main(int argc, char** argv) {
  constexpr int kColumns = 8;
  std::int64_t steps = 3;
  std::int64_t bags = 4;
  std::int64_t click_percent = 30;
  return harness::run_repro(argc, argv,
                            {{"steps", &steps, 1, 20},
                             {"bags", &bags, 1, 32768},
                             {"click_percent", &click_percent, 0, 100}},
                            [&] {
                              harness::print_parameter("bags", bags);
                              harness::print_parameter("click_percent", click_percent);
                              ClickLog log(static_cast<int>(click_percent));
                              Training training(kColumns);
                              bool has_failed = false;
                              for (int step = 1; step <= steps; ++step) {
                                const cudaError_t status =
                                    training.step(log.next(static_cast<int>(bags)));
                                harness::print_parameter(harness::text("optimiser, step ", step),
                                                         cudaGetErrorString(status));
                                has_failed = has_failed || status != cudaSuccess;
                              }
                              return harness::print_result(training.differences()) && !has_failed;
                            });
}
