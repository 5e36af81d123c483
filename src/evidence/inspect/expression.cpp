#include "evidence/inspect/expression.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>
#include <cstdlib>

#include "evidence/cpp_lexer.hpp"
#include "evidence/inspect/arithmetic.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace casebook::evidence::inspect {
namespace {

/// From the loosest.
constexpr std::array<std::array<std::string_view, 4>, 10> binary_operators{{{"||"},
                                                                            {"&&"},
                                                                            {"|"},
                                                                            {"^"},
                                                                            {"&"},
                                                                            {"==", "!="},
                                                                            {"<", ">", "<=", ">="},
                                                                            {"<<", ">>"},
                                                                            {"+", "-"},
                                                                            {"*", "/", "%"}}};

constexpr std::array<std::pair<std::string_view, Builtin>, 10> type_synonyms{
    {{"unsigned", Builtin::uint32},
     {"long long", Builtin::int64},
     {"unsigned long long", Builtin::uint64},
     {"size_t", Builtin::uint64},
     {"uintptr_t", Builtin::uint64},
     {"int64_t", Builtin::int64},
     {"uint64_t", Builtin::uint64},
     {"int32_t", Builtin::int32},
     {"uint32_t", Builtin::uint32},
     {"uint8_t", Builtin::uint8}}};

int binding_of(std::string_view sign) {
  for (std::size_t level = 0; level < binary_operators.size() && !sign.empty(); ++level) {
    const auto& signs = binary_operators[level];
    if (std::find(signs.begin(), signs.end(), sign) != signs.end()) return static_cast<int>(level);
  }
  return -1;
}

Value number_literal(const std::string& text, const Types& types) {
  const std::string digits = lower_case(text);
  const bool is_real = !digits.starts_with("0x") && digits.find_first_of(".e") != std::string::npos;
  char* end = nullptr;
  errno = 0;
  if (is_real) {
    const double real = std::strtod(digits.c_str(), &end);
    if (*end == '\0') {
      return Value::computed(types.builtin(Builtin::float64), std::bit_cast<std::uint64_t>(real));
    }
    if (std::string_view(end) == "f") {
      return Value::computed(types.builtin(Builtin::float32),
                             std::bit_cast<std::uint32_t>(static_cast<float>(real)));
    }
    throw InputError(fmt::format("Invalid number \"{}\".", text));
  }
  const std::uint64_t number = std::strtoull(digits.c_str(), &end, 0);
  const std::string_view suffix = end;
  if (errno != 0 || suffix.find_first_not_of("ul") != std::string_view::npos) {
    throw InputError(fmt::format("Invalid number \"{}\".", text));
  }
  const bool is_unsigned = contains(suffix, "u");
  Builtin type = is_unsigned || number > LONG_MAX ? Builtin::uint64 : Builtin::int64;
  if (!contains(suffix, "l") && number <= UINT_MAX) {
    if (is_unsigned || digits.starts_with("0x")) type = Builtin::uint32;
    if (!is_unsigned && number <= INT_MAX) type = Builtin::int32;
  }
  return Value::computed(types.builtin(type), number);
}

}  // namespace

class Expression::Reader {
 public:
  Reader(std::string_view text, const Types& types) : types_(types) {
    for (const Lexeme& lexeme : CppLexer().split(text)) {
      if (lexeme.kind == Lexeme::Kind::space) continue;
      // The lexer gives most operators a character at a time.
      if (!words_.empty() && lexeme.kind == Lexeme::Kind::mark) {
        std::string_view& last = words_.back().text;
        const std::string_view joined(last.data(), last.size() + 1);
        if (last.data() + last.size() == lexeme.text.data() && binding_of(joined) >= 0) {
          last = joined;
          continue;
        }
      }
      words_.push_back(lexeme);
    }
  }

  Node whole() {
    Node node = choice();
    if (next_ < words_.size()) fail();
    return node;
  }

 private:
  using NodeKind = Node::Kind;

  std::string_view peek() const { return next_ < words_.size() ? words_[next_].text : ""; }
  bool comes(Lexeme::Kind kind) const {
    return next_ < words_.size() && words_[next_].kind == kind;
  }
  std::string take() { return std::string(words_[next_++].text); }
  bool accept(std::string_view word) { return peek() == word && !take().empty(); }
  void expect(std::string_view word) {
    if (!accept(word)) fail();
  }
  [[noreturn]] void fail() const {
    if (peek() == "=") throw InputError("A recording cannot be changed. To compare, write ==.");
    throw InputError(fmt::format("A syntax error in expression, near `{}'.", peek()));
  }

