#include "simulator/ptx/variable_parser.hpp"

#include <algorithm>
#include <bit>
#include <optional>

#include "simulator/ptx/term_parser.hpp"

namespace casebook::ptx {
namespace {

constexpr std::uint64_t max_variable_bytes = 1ULL << 40;

std::optional<StateSpace> space_named(std::string_view directive) {
  if (directive == ".reg") return StateSpace::reg;
  if (directive == ".param") return StateSpace::parameter;
  if (directive == ".global") return StateSpace::global;
  if (directive == ".shared") return StateSpace::shared;
  if (directive == ".local") return StateSpace::local;
  if (directive == ".const") return StateSpace::constant;
  return std::nullopt;
}

/// All that comes before the name.
Variable parse_attributes(Lexer& lexer) {
  const std::optional<StateSpace> space = space_named(lexer.peek().text);
  if (!space) lexer.fail("a state space");
  lexer.take();

  Variable variable{.space = *space};
  bool is_vector = false;
  bool describes_pointee = false;
  while (lexer.at(Token::Kind::directive)) {
    const std::string_view name = lexer.take().substr(1);
    if (name == "align") {
      const std::uint64_t alignment = parse_count(lexer, 1 << 16);
      if (!std::has_single_bit(alignment)) lexer.fail("an alignment that is a power of two");
      if (!describes_pointee) variable.alignment = alignment;
    } else if (name == "attribute") {
      while (!lexer.accept(")")) variable.is_managed |= lexer.take() == ".managed";
    } else if (const std::optional<Type> type = type_named(name)) {
      variable.type = *type;
    }
    describes_pointee |= name == "ptr";
    is_vector |= name == "v2" || name == "v4";
  }
  if (is_vector) variable.type = {};
  variable.size = variable.type.bytes;
  variable.alignment = std::max(variable.alignment, variable.size);
  return variable;
}

/// One of `5`, `name`, `generic(name)+4` and `0xFF00(generic(name)+4)`.
InitialValue parse_initial_value(Lexer& lexer) {
  const auto parse_address = [&lexer] {
    Term term = parse_term(lexer);
    if (term.name == "generic" && lexer.accept("(")) {
      term = parse_term(lexer);
      lexer.expect(")");
      parse_addends(lexer, term);
    }
    return term;
  };
  const Term first = parse_address();
  if (!lexer.accept("(")) return {.term = first};
  const Term address = parse_address();
  lexer.expect(")");
  return {.term = address, .byte_mask = first.bits};
}

std::vector<InitialValue> parse_initializer(Lexer& lexer) {
  std::vector<InitialValue> values;
  std::size_t depth = 0;
  do {
    while (lexer.accept("{")) ++depth;
    values.push_back(parse_initial_value(lexer));
    while (depth > 0 && lexer.accept("}")) --depth;
  } while (depth > 0 && lexer.accept(","));
  if (depth > 0) lexer.fail("'}'");
  return values;
}

Variable parse_declarator(Lexer& lexer, Variable variable) {
  variable.name = lexer.take(Token::Kind::word);
  if (lexer.accept("<")) {
    variable.numbered = static_cast<std::uint32_t>(parse_count(lexer));
    lexer.expect(">");
  }
  while (lexer.accept("[")) {
    const std::uint64_t most = max_variable_bytes / std::max<std::uint64_t>(variable.size, 1);
    variable.size *= lexer.at("]") ? 0 : parse_count(lexer, most);
    lexer.expect("]");
  }
  if (lexer.accept("=")) {
    variable.initial = parse_initializer(lexer);
    variable.size = std::max(variable.size, variable.initial.size() * variable.type.bytes);
  }
  return variable;
}

}  // namespace

bool at_declaration(const Lexer& lexer) { return space_named(lexer.peek().text).has_value(); }

Variable parse_parameter(Lexer& lexer) { return parse_declarator(lexer, parse_attributes(lexer)); }

std::vector<Variable> parse_declaration(Lexer& lexer) {
  const Variable attributes = parse_attributes(lexer);
  std::vector<Variable> variables;
  do {
    variables.push_back(parse_declarator(lexer, attributes));
  } while (lexer.accept(","));
  lexer.expect(";");
  return variables;
}

}  // namespace casebook::ptx
