#include "evidence/walkthrough/code_spans.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <set>
#include <string>

#include "evidence/cpp_lexer.hpp"
#include "support/text.hpp"

namespace casebook::evidence {
namespace {

struct CodeStatement {
  LineSpan span;
  std::vector<std::string> parts;     ///< its lexemes, without space and comments
  std::optional<std::size_t> within;  ///< the heading of the block that holds it
};

std::vector<CodeStatement> read_statements(std::span<const CodeLine> code) {
  // Brackets that never close, as under two arms of an #if, must not swallow the file.
  constexpr int longest_statement = 30;
  std::vector<CodeStatement> statements;
  std::vector<std::size_t> open_blocks;
  CppLexer lexer;
  int brackets = 0;
  bool goes_on = false;
  for (int number = 1; number <= static_cast<int>(code.size()); ++number) {
    const std::string text = plain_text(code[number - 1]);
    std::vector<Lexeme> lexemes = lexer.split(text);
    std::erase_if(lexemes, [](const Lexeme& part) {
      return part.kind == Lexeme::Kind::space || part.kind == Lexeme::Kind::comment;
    });
    if (lexemes.empty()) continue;
    if (!goes_on || number - statements.back().span.first >= longest_statement) {
      brackets = 0;
      statements.push_back({{number, number}});
      if (!open_blocks.empty()) statements.back().within = open_blocks.back();
    }
    statements.back().span.last = number;
    for (const Lexeme& part : lexemes) {
      statements.back().parts.emplace_back(part.text);
      brackets += (part.text == "(") - (part.text == ")");
      if (part.text == "{") open_blocks.push_back(statements.size() - 1);
      if (part.text == "}" && !open_blocks.empty()) open_blocks.pop_back();
    }
    const std::string_view end = lexemes.back().text;
    goes_on = lexemes.front().kind == Lexeme::Kind::directive
                  ? end == "\\"
                  : brackets > 0 || !contains(";{}:", end);
  }
  return statements;
}

bool is_name(const std::string& part) {
  return CppLexer().split(part).front().kind == Lexeme::Kind::word &&
         highlight(part).front().front().kind == TokenKind::plain;
}

/// Whether the name at `at` is declared or assigned there. It errs towards yes, which only shows a
/// line more.
bool is_given_a_value(const std::vector<std::string>& parts, std::size_t at) {
  const auto part = [&](std::size_t index) -> std::string_view {
    return index < parts.size() ? std::string_view(parts[index]) : " ";
  };
  const std::string_view before = part(at - 1);
  constexpr std::array no_types{"return", "else", "case", "delete", "sizeof"};
  const Lexeme::Kind kind = CppLexer().split(before).front().kind;
  if (kind == Lexeme::Kind::word || kind == Lexeme::Kind::directive) {
    return std::find(no_types.begin(), no_types.end(), before) == no_types.end() ||
           (part(at + 1) == "=" && part(at + 2) != "=");
  }
  const std::string_view next = part(at + 1);
  const std::string_view second = part(at + 2);
  if (next == "=") return second != "=";
  if (contains("+-*/%&|^", next) && second == "=") return true;
  if (contains("+-", next) && second == next) return true;
  if (contains("+-", before) && part(at - 2) == before) return true;
  if (contains("<>", next) && second == next && part(at + 3) == "=") return true;
  // `&pointer` as an argument, as cudaMalloc takes it.
  if (before == "&" && contains("(),", part(at - 2))) return true;
  // `T* name;`, `T* name(` or `Array<T> name;`, with nothing but a type before it.
  return contains("*&>,", before) && contains(";([{", next) &&
         std::none_of(parts.begin(), parts.begin() + static_cast<std::ptrdiff_t>(at),
                      [](const std::string& other) { return contains("=([", other); });
}

void add_needed(const std::vector<CodeStatement>& statements, std::size_t index,
                std::vector<LineSpan>& needed) {
  const CodeStatement& marked = statements[index];
  needed.push_back(marked.span);
  std::set<std::size_t> around;
  for (auto block = marked.within; block; block = statements[*block].within) {
    around.insert(*block);
    needed.push_back(statements[*block].span);
  }
  std::set<std::string> names(marked.parts.begin(), marked.parts.end());
  std::erase_if(names, [](const std::string& part) { return !is_name(part); });

  const auto is_in_scope = [&](const CodeStatement& other) {
    auto block = other.within;
    if (!block) return true;
    while (block && !around.contains(*block)) block = statements[*block].within;
    return block.has_value();
  };
  // Generated code may set one name on every line, so only the nearest count.
  constexpr std::size_t most_definitions = 32;
  const std::size_t enough = needed.size() + most_definitions;
  for (std::size_t earlier = index; earlier-- > 0 && needed.size() < enough;) {
    const CodeStatement& other = statements[earlier];
    // Another function's parameters are its own.
    const auto end =
        other.within ? other.parts.end() : std::find(other.parts.begin(), other.parts.end(), "(");
    for (auto part = other.parts.begin(); part != end; ++part) {
      if (names.contains(*part) && is_in_scope(other) &&
          is_given_a_value(other.parts, part - other.parts.begin())) {
        needed.push_back(other.span);
        break;
      }
    }
  }
}

}  // namespace

bool has_code(const CodeLine& line) {
  return std::any_of(line.begin(), line.end(), [](const Token& token) {
    return token.kind != TokenKind::comment && !trim(token.text).empty();
  });
}

std::vector<LineSpan> statement_spans(std::span<const CodeLine> code) {
  std::vector<LineSpan> spans;
  spans.reserve(code.size());
  for (int line = 1; line <= static_cast<int>(code.size()); ++line) spans.push_back({line, line});
  for (const CodeStatement& statement : read_statements(code)) {
    const LineSpan span = statement.span;
    std::fill(spans.begin() + span.first - 1, spans.begin() + span.last, span);
  }
  return spans;
}

std::vector<LineSpan> spans_needed_by(std::span<const CodeLine> code, std::span<const int> lines) {
  std::vector<LineSpan> needed;
  if (lines.empty()) return needed;
  const std::vector<CodeStatement> statements = read_statements(code);
  // Each takes a pass over the file, and a flood of errors may mark thousands.
  constexpr std::size_t most_statements = 64;
  std::set<std::size_t> done;
  for (const int line : lines) {
    const auto found = std::partition_point(statements.begin(), statements.end(),
                                            [&](const auto& one) { return one.span.last < line; });
    const auto index = static_cast<std::size_t>(found - statements.begin());
    if (found == statements.end() || !found->span.holds(line)) continue;
    if (done.size() < most_statements && done.insert(index).second)
      add_needed(statements, index, needed);
  }
  return needed;
}

}  // namespace casebook::evidence
