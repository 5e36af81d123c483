#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <stdexcept>

// Small tables in ordinary host memory, which spare an operator a heap allocation at each call.
class HostPool {
 public:
  static constexpr std::size_t kTables = 16;
  static constexpr std::size_t kEntries = 8;

  struct GiveBack {
    bool* taken;
    void operator()(int*) const { *taken = false; }
  };
  using Table = std::unique_ptr<int[], GiveBack>;

  HostPool() = default;
  HostPool(const HostPool&) = delete;
  HostPool& operator=(const HostPool&) = delete;

  Table take() {
    for (Slot& slot : slots_) {
      if (slot.taken) continue;
      slot.taken = true;
      return Table(slot.entries.data(), GiveBack{&slot.taken});
    }
    throw std::runtime_error("taking a host table: all are in use");
  }

  int tables_in_use() const {
    int count = 0;
    for (const Slot& slot : slots_) count += slot.taken ? 1 : 0;
    return count;
  }

 private:
  struct Slot {
    std::array<int, kEntries> entries{};
    bool taken = false;
  };

  std::array<Slot, kTables> slots_;
};
