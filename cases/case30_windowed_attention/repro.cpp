#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <stdexcept>

#include "harness/compare.hpp"
#include "harness/repro.hpp"
#include "workload.hpp"

int main(int argc, char** argv) {
  constexpr std::size_t kRoom = std::size_t{16} << 30;
  std::int64_t batch = 64;
  std::int64_t sequence = 4096;
  std::int64_t heads = 12;
  std::int64_t window = 256;
  return harness::run_repro(
      argc, argv,
      {{"batch", &batch, 1, 65536},
       {"sequence", &sequence, 1, 65536},
       {"heads", &heads, 1, 128},
       {"window", &window, 1, kMaxWindow}},
      [&] {
        const Shape shape{static_cast<int>(batch), static_cast<int>(sequence),
                          static_cast<int>(heads), static_cast<int>(window)};
        if (std::max(inputs_of(shape), weights_of(shape)) > INT32_MAX) {
          throw std::invalid_argument("this shape is larger than kernel.hpp allows");
        }
        harness::print_parameter("batch", batch);
        harness::print_parameter("sequence", sequence);
        harness::print_parameter("heads", heads);
        harness::print_parameter("window", window);
        harness::print_launch(dim3(3 * rows_of(shape)), dim3(kHeadSize));

        auto qkv = harness::DeviceBuffer<__half>::uninitialized(inputs_of(shape));
        qkv.fill_bytes(kConstantByte);
        const auto output = harness::DeviceBuffer<__half>::poisoned(rows_of(shape) * kHeadSize);
        DeviceArena arena(kRoom);
        const cudaError_t status = attend(shape, qkv.data(), output.data(), arena);
        for (const std::size_t bytes : arena.requests) {
          harness::print_parameter("workspace", bytes, " bytes");
        }
        harness::check(status, "attending");
        harness::finish("attending");

        const float last = __half2float(output.download(output.size() - 1, 1)[0]);
        return harness::print_result(harness::differences<float>(
            {last}, {kConstant}, [](std::size_t) { return "the last output"; }, {1e-3}));
      });
}
