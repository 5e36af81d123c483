#pragma once

#include <optional>
#include <string>
#include <string_view>

// Undoes what terminals and web pages do to a log. Each gives nothing if there was nothing to undo,
// so that a large log is not copied.
namespace casebook::evidence {

/// A web page keeps indentation with no-break spaces, and a copy of it keeps those.
std::optional<std::string> without_hard_spaces(std::string_view text);

/// Also without colour codes, HTML entities and hard wraps.
std::optional<std::string> clean_log(std::string_view text);

}  // namespace casebook::evidence
