#include <map>
#include <tuple>
#include <utility>

#include "simulator/ptx/lexer.hpp"
#include "simulator/ptx/parser.hpp"
#include "simulator/ptx/term_parser.hpp"
#include "simulator/ptx/variable_parser.hpp"

namespace casebook::ptx {
namespace {

Operand parse_enclosed(Lexer& lexer, Operand::Shape shape, std::string_view closer) {
  Operand operand{.shape = shape};
  if (lexer.accept(closer)) return operand;
  do {
    operand.terms.push_back(parse_term(lexer));
  } while (lexer.accept(","));
  lexer.expect(closer);
  return operand;
}

Operand parse_operand(Lexer& lexer) {
  if (lexer.accept("[")) return parse_enclosed(lexer, Operand::Shape::address, "]");
  if (lexer.accept("{")) return parse_enclosed(lexer, Operand::Shape::vector, "}");
  if (lexer.accept("(")) return parse_enclosed(lexer, Operand::Shape::list, ")");
  const Term first = parse_term(lexer);
  if (lexer.accept("|")) return {Operand::Shape::pair, {first, parse_term(lexer)}};
  return {Operand::Shape::scalar, {first}};
}

class BodyParser {
 public:
  explicit BodyParser(std::string_view text) : lexer_(text) {}

  Body parse() && {
    lexer_.expect("{");
    body_.scope_parents.push_back(0);
    while (true) {
      if (lexer_.accept("{")) {
        body_.scope_parents.push_back(scope_);
        scope_ = static_cast<std::uint32_t>(body_.scope_parents.size() - 1);
      } else if (lexer_.accept("}")) {
        if (scope_ == 0) return std::move(body_);
        scope_ = body_.scope_parents[scope_];
      } else {
        parse_statement();
      }
    }
  }

 private:
  using Position = std::tuple<int, int, int>;

  void parse_statement() {
    if (lexer_.accept(";")) return;
    if (lexer_.accept(".loc")) {
      parse_location();
    } else if (lexer_.accept(".pragma")) {
      lexer_.skip_past(";");
    } else if (at_declaration(lexer_)) {
      for (Variable& variable : parse_declaration(lexer_)) {
        variable.scope = scope_;
        body_.variables.push_back(std::move(variable));
      }
    } else if (lexer_.accept("@")) {
      const Term guard = parse_term(lexer_);
      parse_instruction(lexer_.take(Token::Kind::word), guard);
    } else if (const std::string_view word = lexer_.take(Token::Kind::word); lexer_.accept(":")) {
      parse_label(word);
    } else {
      parse_instruction(word, std::nullopt);
    }
  }

  Position parse_position() {
    const auto next = [this] { return static_cast<int>(parse_count(lexer_)); };
    return {next(), next(), next()};
  }

  /// `inlined_at` repeats the position of the caller's `.loc`, which is the latest one there. But
  /// an unrolled loop repeats no outer `.loc`, so one under the present outermost call goes first.
  void parse_location() {
    const Position position = parse_position();
    const auto [file, line, column] = position;
    Location location{.file = file, .line = line, .column = column};
    while (lexer_.accept(",")) {
      if (lexer_.accept("function_name")) {
        location.function_label = parse_term(lexer_).name;
      } else {
        lexer_.expect("inlined_at");
        location.inlined_at = location_at(parse_position());
      }
    }
    location_ = add_location(location);
    latest_at_[position] = location_;
    latest_under_[{outermost_position(), position}] = location_;
  }

  Position outermost_position() const {
    if (location_ < 0) return {};
    const Location* location = &body_.locations[location_];
    while (location->inlined_at >= 0) location = &body_.locations[location->inlined_at];
    return {location->file, location->line, location->column};
  }

  int location_at(const Position& position) {
    const auto near = latest_under_.find({outermost_position(), position});
    if (near != latest_under_.end()) return near->second;
    if (const auto known = latest_at_.find(position); known != latest_at_.end())
      return known->second;
    const auto [file, line, column] = position;
    return add_location({.file = file, .line = line, .column = column});
  }

  int add_location(const Location& location) {
    body_.locations.push_back(location);
    return static_cast<int>(body_.locations.size() - 1);
  }

  void parse_label(std::string_view name) {
    Label label{name, static_cast<std::uint32_t>(body_.instructions.size()), scope_};
    if (lexer_.accept(".branchtargets")) {
      do {
        label.targets.push_back(lexer_.take(Token::Kind::word));
      } while (lexer_.accept(","));
    } else if (lexer_.accept(".callprototype") || lexer_.accept(".calltargets")) {
      lexer_.skip_past(";");
    }
    body_.labels.push_back(std::move(label));
  }

  void parse_instruction(std::string_view mnemonic, const std::optional<Term>& guard) {
    // Inline assembly may put spaces before a modifier.
    while (lexer_.at(Token::Kind::directive)) mnemonic = {mnemonic.begin(), lexer_.take().end()};
    Instruction instruction{
        .mnemonic = mnemonic, .guard = guard, .scope = scope_, .location = location_};
    try {
      while (!lexer_.accept(";")) {
        if (!instruction.operands.empty()) lexer_.expect(",");
        instruction.operands.push_back(parse_operand(lexer_));
      }
    } catch (const SyntaxError&) {
      // It matters only if it runs, and can then be named with its source line.
      instruction.is_readable = false;
      lexer_.skip_past(";");
    }
    body_.instructions.push_back(std::move(instruction));
  }

  Lexer lexer_;
  Body body_;
  std::uint32_t scope_ = 0;
  int location_ = -1;
  std::map<Position, int> latest_at_;
  std::map<std::pair<Position, Position>, int> latest_under_;
};

}  // namespace

Body parse_body(std::string_view text) { return BodyParser(text).parse(); }

}  // namespace casebook::ptx
