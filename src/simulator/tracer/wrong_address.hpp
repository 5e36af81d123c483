#pragma once

#include "evidence/facts/trace_facts.hpp"
#include "simulator/tracer/chronicle.hpp"

namespace casebook::simulator::tracer {

/// Finds what the step meant to reach, and where its address went wrong.
void tell_wrong_address(Flow& flow, Chronicle& chronicle, const Step& access, ValueId address,
                        facts::BadAccess& bad);

/// For an address in a stack frame: the line that first took it.
std::optional<evidence::Frame> where_taken(Flow& flow, ValueId address);

}  // namespace casebook::simulator::tracer
