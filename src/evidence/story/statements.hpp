#pragma once

#include <map>
#include <vector>

#include "evidence/facts/value_slice.hpp"
#include "evidence/story/scene.hpp"

namespace casebook::evidence::story {

using facts::Line;
using facts::Operation;
using facts::Value;
using facts::ValueId;
using facts::ValueSlice;

/// A value together with those that its own line computed on the way to it.
struct Statement {
  Line where;
  unsigned operators = 0;
  unsigned distance = 0;       ///< how many statements lie between it and the address
  bool is_on_own_line = true;  ///< else it had none, and has that of the statement that uses it
  bool underflows = false;     ///< unsigned arithmetic went below zero
  bool repeats = false;        ///< an earlier round of a loop ran it too
  bool is_last_round = true;
};

/// The values that feed an address, gathered into statements.
struct Statements {
  std::map<ValueId, Statement> by_result;

  /// Whether the value is written out inside the statement that uses it.
  bool is_inner(ValueId id) const { return !by_result.contains(id); }
};

/// Whether the operation shows in no expression, since it leaves the number as it is.
bool is_transparent(const Value& value);

Statements gather_statements(const ValueSlice& slice, const Scene& scene);

/// The few that tell the story, in the order in which they ran.
std::vector<ValueId> choose_statements(const ValueSlice& slice, const Statements& statements);

}  // namespace casebook::evidence::story
