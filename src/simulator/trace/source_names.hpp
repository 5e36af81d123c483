#pragma once

#include <cstdint>
#include <string>

#include "simulator/machine/function.hpp"
#include "simulator/trace/source_text.hpp"

// PTX has no names for values, so they are read from the source. Each function returns an empty
// string unless the source's shape matches the code's.
namespace casebook::simulator::trace {

/// The kernel parameter with these bytes, or the member of one: "count", "size.width".
std::string parameter_name(SourceText& source, const Function& kernel, std::uint64_t offset,
                           std::uint64_t size);

/// How an expression is built, as far as both source and PTX show it.
struct ExpressionShape {
  std::string operators;  ///< by their first characters
  unsigned calls = 0;
  unsigned conversions = 0;  ///< from a float, which the source may write as a call or not at all
  bool is_load = false;
  bool is_address = false;
};

/// The variable that a line assigns to, if the line is that one statement and has that shape.
std::string assigned_name(SourceText& source, const evidence::Frame& line,
                          const ExpressionShape& shape);

/// The last line from `first` to `last` that has this name in it; 0 if none has.
int last_line_naming(SourceText& source, const std::string& file, int first, int last,
                     std::string_view name);

/// Where the function's name stands.
evidence::Frame heading_of(const Function& function);

}  // namespace casebook::simulator::trace
