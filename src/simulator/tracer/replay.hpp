#pragma once

#include <map>
#include <optional>
#include <vector>

#include "simulator/tracer/value_graph.hpp"

namespace casebook::simulator {
class Machine;
}

namespace casebook::simulator::tracer {

/// One instruction that a thread ran, or was about to.
struct Step {
  Spot spot;
  std::optional<ValueId> guard;
  std::optional<ValueId> address;
  std::uint64_t accessed = 0;  ///< that address, made generic
  std::vector<ValueId> sources;
  std::vector<ValueId> results;  ///< or what it left in memory
};

/// All that the tape holds of one thread.
struct Life {
  std::vector<Step> steps;
  /// Its values are those from `first` to `end`.
  ValueId first = 0;
  ValueId end = 0;
  /// The last test of each branch.
  std::map<const Instruction*, ValueId> tests;
};

/// Adds the thread's values to the graph. Loads and shuffles are not linked to other threads yet.
Life replay(Thread thread, const Machine& machine, Program& program, ValueGraph& graph);

}  // namespace casebook::simulator::tracer
