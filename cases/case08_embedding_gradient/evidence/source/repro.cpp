#include <cstdint>
#include <vector>

#include "harness/data.hpp"
#include "harness/device_buffer.hpp"
#include "harness/repro.hpp"
#include "kernel.hpp"

int main(int argc, char** argv) {
  constexpr int kTokens = 4;
  std::int64_t rows = 70000;
  std::int64_t columns = 1;
  return harness::run_repro(argc, argv, {{"rows", &rows}, {"columns", &columns, 1, 1 << 16}}, [&] {
    harness::print_parameter("table", harness::tuple(rows, columns));
    harness::print_parameter("tokens", kTokens);
    harness::print_launch(dim3((columns + 31) / 32, rows), dim3(32));

    const harness::DeviceBuffer token_ids(std::vector<int>(kTokens, 0));
    const harness::DeviceBuffer gradient(std::vector<float>(kTokens * columns, 0.5F));
    const auto table = harness::DeviceBuffer<float>::poisoned(rows * columns);
    embedding_gradient({int(rows), int(columns), kTokens}, token_ids.data(), gradient.data(),
                       table.data());
    // Like the training loop, this only waits for the device.
    harness::check(cudaDeviceSynchronize(), "computing the gradient");

    const float first = table.download(0, 1)[0];
    harness::print_parameter("row0 gradient", first);
    harness::print_parameter("row0 expected", kTokens * 0.5F);
    return first == kTokens * 0.5F;
  });
}
