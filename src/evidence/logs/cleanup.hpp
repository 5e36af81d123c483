#pragma once

#include <optional>
#include <string>
#include <string_view>

// Undoes what shells, terminals and web pages do to a log.
namespace casebook::evidence {

/// UTF-16 becomes UTF-8, and a byte-order mark goes.
std::string decode_log(std::string bytes);

/// Without colour codes, HTML entities, no-break spaces, hard wraps and bare CRs. Nothing if it had
/// none of them, so that a large log is not copied.
std::optional<std::string> clean_log(std::string_view text);

}  // namespace casebook::evidence
