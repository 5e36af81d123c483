#include <string>
#include <vector>

#include "harness/device_buffer.hpp"
#include "harness/repro.hpp"
#include "kernel.hpp"

namespace {

constexpr int kSegments = 3;
constexpr int kKept = 2;

std::string listed(const std::vector<int>& offsets) {
  return harness::tuple(offsets[0], offsets[1], offsets[2], offsets[3]);
}

std::vector<int> query(const std::vector<int>& offsets, Workspace& workspace) {
  const harness::DeviceBuffer values(std::vector<int>{40, 10, 20, 70, 30, 60, 50});
  const harness::DeviceBuffer device_offsets(offsets);
  const auto top_values = harness::DeviceBuffer<int>::poisoned(kSegments * kKept);
  const auto top_offsets = harness::DeviceBuffer<int>::poisoned(kSegments + 1);
  segmented_top_k({values.data(), offsets.back(), device_offsets.data(), kSegments}, kKept,
                  workspace, top_values.data(), top_offsets.data());
  harness::finish("selecting");
  return top_offsets.download();
}

}  // namespace

int main(int argc, char** argv) {
  return harness::run_repro(argc, argv, {}, [] {
    const std::vector<int> offsets{0, 3, 3, 7};
    const std::vector<int> expected{0, 2, 2, 4};
    harness::print_parameter("offsets", listed(offsets));
    harness::print_parameter("k", kKept);
    harness::print_parameter("expected result", listed(expected));
    harness::print_launch(dim3(1), dim3(1));  // of the prefix sum

    Workspace workspace;
    const std::vector<int> first = query(offsets, workspace);
    harness::print_parameter("first result", listed(first));
    query({0, 2, 5, 7}, workspace);
    const std::vector<int> later = query(offsets, workspace);
    harness::print_parameter("result after another query", listed(later));
    return first == expected && later == expected;
  });
}
