#include <cstdint>

#include "harness/data.hpp"
#include "harness/device_buffer.hpp"
#include "harness/repro.hpp"
#include "kernel.hpp"

int main(int argc, char** argv) {
  std::int64_t rows = 51865;
  std::int64_t columns = 1024;
  std::int64_t batch = 5;
  return harness::run_repro(
      argc, argv,
      {{"rows", &rows, 1, 1 << 20}, {"columns", &columns, 1, 1 << 14}, {"batch", &batch, 1, 64}},
      [&] {
        harness::print_parameter("matrix", harness::tuple(rows, columns));
        harness::print_parameter("batch", batch);
        harness::print_parameter("output", harness::tuple(batch, rows));
        harness::print_launch(dim3((rows + 1) / 2), dim3(32));

        auto weights = harness::DeviceBuffer<std::int8_t>::uninitialized(
            (rows + kTileRows - 1) / kTileRows * kTileRows * columns);
        weights.fill_bytes(1);
        const harness::DeviceBuffer vectors(harness::random_values(batch * columns, -1.0F, 1.0F));
        const auto output = harness::DeviceBuffer<float>::poisoned(batch * rows);
        multiply({weights.data(), 0.125F, int(rows), int(columns)}, vectors.data(), int(batch),
                 output.data(), int(rows));
        harness::finish("multiplying");
        return true;
      });
}
