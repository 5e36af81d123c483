#include "harness/repro.hpp"
#include "workload.hpp"

int main(int argc, char** argv) {
  std::int64_t queries = 4;
  std::int64_t keys = 512;
  return harness::run_repro(argc, argv, {{"queries", &queries}, {"keys", &keys}}, [&] {
    harness::print_parameter("queries", queries);
    harness::print_parameter("keys", keys);
    harness::print_parameter("head size", kHeadSize);
    const int block_queries = keys >= 128 ? 2 : 8;
    harness::print_launch(dim3((queries + block_queries - 1) / block_queries), dim3(kHeadSize, 8));
    return print_outcome(run_attention(static_cast<int>(queries), static_cast<int>(keys)));
  });
}
