#include <stdexcept>

#include "harness/repro.hpp"
#include "workload.hpp"

int main(int argc, char** argv) {
  std::int64_t m = 64;
  std::int64_t n = 64;
  std::int64_t k = 160;
  return harness::run_repro(
      argc, argv, {{"m", &m, 1, 16384}, {"n", &n, 4, 16384}, {"k", &k, 4, 16384}}, [&] {
        if (n % 4 != 0 || k % 4 != 0) throw std::invalid_argument("n and k take multiples of 4");
        harness::print_parameter("a", harness::tuple(m, k));
        harness::print_parameter("b", harness::tuple(k, n));
        harness::print_launch(dim3((n + 31) / 32, (m + 31) / 32), dim3(256));
        const Product product(static_cast<int>(m), static_cast<int>(n), static_cast<int>(k));
        return print_outcome(product.run_and_compare());
      });
}
