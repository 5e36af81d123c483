#pragma once

#include "simulator/tracer/losses.hpp"
#include "simulator/tracer/statement.hpp"

namespace casebook::simulator::tracer {

/// "sample" of "Image::sample<float>"
std::string last_name(const std::string& function);

/// A value as its C++ type reads it, under its name. `declared` overrides its own type.
evidence::TraceValue shown(const Value& value, const Program& program, Id declared = none);

/// What a statement did, in the source's own terms.
facts::Deed deed_of(Flow& flow, const Statement& statement, const Blame& blame);

/// The operation that made the value, with its inputs.
facts::Turn turn_of(Flow& flow, ValueId id, evidence::OriginKind kind);
facts::Turn turn_of(Flow& flow, ValueId id, const Damage& damage);

}  // namespace casebook::simulator::tracer
