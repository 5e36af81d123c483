#include <cstdint>
#include <string>
#include <vector>

#include "harness/data.hpp"
#include "harness/device_buffer.hpp"
#include "harness/repro.hpp"
#include "kernel.hpp"

int main(int argc, char** argv) {
  constexpr int kRows = 8;
  constexpr int kPages = 64;
  constexpr int kPageSize = 128;
  std::int64_t tokens = 6;
  return harness::run_repro(argc, argv, {{"tokens", &tokens, 0, kRows}}, [&] {
    std::vector<int> slots(kRows, -1);
    for (int row = 0; row < tokens; ++row) slots[row] = 130 + 391 * row;
    std::string listed;
    for (const int slot : slots) listed += harness::text(listed.empty() ? "" : ",", slot);

    harness::print_parameter("pages", kPages);
    harness::print_parameter("page_size", kPageSize);
    harness::print_parameter("key_bytes", kKeyWords * sizeof(std::uint32_t));
    harness::print_parameter("slots", '(', listed, ')');
    harness::print_launch(dim3(kRows), dim3(kKeyWords));

    const auto cache =
        harness::DeviceBuffer<std::uint32_t>::poisoned(kPages * kPageSize * kKeyWords);
    const harness::DeviceBuffer keys(
        harness::random_values<std::uint32_t>(kRows * kKeyWords, 0, 999));
    const harness::DeviceBuffer device_slots(slots);
    store_keys({cache.data(), kPages, kPageSize, kPageSize * kKeyWords}, keys.data(),
               device_slots.data(), kRows);
    harness::finish("storing the keys");
    return true;
  });
}
