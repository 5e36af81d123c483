#pragma once

#include <cstddef>
#include <set>
#include <string>
#include <vector>

#include "evidence/inspect/value_text.hpp"

// A thread's variables, as lists to show.
namespace casebook::evidence::inspect {

struct Change {
  std::string name;  ///< of a scalar: "span.first"
  ValueText value;
};

/// What a step sets, with the values that it leaves.
std::vector<Change> changes_of(const Path& path, std::size_t step, std::size_t most = 4096);

/// What a line set or stored when the thread last ran it.
struct LineValues {
  enum class Age : std::uint8_t {
    coming,   ///< this step is about to set them
    current,  ///< in a call that is still running, and not in an earlier round
    past,
  };

  Line line;
  Age age = Age::current;
  std::vector<Change> changes;
};
std::vector<LineValues> line_values(const Path& path, std::size_t step);

struct VariableRow {
  std::string label;       ///< "first", "[3]"
  std::string expression;  ///< "span.first"; empty for the row that stands for further elements
  std::string type;
  ValueText value;
  std::string hex;   ///< of an unsigned int
  ValueText coming;  ///< what the step is about to make it, if that differs
  int depth = 0;
  bool is_in_memory = false;  ///< that other threads share
  bool has_parts = false;
  bool is_open = false;
};

/// Those of one frame, with the parts of each whose expression is in `open`.
std::vector<VariableRow> variable_rows(const Path& path, std::size_t step, const CallFrame& frame,
                                       const std::set<std::string>& open);

/// "row_sum", printable.
std::string function_of(const Playback& playback, const CallFrame& frame);

}  // namespace casebook::evidence::inspect
