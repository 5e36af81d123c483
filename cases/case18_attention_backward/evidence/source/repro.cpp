#include "harness/repro.hpp"
#include "workload.hpp"

int main(int argc, char** argv) {
  std::int64_t caching = 0;
  std::int64_t scaled = 0;
  return harness::run_repro(
      argc, argv, {{"caching", &caching, 0, 1}, {"scaled", &scaled, 0, 1}}, [&] {
        Workload load;
        load.caching = caching != 0;
        load.scaled = scaled != 0;
        harness::print_parameter("heads", load.heads);
        harness::print_parameter("kv_heads", load.kv_heads);
        harness::print_parameter("gradient",
                                 harness::tuple(load.kv_heads, load.keys, load.head_size));
        harness::print_parameter("deterministic", load.deterministic);
        harness::print_parameter("caching", caching);
        harness::print_parameter("scaled", scaled);
        harness::print_launch(dim3(load.keys, load.heads), dim3(load.head_size));
        return print_outcome(run_backward(load));
      });
}
