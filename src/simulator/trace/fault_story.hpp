#pragma once

#include "evidence/trace.hpp"
#include "simulator/checks/findings.hpp"
#include "simulator/trace/tracer.hpp"

namespace casebook::simulator::trace {

/// The steps that led to a bad access, with the origin marked if there is one.
evidence::Trace explain(const BadAccess& bad, const Tracer& tracer, const Findings& findings);

}  // namespace casebook::simulator::trace
