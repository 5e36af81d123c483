#pragma once

#include <cstddef>
#include <vector>

#include "simulator/machine/endless/steering_slice.hpp"
#include "simulator/machine/warp.hpp"

namespace casebook::simulator {

/// A copy of a warp between two turns, to tell when it comes back to that state.
class WarpState {
 public:
  explicit WarpState(const Warp& warp);

  /// Whether each lane is where it was, with the same values in all that steers it.
  bool holds(const SteeringSlice& slice) const;
  /// Whether that is the memory of one of its calls.
  bool has_frame(const std::byte* memory) const;

 private:
  struct SavedCall {
    const Activation* live;
    const std::byte* memory;  ///< the live one's, which moves if it grows
    Activation copy;

    bool holds(const SteeringSlice& slice) const;
  };

  const Warp* warp_;
  std::vector<Strand> strands_;
  std::vector<SavedCall> calls_;
  LaneMask carry_;
};

}  // namespace casebook::simulator
