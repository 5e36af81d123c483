// Finds the source's own words for what a line did. The names and values come from the debug
// information; where two expressions of a line could be meant, none is quoted.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "simulator/checks/source_text.hpp"

namespace casebook::simulator::tracer {

/// `target = value`, `target += value` or `++target`.
struct AssignmentText {
  Tokens whole;
  Tokens target;  ///< with its type, if it is declared here
  Tokens value;
  bool is_plain = true;

  /// The variable that it sets, or whose element or member; empty if it starts with none.
  std::string_view variable() const;
  bool declares() const;
};

/// On one line and of a bounded length; empty if it is too long to quote.
std::string text_of(Tokens tokens);
bool mentions(Tokens tokens, std::string_view name);
/// The position of the partner of the bracket at `at`, on either side; the size if it has none.
std::size_t partner_of(Tokens tokens, std::size_t at);
/// Cuts at each such mark that is outside all brackets.
std::vector<Tokens> split_at(Tokens tokens, std::string_view mark);

/// The line's tokens, and the rest of a statement that runs on past it.
Tokens statements_from(Tokens file, int line);
std::vector<AssignmentText> assignments_in(Tokens tokens);
/// Of the one `if`, `while`, `for` or `assert` of the tokens' first line.
Tokens condition_in(Tokens tokens);
/// What the one `return` gives.
Tokens returned_in(Tokens tokens);
/// Those of the one call of that function.
std::vector<Tokens> arguments_in(Tokens tokens, std::string_view function);

}  // namespace casebook::simulator::tracer
