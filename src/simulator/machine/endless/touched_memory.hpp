#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

#include "simulator/machine/endless/cycle.hpp"
#include "simulator/machine/endless/warp_state.hpp"

namespace casebook::simulator {

/// The words that a stretch of a block's run has accessed, with what they held at its start.
class TouchedMemory {
 public:
  /// Before the running strand makes the access.
  void note(const Warp& warp, const Instruction& instruction, LaneMask lanes);
  /// Adds to the slice the instructions that write what it reads.
  void widen(SteeringSlice& slice) const;
  /// Whether all that the slice reads is as it was. Other blocks can see global memory, so that
  /// must not have changed in between either.
  bool holds(const SteeringSlice& slice, std::span<const WarpState> warps);
  /// A quick no, where the word that last failed `holds` still would.
  bool still_differs() const;
  /// Says how the cycle depends on other blocks and on the host, and they on it.
  void describe(const SteeringSlice& slice, Cycle& cycle) const;

 private:
  struct History {
    std::uint32_t first_value = 0;
    bool has_changed = false;
    const Allocation* allocation = nullptr;  ///< of a global word
    const std::byte* frame = nullptr;        ///< of a local one
    std::vector<const Instruction*> users;

    bool steers(const SteeringSlice& slice) const;
    bool differs(MemoryWord word) const {
      return *word != first_value || (has_changed && allocation != nullptr);
    }
  };

  std::unordered_map<MemoryWord, History> words_;
  MemoryWord differing_word_ = nullptr;
  bool is_whole_ = true;
};

}  // namespace casebook::simulator
