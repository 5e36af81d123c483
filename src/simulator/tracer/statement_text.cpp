#include "simulator/tracer/statement_text.hpp"

#include <algorithm>
#include <initializer_list>

#include "evidence/facts/history.hpp"

namespace casebook::simulator::tracer {
namespace {

/// Also for a position before the first or past the last.
bool is_any(Tokens tokens, std::size_t at, std::initializer_list<std::string_view> texts) {
  return at < tokens.size() && std::ranges::count(texts, tokens[at].text) != 0;
}

bool opens(Tokens tokens, std::size_t at) { return is_any(tokens, at, {"(", "[", "{"}); }
bool closes(Tokens tokens, std::size_t at) { return is_any(tokens, at, {")", "]", "}"}); }

/// Whether the token and the one before it are one operator.
bool is_joined(Tokens tokens, std::size_t at) {
  return at < tokens.size() && !tokens[at].follows_space;
}

/// How many tokens the assignment operator has that ends here; 0 if none does.
std::size_t assignment_sign_at(Tokens tokens, std::size_t at) {
  if (tokens[at] != "=" || (is_any(tokens, at + 1, {"="}) && is_joined(tokens, at + 1))) return 0;
  if (!is_joined(tokens, at)) return 1;
  if (is_any(tokens, at - 1, {"<", ">"}))
    return is_any(tokens, at - 2, {tokens[at - 1].text}) ? 3 : 0;
  if (is_any(tokens, at - 1, {"=", "!", "["})) return 0;
  return is_any(tokens, at - 1, {"+", "-", "*", "/", "%", "&", "|", "^"}) ? 2 : 1;
}

std::size_t start_of_target(Tokens tokens, std::size_t end) {
  std::size_t at = end;
  while (at > 0 && !opens(tokens, at - 1) &&
         !is_any(tokens, at - 1, {";", "}", ",", "else", "do", "?", ":", "="})) {
    const std::size_t first = closes(tokens, at - 1) ? partner_of(tokens, at - 1) : at - 1;
    if (first >= at || is_any(tokens, first - 1, {"if", "for", "while", "constexpr"})) {
      if (closes(tokens, at - 1)) break;
    }
    at = first;
  }
  return at;
}

std::size_t end_of_value(Tokens tokens, std::size_t at) {
  for (int angles = 0; at < tokens.size() && !closes(tokens, at) && tokens[at] != ";"; ++at) {
    if (tokens[at] == "," && angles == 0) break;
    // A template's arguments follow its name with no space.
    if (tokens[at] == "<" && is_joined(tokens, at) && is_any(tokens, at + 2, {",", ">"})) ++angles;
    if (tokens[at] == ">" && angles > 0) --angles;
    if (opens(tokens, at)) at = std::min(partner_of(tokens, at), tokens.size() - 1);
  }
  return at;
}

Tokens between(Tokens tokens, std::size_t begin, std::size_t end) {
  return tokens.subspan(begin, end - begin);
}

Tokens inside(Tokens tokens, std::size_t bracket) {
  const std::size_t end = partner_of(tokens, bracket);
  return end < tokens.size() ? between(tokens, bracket + 1, end) : Tokens();
}

/// `++name` or `name++`, at its first sign.
std::optional<AssignmentText> step_at(Tokens tokens, std::size_t at) {
  if (!is_any(tokens, at, {"+", "-"}) || !is_any(tokens, at + 1, {tokens[at].text}) ||
      !is_joined(tokens, at + 1))
    return std::nullopt;
  if (at + 2 < tokens.size() && tokens[at + 2].is_name()) {
    return AssignmentText{between(tokens, at, end_of_value(tokens, at)),
                          between(tokens, at + 2, end_of_value(tokens, at)),
                          {},
                          false};
  }
  const std::size_t first = start_of_target(tokens, at);
  return AssignmentText{between(tokens, first, at + 2), between(tokens, first, at), {}, false};
}

/// The position of the last name outside brackets that is no member.
std::size_t variable_in(Tokens target) {
  std::size_t found = target.size();
  for (std::size_t at = 0; at < target.size(); ++at) {
    if (target[at].is_name() && !is_any(target, at - 1, {".", "->"})) found = at;
    if (opens(target, at)) at = partner_of(target, at);
  }
  return found;
}

}  // namespace

std::string_view AssignmentText::variable() const {
  const std::size_t at = variable_in(target);
  return at < target.size() ? std::string_view(target[at].text) : "";
}

bool AssignmentText::declares() const {
  const std::size_t at = variable_in(target);
  return at < target.size() && !is_any(target, at - 1, {"::"}) &&
         std::ranges::any_of(target.first(at), &Token::is_name);
}

std::string text_of(Tokens tokens) {
  std::string text;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    // Without its spaces, a division could pass for a path.
    const bool divides = tokens[at] == "/" || (is_any(tokens, at - 1, {"/"}) && tokens[at] != "=");
    const bool is_tight = is_any(tokens, at - 1, {"(", "["});
    if (at != 0 && (divides || (tokens[at].follows_space && !is_tight))) text += ' ';
    text += tokens[at].text;
  }
  return text.size() <= evidence::facts::History::longest_text ? text : "";
}

