#pragma once

#include <cstdint>
#include <vector>

#include "simulator/tracer/flow.hpp"

namespace casebook::simulator::tracer {

/// A value, with all that its own line computed on the way to it.
struct Statement {
  /// Another statement, or a parameter or a special register, that bears on this one.
  struct Lead {
    enum class Kind : std::uint8_t { data, index, control };

    ValueId value = 0;
    Kind kind = Kind::data;
  };

  ValueId root = 0;
  std::vector<ValueId> members;
  std::vector<ValueId> operands;  ///< the variables and loads that it starts from
  std::vector<ValueId> indices;   ///< those of them that only choose where a store goes
  std::vector<Lead> leads;
};

Statement statement_of(Flow& flow, ValueId root);

/// The statement that a value comes from, past what only hands it on.
ValueId source_of(const ValueGraph& graph, ValueId id);

}  // namespace casebook::simulator::tracer
