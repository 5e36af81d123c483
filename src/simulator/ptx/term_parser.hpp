#pragma once

#include <cstdint>

#include "simulator/ptx/lexer.hpp"
#include "simulator/ptx/syntax.hpp"

namespace casebook::ptx {

/// A whole number that is at most `limit`.
std::uint64_t parse_count(Lexer& lexer, std::uint64_t limit = INT32_MAX);

/// A sum of numbers, with at most one name in front.
Term parse_term(Lexer& lexer);

/// Adds the `+ 4` or `- 4` that follow to the term.
void parse_addends(Lexer& lexer, Term& term);

}  // namespace casebook::ptx