bool mentions(Tokens tokens, std::string_view name) {
  return std::ranges::any_of(tokens, [&](const Token& token) { return token == name; });
}

std::size_t partner_of(Tokens tokens, std::size_t at) {
  const int step = opens(tokens, at) ? 1 : -1;
  for (int depth = 0; at < tokens.size(); at += step) {
    depth += opens(tokens, at) ? 1 : closes(tokens, at) ? -1 : 0;
    if (depth == 0) return at;
  }
  return tokens.size();
}

std::vector<Tokens> split_at(Tokens tokens, std::string_view mark) {
  std::vector<Tokens> parts;
  std::size_t first = 0;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    if (opens(tokens, at)) {
      at = partner_of(tokens, at);
    } else if (tokens[at] == mark) {
      parts.push_back(between(tokens, first, at));
      first = at + 1;
    }
  }
  if (!tokens.empty()) parts.push_back(tokens.subspan(first));
  return parts;
}

Tokens statements_from(Tokens file, int line) {
  constexpr std::size_t longest = 512;
  const auto first = std::ranges::lower_bound(file, line, {}, &Token::line);
  const Tokens rest = file.subspan(first - file.begin());
  std::size_t end = 0;
  for (int depth = 0; end < std::min(rest.size(), longest); ++end) {
    const bool is_complete =
        end == 0 || (depth <= 0 && is_any(rest, end - 1, {";", "{", "}", ")"}) &&
                     (rest[end - 1] != ")" || rest[end].is_name() || rest[end] == "{"));
    if (rest[end].line != line && is_complete) break;
    depth += is_any(rest, end, {"(", "["}) ? 1 : is_any(rest, end, {")", "]"}) ? -1 : 0;
  }
  return rest.first(end);
}

std::vector<AssignmentText> assignments_in(Tokens tokens) {
  std::vector<AssignmentText> found;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    if (const std::optional<AssignmentText> step = step_at(tokens, at)) found.push_back(*step);
    const std::size_t sign = assignment_sign_at(tokens, at);
    if (sign == 0 || sign > at) continue;
    const std::size_t first = start_of_target(tokens, at + 1 - sign);
    const std::size_t end = end_of_value(tokens, at + 1);
    found.push_back({between(tokens, first, end), between(tokens, first, at + 1 - sign),
                     between(tokens, at + 1, end), sign == 1});
  }
  return found;
}

Tokens condition_in(Tokens tokens) {
  Tokens condition;
  for (std::size_t at = 0; at < tokens.size() && tokens[at].line == tokens[0].line; ++at) {
    if (is_any(tokens, at, {"?", "switch"})) return {};
    if (!is_any(tokens, at, {"if", "while", "for", "assert"}) || !is_any(tokens, at + 1, {"("}))
      continue;
    const std::vector<Tokens> parts = split_at(inside(tokens, at + 1), ";");
    if (!condition.empty() || parts.size() != (tokens[at] == "for" ? 3U : 1U)) return {};
    condition = parts[parts.size() / 2];
  }
  return condition;
}

Tokens returned_in(Tokens tokens) {
  const auto is_return = [](const Token& token) { return token == "return"; };
  if (std::ranges::count_if(tokens, is_return) != 1) return {};
  const auto first =
      static_cast<std::size_t>(std::ranges::find_if(tokens, is_return) - tokens.begin()) + 1;
  return between(tokens, first, end_of_value(tokens, first));
}

std::vector<Tokens> arguments_in(Tokens tokens, std::string_view function) {
  const auto is_call = [&](const Token& token) { return token == function; };
  if (std::ranges::count_if(tokens, is_call) != 1) return {};
  const auto bracket = std::find(std::ranges::find_if(tokens, is_call), tokens.end(), "(");
  return bracket != tokens.end() ? split_at(inside(tokens, bracket - tokens.begin()), ",")
                                 : std::vector<Tokens>();
}

}  // namespace casebook::simulator::tracer
