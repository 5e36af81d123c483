#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "evidence/facts/value_slice.hpp"
#include "simulator/machine/function.hpp"
#include "simulator/trace/source_text.hpp"

// PTX has no names for values, so they are read from the source. They are logged as facts, since a
// log is read where its sources may not be.
namespace casebook::simulator::trace {

/// The kernel parameter with these bytes, or the member of one: "count", "size.width". Empty
/// unless the source's shape matches the code's.
std::string parameter_name(SourceText& source, const Function& kernel, std::uint64_t offset,
                           std::uint64_t size);

/// Empty unless the line is that one statement. The result's `line` is left to the caller.
std::optional<evidence::facts::Assignment> assignment_on(SourceText& source,
                                                         const evidence::Frame& line);

bool line_names(SourceText& source, const evidence::Frame& line, std::string_view name);

}  // namespace casebook::simulator::trace
