// Nothing records the host's variables, so the lines that set a call's arguments are read from its
// source. Only that much is claimed of them: no value is given.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "evidence/frame.hpp"
#include "simulator/tracer/statement_text.hpp"

namespace casebook::simulator::tracer {

struct Definition {
  evidence::Frame where;
  std::string name;
  std::string text;
  /// Grows with each other line between it and the call, and if it computes nothing.
  unsigned remoteness = 0;
  std::string callee;  ///< if the text is an argument of a call to it
};

/// With neither, all the names in the call. So it is too for a kernel that a library launches.
struct CallPart {
  std::optional<std::size_t> parameter;      ///< of a kernel
  std::optional<std::size_t> configuration;  ///< between `<<<` and `>>>`
};

/// `callers` are the user's own frames of the call, the innermost first.
std::vector<Definition> definitions_behind(SourceText& sources, const evidence::Frames& callers,
                                           CallPart part);

/// The one statement of that line; none if it has several.
std::optional<Definition> call_on(SourceText& sources, const evidence::Frame& line);

/// For a build with no debug information, from the heading of a kernel of `count` parameters. Empty
/// unless that is plain to read.
std::string parameter_name(SourceText& sources, const evidence::Frame& heading,
                           std::string_view kernel, std::size_t position, std::size_t count);

/// Of the names on that line.
std::vector<Definition> definitions_on(SourceText& sources, const evidence::Frame& line);

/// Of the constants in the brackets of the array that is declared on that line.
std::vector<Definition> definitions_of_length(SourceText& sources, const evidence::Frame& declared,
                                              std::string_view array);

/// The closing brace of the innermost loop that holds both lines; 0 if there is none.
int end_of_loop_around(Tokens file, int first_line, int last_line);

}  // namespace casebook::simulator::tracer
