#include <charconv>
#include <utility>

#include "simulator/ptx/lexer.hpp"
#include "simulator/ptx/parser.hpp"
#include "simulator/ptx/term_parser.hpp"
#include "simulator/ptx/variable_parser.hpp"

namespace casebook::ptx {
namespace {

std::vector<Variable> parse_parameter_list(Lexer& lexer) {
  std::vector<Variable> parameters;
  if (!lexer.accept("(") || lexer.accept(")")) return parameters;
  do {
    parameters.push_back(parse_parameter(lexer));
  } while (lexer.accept(","));
  lexer.expect(")");
  return parameters;
}

Function parse_function(Lexer& lexer) {
  Function function{.is_kernel = lexer.take() == ".entry"};
  function.results = parse_parameter_list(lexer);
  function.name = lexer.take(Token::Kind::word);
  function.parameters = parse_parameter_list(lexer);
  while (!lexer.at("{")) {
    const std::string_view token = lexer.take();
    if (token == ";") return function;
    if (token == ".pragma") lexer.skip_past(";");
    if (token == ".maxntid" || token == ".reqntid") {
      std::uint64_t threads = parse_count(lexer);
      while (lexer.accept(",")) threads *= parse_count(lexer);
      function.max_threads = threads;
    }
  }
  function.body = lexer.take_braces();
  return function;
}

Binding parse_binding(Lexer& lexer) {
  if (lexer.accept(".visible")) return Binding::strong;
  return lexer.accept(".weak") || lexer.accept(".common") ? Binding::weak : Binding::local;
}

void parse_target(Lexer& lexer, Module& module) {
  do {
    const std::string_view word = lexer.take(Token::Kind::word);
    if (word.starts_with("sm_")) std::from_chars(word.begin() + 3, word.end(), module.target);
    if (word == "debug") module.is_debug = true;
  } while (lexer.accept(","));
}

/// nvcc escapes quotes and backslashes, and writes bytes outside ASCII as three octal digits.
std::string unquote(std::string_view quoted) {
  std::string text;
  for (std::size_t i = 1; i + 1 < quoted.size(); ++i) {
    if (quoted[i] != '\\') {
      text += quoted[i];
      continue;
    }
    const std::string_view digits = quoted.substr(++i, 3);
    unsigned char byte = 0;
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), byte, 8);
    const bool is_octal = error == std::errc() && end == digits.end();
    text += is_octal ? static_cast<char>(byte) : quoted[i];
    if (is_octal) i += 2;
  }
  return text;
}

void parse_file(Lexer& lexer, Module& module) {
  const auto number = static_cast<int>(parse_count(lexer));
  module.files[number] = unquote(lexer.take(Token::Kind::string));
  while (lexer.accept(",")) lexer.take(Token::Kind::number);
}

/// The strings name the inlined functions. Only a recording needs the other debugging sections.
void parse_section(Lexer& lexer, Module& module) {
  if (const std::string_view name = lexer.take(); name != ".debug_str") {
    module.sections[name] = lexer.take_braces();
    return;
  }
  lexer.expect("{");
  std::string* text = nullptr;
  while (!lexer.accept("}")) {
    if (lexer.at(Token::Kind::word)) {
      text = &module.strings[lexer.take()];
    } else if (lexer.at(Token::Kind::number) && text != nullptr) {
      if (const std::uint64_t byte = parse_count(lexer, 255)) *text += static_cast<char>(byte);
    } else {
      lexer.take();
    }
  }
}

}  // namespace

Module parse_module(std::string_view text) {
  Module module;
  Lexer lexer(text);
  while (!lexer.at(Token::Kind::end)) {
    const bool is_extern = lexer.accept(".extern");
    const Binding binding = parse_binding(lexer);
    if (lexer.at(".func") || lexer.at(".entry")) {
      module.functions.emplace_back(parse_function(lexer)).binding = binding;
    } else if (at_declaration(lexer)) {
      for (Variable& variable : parse_declaration(lexer)) {
        variable.is_extern = is_extern;
        variable.binding = binding;
        module.variables.push_back(std::move(variable));
      }
    } else if (lexer.accept(".target")) {
      parse_target(lexer, module);
    } else if (lexer.accept(".file")) {
      parse_file(lexer, module);
    } else if (lexer.accept(".section")) {
      parse_section(lexer, module);
    } else if (lexer.accept(".address_size")) {
      lexer.expect("64");
    } else if (lexer.accept(".version")) {
      lexer.take(Token::Kind::number);
    } else if (lexer.accept(".pragma")) {
      lexer.skip_past(";");
    } else {
      lexer.fail("a function, a variable or a directive");
    }
  }
  return module;
}

}  // namespace casebook::ptx
