#pragma once

#include <vector>

#include "simulator/ptx/lexer.hpp"
#include "simulator/ptx/syntax.hpp"

namespace casebook::ptx {

/// Whether the next token names a state space.
bool at_declaration(const Lexer& lexer);

/// One parameter, such as `.param .align 8 .b8 name[24]`.
Variable parse_parameter(Lexer& lexer);

/// A statement such as `.reg .b32 a, b;`, with its semicolon.
std::vector<Variable> parse_declaration(Lexer& lexer);

}  // namespace casebook::ptx
