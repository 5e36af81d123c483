#pragma once

#include "evidence/facts/trace_facts.hpp"
#include "simulator/trace/memory_objects.hpp"
#include "simulator/trace/tracer.hpp"

namespace casebook::simulator::trace {

/// What is known of a bad access. With a tracer, that includes how the thread came by its address.
evidence::facts::BadAccess facts_of(const BadAccess& bad, const Tracer* tracer,
                                    const Symbolize& symbolize);

}  // namespace casebook::simulator::trace
