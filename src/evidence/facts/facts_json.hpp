#pragma once

#include <nlohmann/json_fwd.hpp>

#include "evidence/facts/trace_facts.hpp"

namespace casebook::evidence::facts {

/// An object whose first key names the event. "history" may follow.
nlohmann::ordered_json encode(const TraceFacts& facts);

/// Throws InputError, which names the field, for what the simulator cannot have written.
TraceFacts decode(const nlohmann::ordered_json& json);

}  // namespace casebook::evidence::facts
