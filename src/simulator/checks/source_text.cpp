#include "simulator/checks/source_text.hpp"

#include <algorithm>
#include <filesystem>

#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace casebook::simulator {
namespace {

std::vector<Token> tokenise(std::string_view text) {
  using Kind = evidence::Lexeme::Kind;
  evidence::CppLexer lexer;
  std::vector<Token> tokens;
  for (int line = 1; !text.empty(); ++line) {
    bool follows_space = true;
    for (const evidence::Lexeme& lexeme : lexer.split(take_line(text))) {
      const bool is_blank = lexeme.kind == Kind::space || lexeme.kind == Kind::comment;
      if (!is_blank) tokens.push_back({lexeme.kind, std::string(lexeme.text), line, follows_space});
      follows_space = is_blank;
    }
  }
  return tokens;
}

int depth_change(const Token& token, std::string_view openers, std::string_view closers) {
  if (token.text.size() != 1) return 0;
  return (contains(openers, token.text) ? 1 : 0) - (contains(closers, token.text) ? 1 : 0);
}

}  // namespace

Tokens SourceText::file(const std::string& path) {
  const auto [entry, is_new] = files_.try_emplace(path);
  std::error_code ignored;
  std::filesystem::path found = path;
  // A cached object names the folder that it was built in, which may be gone.
  if (!std::filesystem::exists(found.parent_path(), ignored)) found = found.filename();
  if (is_new && std::filesystem::is_regular_file(found, ignored)) {
    try {
      entry->second = tokenise(read_file(found));
    } catch (const InputError&) {
      return {};  // Values then go without names.
    }
  }
  return entry->second;
}

Tokens SourceText::line(const std::string& path, int line) {
  const Tokens all = file(path);
  const auto start_of = [&](int number) {
    return std::partition_point(all.begin(), all.end(),
                                [&](const Token& token) { return token.line < number; });
  };
  return {start_of(line), start_of(line + 1)};
}

Tokens bracketed(Tokens tokens) {
  int depth = 0;
  for (std::size_t index = 0; index < tokens.size(); ++index) {
    depth += depth_change(tokens[index], "([{", ")]}");
    if (depth == 0) return index == 0 ? Tokens() : tokens.subspan(1, index - 1);
  }
  return {};
}

}  // namespace casebook::simulator
