#pragma once

#include <algorithm>
#include <cstdint>
#include <unordered_set>
#include <utility>
#include <vector>

#include "simulator/machine/machine.hpp"

namespace casebook::simulator {

/// Four aligned bytes of simulated memory, by where the simulator keeps them.
using MemoryWord = const volatile std::uint32_t*;

/// Changes with every malloc and free in a kernel.
inline std::pair<std::uint64_t, std::uint64_t> heap_state(Machine& machine) {
  return {machine.memory().allocations().size(), machine.heap_bytes_left};
}

/// A way from one state of a block back to that state, on which every thread that can run does.
/// The block can go round it for as long as the awaited words stay as they are.
struct Cycle {
  std::uint64_t steps = 0;
  /// The global memory that steers it, with the values.
  std::vector<std::pair<MemoryWord, std::uint32_t>> awaited;
  std::unordered_set<MemoryWord> written;  ///< the other global words that it writes
  bool polls = false;                      ///< it awaits a word through an atomic or volatile read
  bool awaits_host_memory = false;
  std::pair<std::uint64_t, std::uint64_t> heap;

  bool still_holds(Machine& machine) const {
    return heap == heap_state(machine) &&
           std::all_of(awaited.begin(), awaited.end(),
                       [](const auto& word) { return *word.first == word.second; });
  }
};

}  // namespace casebook::simulator
