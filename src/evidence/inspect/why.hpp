// Where a value of Inspect came from: one hop back from the recording, or the whole story.
#pragma once

#include <string>
#include <string_view>

#include "evidence/inspect/debugger.hpp"
#include "evidence/inspect/memory.hpp"
#include "evidence/run.hpp"

namespace casebook::evidence::inspect {

/// Each throws InputError unless the value is a number or a pointer in a variable or in memory.
Origin origin_of(const Debugger& debugger, const Value& value, std::string_view name);
/// For the run that tells its story.
BlockRequest question_about(const Debugger& debugger, const Value& value, std::string_view name);

/// The answer to such a request.
struct Story {
  std::string title;
  Trace steps;  ///< printable
};

/// `answered` may be null.
Story story_of(const Run* answered, const facts::Question& question);

}  // namespace casebook::evidence::inspect
