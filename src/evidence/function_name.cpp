#include "evidence/function_name.hpp"

#include <cctype>
#include <vector>

#include "support/demangle.hpp"
#include "support/text.hpp"

namespace casebook::evidence {
namespace {

/// One part of a qualified name, between two `::`.
struct Scope {
  std::string name;
  std::string arguments;  ///< with the angle brackets
};

std::string demangled(std::string_view function) {
  // The demangler's time and stack grow quickly with a name's length.
  return function.size() > 4096 ? std::string(function) : demangle_symbol(function);
}

/// Removes the bracket that opens `text`, up to its partner, and returns all of that.
std::string_view take_brackets(std::string_view& text) {
  constexpr std::string_view openers = "<([{";
  const char open = text.front();
  const char close = ">)]}"[openers.find(open)];
  std::size_t end = 0;
  for (int depth = 0; end < text.size();) {
    const char c = text[end++];
    if (c == open) ++depth;
    if (c == close && --depth == 0) break;
  }
  const std::string_view group = text.substr(0, end);
  text.remove_prefix(end);
  return group;
}

/// The symbol after the word `operator`, whose brackets need not pair.
std::size_t operator_length(std::string_view text) {
  for (const std::string_view pair : {" ()", "()", " []", "[]"}) {
    if (text.starts_with(pair)) return pair.size();
  }
  if (!text.starts_with(' ') && std::ispunct(static_cast<unsigned char>(text.front())) == 0) {
    return 0;
  }
  return text.front() == '_' ? 0 : std::min(text.find('('), text.size());
}

std::vector<Scope> scopes_of(std::string_view function) {
  const std::string plain = demangled(trim(function));
  std::string_view rest = plain;
  std::vector<Scope> scopes(1);
  while (!rest.empty()) {
    Scope& scope = scopes.back();
    const char c = rest.front();
    const std::size_t symbol = scope.name == "operator" ? operator_length(rest) : 0;
    if (symbol > 0) {
      scope.name += trim(rest.substr(0, symbol));
      rest.remove_prefix(symbol);
      if (scope.name == "operator") break;
    } else if (rest.starts_with("::")) {
      scopes.emplace_back();
      rest.remove_prefix(2);
    } else if (c == '<' || c == '(' || c == '[' || c == '{') {
      const std::string_view group = take_brackets(rest);
      if (group.substr(1).starts_with("lambda")) {
        scope.name = "lambda";
      } else if (c == '<' && !scope.name.empty()) {
        scope.arguments = group;
      } else if (c == '(' && !scope.name.empty() && scope.name != "decltype") {
        // Parameters end the name, unless a lambda or a local class follows.
        if (rest.starts_with(" const::")) rest.remove_prefix(6);
        if (!rest.starts_with("::")) break;
      }
    } else if (c == ' ') {
      rest.remove_prefix(1);
      if (rest.starts_with("[clone")) break;
      if (!rest.starts_with('(') || rest.starts_with("(anon")) {
        scopes.assign(1, {});  // That was the return type.
      }
    } else {
      if (!scope.name.empty() || (c != '*' && c != '&')) scope.name += c;
      rest.remove_prefix(1);
    }
  }
  std::erase_if(scopes, [](const Scope& scope) { return scope.name.empty(); });
  return scopes;
}

}  // namespace

std::string qualified_name(std::string_view function) {
  std::string name;
  for (const Scope& scope : scopes_of(function)) name += (name.empty() ? "" : "::") + scope.name;
  return name;
}

std::string short_name(std::string_view function) {
  constexpr std::size_t longest_arguments = 24;
  std::vector<Scope> scopes = scopes_of(function);
  if (scopes.size() > 3) scopes.erase(scopes.begin() + 1, scopes.end() - 2);
  std::string name;
  for (const Scope& scope : scopes) {
    name += (name.empty() ? "" : "::") + scope.name;
    name += scope.arguments.size() > longest_arguments ? "<...>" : scope.arguments;
  }
  return ellipsize(name.empty() ? function : name, 100);
}

}  // namespace casebook::evidence
