#pragma once

#include <optional>
#include <vector>

#include "evidence/facts/trace_facts.hpp"
#include "simulator/tracer/chronicle.hpp"

namespace casebook::simulator::tracer {

/// Gives the facts of a finding in the running launch, or of a failed call, their history.
void explain(Flow& flow, const std::vector<HostOverflow>& overflows,
             const evidence::Finding& finding, evidence::TraceFacts& facts);

/// Starts the story at a value, with the operation that made it if it is not finite.
void start_at_value(Flow& flow, Chronicle& chronicle, ValueId value);

}  // namespace casebook::simulator::tracer
