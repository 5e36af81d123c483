#pragma once

#include <string_view>
#include <vector>

namespace casebook::evidence::inspect {

/// A `for`, `while` or `do` statement, by its lines.
struct SourceLoop {
  int first = 0;
  int last_of_heading = 0;
  int last = 0;

  bool holds(int line) const { return line >= first && line <= last; }
  bool operator==(const SourceLoop&) const = default;
};

/// In the order in which they begin. Of several that begin on one line, only the outermost.
std::vector<SourceLoop> find_loops(std::string_view source);

}  // namespace casebook::evidence::inspect
