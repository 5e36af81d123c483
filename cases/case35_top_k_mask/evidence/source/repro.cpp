#include <algorithm>
#include <cstdint>

#include "harness/repro.hpp"
#include "workload.hpp"

int main(int argc, char** argv) {
  std::int64_t rows = 4;
  std::int64_t columns = 200;
  std::int64_t k = 1;
  std::int64_t banned = 1;
  return harness::run_repro(argc, argv,
                            {{"rows", &rows, 1, 256},
                             {"columns", &columns, 1, 131'072},
                             {"k", &k, 1, 131'072},
                             {"banned", &banned, 0, 131'072}},
                            [&] {
                              k = std::min(k, columns);
                              harness::print_parameter("logits", harness::tuple(rows, columns));
                              harness::print_parameter("k", k);
                              harness::print_launch(dim3(rows), dim3(128));
                              Logits logits(static_cast<int>(rows), static_cast<int>(columns));
                              logits.ban(logits.rows / 2,
                                         static_cast<int>(std::min(banned, columns)));
                              return print_outcome(run_mask(logits, static_cast<int>(k)));
                            });
}