  Node choice() {
    Node node = binary(0);
    if (!accept("?")) return node;
    Node chosen = choice();
    expect(":");
    return {NodeKind::choice, {}, {std::move(node), std::move(chosen), choice()}};
  }

  Node binary(int loosest) {
    Node node = unary();
    for (int level = binding_of(peek()); level >= loosest; level = binding_of(peek())) {
      node = {NodeKind::binary, take(), {std::move(node), binary(level + 1)}};
    }
    return node;
  }

  Node unary() {
    if (peek().size() == 1 && contains("-+!~*&", peek()))
      return {NodeKind::unary, take(), {unary()}};
    if (const auto type = type_in_brackets()) return {NodeKind::cast, {}, {unary()}, {*type}};
    Node node = primary();
    while (true) {
      if (accept("[")) {
        node = {NodeKind::element, {}, {std::move(node), choice()}};
        expect("]");
      } else if (accept(".") || accept("->")) {
        if (!comes(Lexeme::Kind::word)) fail();
        node = {NodeKind::member, take(), {std::move(node)}};
      } else if (peek() == "(") {
        throw InputError("A recording cannot call a function.");
      } else {
        return node;
      }
    }
  }

  Node primary() {
    if (comes(Lexeme::Kind::number)) return {.value = number_literal(take(), types_)};
    if (peek() == "true" || peek() == "false") {
      return {.value = Value::computed(types_.builtin(Builtin::boolean), take() == "true" ? 1 : 0)};
    }
    if (accept("nullptr")) return {.value = Value::computed(types_.pointer_to(none), 0)};
    if (comes(Lexeme::Kind::word)) return {NodeKind::name, take()};
    expect("(");
    Node node = choice();
    expect(")");
    return node;
  }

  /// Takes a cast, if one comes.
  std::optional<Id> type_in_brackets() {
    const std::size_t start = next_;
    if (!accept("(")) return std::nullopt;
    std::string name;
    while (comes(Lexeme::Kind::word)) {
      const std::string word = take();
      if (word != "const" && !accept("::")) name += (name.empty() ? "" : " ") + word;
    }
    std::optional<Id> type = types_.named(name);
    for (const auto& [synonym, builtin] : type_synonyms) {
      if (synonym == name) type = types_.builtin(builtin);
    }
    if (type && accept("*")) type = types_.pointer_to(*type);
    if (type && accept(")")) return type;
    next_ = start;
    return std::nullopt;
  }

  const Types& types_;
  std::vector<Lexeme> words_;
  std::size_t next_ = 0;
};

Expression::Expression(std::string_view text, const Types& types) : text_(trim(text)) {
  if (text_.size() > most_characters) {
    throw InputError(fmt::format("An expression may have at most {} characters.", most_characters));
  }
  root_ = Reader(text_, types).whole();
}

Value Expression::evaluate(const Moment& moment, const CallFrame& frame) const {
  return evaluate(root_, moment, frame);
}

Value Expression::evaluate(const Node& node, const Moment& moment, const CallFrame& frame) {
  const Arithmetic apply(moment);
  const auto operand = [&](std::size_t i) { return evaluate(node.operands[i], moment, frame); };
  switch (node.kind) {
    case Node::Kind::literal:
      return node.value;
    case Node::Kind::name:
      if (const auto value = moment.look_up(frame, node.word)) return *value;
      throw InputError(fmt::format("No symbol \"{}\" in current context.", node.word));
    case Node::Kind::unary:
      return apply.unary(node.word, operand(0));
    case Node::Kind::element:
      return apply.element(operand(0), operand(1));
    case Node::Kind::member:
      return apply.member(operand(0), node.word);
    case Node::Kind::cast:
      return apply.cast(node.value.type, operand(0));
    case Node::Kind::choice:
      return operand(apply.is_true(operand(0)) ? 1 : 2);
    case Node::Kind::binary:
      break;
  }
  if (node.word == "&&") return apply.truth(apply.is_true(operand(0)) && apply.is_true(operand(1)));
  if (node.word == "||") return apply.truth(apply.is_true(operand(0)) || apply.is_true(operand(1)));
  return apply.binary(node.word, operand(0), operand(1));
}

}  // namespace casebook::evidence::inspect
