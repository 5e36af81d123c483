#pragma once

#include <cstdint>
#include <string>

#include "simulator/checks/trace/source_text.hpp"
#include "simulator/machine/function.hpp"

// PTX has no names for values, so they are read from the source. Each function returns an empty
// string unless the source's shape matches the code's.
namespace casebook::simulator::trace {

/// The kernel parameter with these bytes, or the member of one: "count", "size.width".
std::string parameter_name(SourceText& source, const Function& kernel, std::uint64_t offset,
                           std::uint64_t size);

/// How an expression is built, as far as both source and PTX show it.
struct ExpressionShape {
  unsigned operators = 0;
  unsigned calls = 0;
  bool is_load = false;
  bool is_address = false;
};

/// The variable that a line assigns to, if the line is that one statement and has that shape.
std::string assigned_name(SourceText& source, const evidence::Frame& line, ExpressionShape shape);

/// Where the function's name stands.
evidence::Frame heading_of(const Function& function);

}  // namespace casebook::simulator::trace
