#include <string>
#include <vector>

#include "harness/device_buffer.hpp"
#include "harness/repro.hpp"
#include "kernel.hpp"

namespace {

void print_list(const std::string& name, const std::vector<int>& values) {
  std::string listed;
  for (const int value : values) listed += harness::text(listed.empty() ? "" : ",", value);
  harness::print_parameter(name, '(', listed, ')');
}

}  // namespace

int main(int argc, char** argv) {
  return harness::run_repro(argc, argv, {}, [] {
    // The report's coordinates. Its values were booleans; these show which entry went where.
    const std::vector<int> row_offsets{0, 2, 5};
    const std::vector<int> column_indices{1, 0, 0, 1, 1};
    const std::vector<int> values{1, 2, 3, 40, 500};
    const std::vector<int> expected{2, 1, 3, 540};
    harness::print_parameter("shape", harness::tuple(2, 2));
    print_list("row_offsets", row_offsets);
    print_list("column_indices", column_indices);
    print_list("values", values);
    harness::print_launch(dim3(1), dim3(128));

    const harness::DeviceBuffer device_offsets(row_offsets);
    const harness::DeviceBuffer device_indices(column_indices);
    const harness::DeviceBuffer device_values(values);
    const auto dense = harness::DeviceBuffer<int>::poisoned(expected.size());
    sparse_to_dense({2, 2, 5, device_offsets.data(), device_indices.data(), device_values.data()},
                    dense.data());
    harness::finish("converting the matrix");

    const std::vector<int> actual = dense.download();
    print_list("dense", actual);
    print_list("expected", expected);
    return actual == expected;
  });
}
