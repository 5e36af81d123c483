#include <stdexcept>

#include "harness/repro.hpp"
#include "workload.hpp"

int main(int argc, char** argv) {
  std::int64_t m = 32;
  std::int64_t n = 16;
  std::int64_t k = 64;
  return harness::run_repro(
      argc, argv, {{"m", &m, 16, 16384}, {"n", &n, 16, 16384}, {"k", &k, 16, 16384}}, [&] {
        if (m % 16 != 0 || n % 16 != 0 || k % 16 != 0) {
          throw std::invalid_argument("m, n and k take multiples of 16");
        }
        harness::print_parameter("a", harness::tuple(m, k));
        harness::print_parameter("b", harness::tuple(k, n));
        harness::print_launch(dim3((m + 63) / 64, n / 16), dim3(32, 4));
        const Gemm product(static_cast<int>(m), static_cast<int>(n), static_cast<int>(k));
        return print_outcome(product.run_and_compare());
      });
}
