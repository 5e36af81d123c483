#include "evidence/inspect/source_loops.hpp"

#include <algorithm>

#include "evidence/cpp_lexer.hpp"
#include "support/text.hpp"

namespace casebook::evidence::inspect {
namespace {

class LoopFinder {
 public:
  explicit LoopFinder(std::string_view source) {
    CppLexer lexer;
    int line_number = 0;
    bool in_directive = false;
    for (const std::string_view line : split_lines(source)) {
      ++line_number;
      for (const Lexeme& lexeme : lexer.split(line)) {
        using enum Lexeme::Kind;
        in_directive |= lexeme.kind == directive;
        if (!in_directive && lexeme.kind != space && lexeme.kind != comment)
          add(lexeme, line_number);
      }
      in_directive &= line.ends_with('\\');
    }
  }

  std::vector<SourceLoop> loops() const {
    std::vector<SourceLoop> found;
    for (std::size_t i = 0; i < words_.size(); ++i) {
      const bool is_do = text(i) == "do";
      if (!is_do && text(i) != "for" && text(i) != "while") continue;
      const std::size_t heading_end = is_do ? i + 1 : after_brackets(i + 1);
      const SourceLoop loop{line(i), line(heading_end - 1), line(after_statement(i, 0) - 1)};
      const bool ends_a_do = text(i) == "while" && text(heading_end) == ";" && i > 0 &&
                             std::any_of(found.begin(), found.end(), [&](const SourceLoop& open) {
                               return open.last == loop.last;
                             });
      if (!ends_a_do && (found.empty() || found.back().first != loop.first)) found.push_back(loop);
    }
    return found;
  }

 private:
  struct Word {
    std::string_view text;
    int line = 0;
    std::size_t closed_at = 0;  ///< itself, unless it is a bracket that is closed
  };

  void add(const Lexeme& lexeme, int line) {
    const std::size_t index = words_.size();
    words_.push_back({lexeme.text, line, index});
    if (lexeme.text == "(" || lexeme.text == "{") {
      open_.push_back(index);
    } else if ((lexeme.text == ")" || lexeme.text == "}") && !open_.empty()) {
      words_[open_.back()].closed_at = index;
      open_.pop_back();
    }
  }

  std::string_view text(std::size_t i) const { return i < words_.size() ? words_[i].text : ""; }
  int line(std::size_t i) const { return words_[std::min(i, words_.size() - 1)].line; }
  std::size_t after_brackets(std::size_t i) const {
    return (i < words_.size() ? words_[i].closed_at : i) + 1;
  }

  std::size_t after_statement(std::size_t i, int depth) const {
    constexpr int deepest = 200;
    const std::string_view word = depth < deepest ? text(i) : "";
    if (word == "{") return after_brackets(i);
    if (word == "for" || word == "while" || word == "switch") {
      return after_statement(after_brackets(i + 1), depth + 1);
    }
    if (word == "if") {
      i = after_statement(after_brackets(i + (text(i + 1) == "constexpr" ? 2 : 1)), depth + 1);
      return text(i) == "else" ? after_statement(i + 1, depth + 1) : i;
    }
    if (word == "do") i = after_statement(i + 1, depth + 1);
    while (i < words_.size() && text(i) != ";" && text(i) != "}") i = after_brackets(i);
    return text(i) == ";" ? i + 1 : i;
  }

  std::vector<Word> words_;
  std::vector<std::size_t> open_;
};

}  // namespace

std::vector<SourceLoop> find_loops(std::string_view source) { return LoopFinder(source).loops(); }

}  // namespace casebook::evidence::inspect
