#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <unordered_map>
#include <vector>

#include "simulator/tracer/flow.hpp"

namespace casebook::simulator::tracer {

/// How a NaN or an infinity came to a value: `path` leads back to the one that made it.
struct Making {
  std::vector<ValueId> path;
  facts::Turn turn;
};

/// None if the value is finite, or if it was passed in or written in the source, as a mask is.
std::optional<Making> find_making(Flow& flow, ValueId value);

/// Tells cheaply which stores are worth following back: those of a pattern that is not finite, in a
/// block where some instruction has made one.
class FloatSieve {
 public:
  void begin(const Block& block) { patterns_.erase(&block); }
  void before(const Warp& warp, const Instruction& instruction, LaneMask lanes);
  void after(const Warp& warp, const Instruction& instruction, LaneMask lanes);
  /// Whether the last instruction made one from finite sources.
  bool has_just_made_one() const { return has_just_made_one_; }
  /// Of a store or an atomic.
  LaneMask suspects(const Warp& warp, const Instruction& instruction, LaneMask lanes) const;

 private:
  struct Patterns {
    bool has_made_nan = false;
    bool has_made_infinity = false;
    std::set<std::pair<unsigned, std::uint64_t>> seen;  ///< with their sizes
  };

  std::unordered_map<const Block*, Patterns> patterns_;
  LaneMask nan_sources_ = 0;
  LaneMask infinite_sources_ = 0;
  bool has_just_made_one_ = false;
};

}  // namespace casebook::simulator::tracer
