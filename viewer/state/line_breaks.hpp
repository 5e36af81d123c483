#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "evidence/walkthrough/syntax.hpp"

namespace casebook::viewer {

/// One screen row of a line of code: its bytes from `first` up to `end`.
struct CodePiece {
  std::size_t first = 0;
  std::size_t end = 0;
  std::size_t indent = 0;  ///< in characters
};

/// The longest start of the text, of at most `most` bytes, that does not end inside a name.
std::size_t length_outside_names(std::string_view text, std::size_t most);

/// Breaks a line into rows of at most `width` characters, after a comma or a space where it can.
/// Only a name that is longer than a row is split. Later rows hang below the line's own indent.
/// There is always at least one.
std::vector<CodePiece> break_code(const evidence::CodeLine& code, std::size_t width);

/// The bytes of `line` between what it shares with `other` at its start and at its end, in whole
/// words. Empty if the two have too little in common for that to help.
CodePiece changed_part(const evidence::CodeLine& line, const evidence::CodeLine& other);

}  // namespace casebook::viewer
