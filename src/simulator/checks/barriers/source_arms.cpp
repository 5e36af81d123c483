#include "simulator/checks/barriers/source_arms.hpp"

#include <algorithm>

namespace casebook::simulator::barriers {
namespace {

// Each takes the tokens from some place to the end of the file, and returns those that are left.

Tokens after(Tokens tokens, std::size_t count) {
  return tokens.subspan(std::min(count, tokens.size()));
}

bool starts_with(Tokens tokens, std::string_view text) {
  return !tokens.empty() && tokens.front() == text;
}

Tokens after_brackets(Tokens tokens) { return after(tokens, bracketed(tokens).size() + 2); }

/// Such as `for (...)` and `if constexpr (...)`.
Tokens after_heading(Tokens tokens) {
  return after_brackets(after(tokens, starts_with(after(tokens, 1), "constexpr") ? 2 : 1));
}

/// No statement that people write is nested deeper without braces.
constexpr int deepest_statement = 256;

Tokens after_statement(Tokens tokens, int depth = 0) {
  if (tokens.empty() || depth == deepest_statement) return tokens.last(0);
  const Token& first = tokens.front();
  if (first == "{") return after_brackets(tokens);
  if (first.kind == evidence::Lexeme::Kind::directive) {
    while (!tokens.empty() && tokens.front().line == first.line) tokens = after(tokens, 1);
    return after_statement(tokens, depth + 1);
  }
  if (first == "if" || first == "for" || first == "while" || first == "switch") {
    tokens = after_statement(after_heading(tokens), depth + 1);
    const bool goes_on = first == "if" && starts_with(tokens, "else");
    return goes_on ? after_statement(after(tokens, 1), depth + 1) : tokens;
  }
  if (first == "do") tokens = after_statement(after(tokens, 1), depth + 1);
  while (!tokens.empty() && !starts_with(tokens, ";")) {
    const bool opens = starts_with(tokens, "(") || starts_with(tokens, "{");
    tokens = opens ? after_brackets(tokens) : after(tokens, 1);
  }
  return after(tokens, 1);
}

Tokens first_statement(Tokens tokens) {
  return tokens.first(tokens.size() - after_statement(tokens).size());
}

/// Its braces can share their lines with the other arm, and are left out.
bool spans_line(Tokens arm, int line) {
  if (starts_with(arm, "{")) arm = bracketed(arm);
  return !arm.empty() && arm.front().line <= line && line <= arm.back().line;
}

}  // namespace

Tokens arm_opposite(Tokens file, int line, int other_line) {
  for (; !file.empty() && file.front().line <= std::min(line, other_line); file = after(file, 1)) {
    if (!starts_with(file, "if")) continue;
    const Tokens body = after_heading(file);
    const Tokens first = first_statement(body);
    const Tokens rest = after(body, first.size());
    if (!starts_with(rest, "else")) continue;
    const Tokens second = first_statement(after(rest, 1));
    if (second.empty() || other_line > second.back().line) continue;
    for (const Tokens arm : {first, second}) {
      if (spans_line(arm, line) && !spans_line(arm, other_line)) return arm;
    }
  }
  return {};
}

}  // namespace casebook::simulator::barriers
