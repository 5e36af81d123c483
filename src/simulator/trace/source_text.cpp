#include "simulator/trace/source_text.hpp"

#include <algorithm>
#include <cctype>
#include <filesystem>

#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace casebook::simulator::trace {
namespace {

bool is_word_character(char character) {
  return std::isalnum(static_cast<unsigned char>(character)) != 0 || character == '_';
}

std::size_t token_length(std::string_view text) {
  const auto through = [&](std::string_view end, std::size_t from) {
    const std::size_t found = text.find(end, from);
    return found == std::string_view::npos ? text.size() : found + end.size();
  };
  if (text.starts_with("//")) return through("\n", 2);
  if (text.starts_with("/*")) return through("*/", 2);
  if (text.starts_with('"')) return std::min(through("\"", 1), through("\n", 1));
  if (text.starts_with("->") || text.starts_with("::")) return 2;
  const auto word = std::find_if_not(text.begin(), text.end(), is_word_character) - text.begin();
  return std::max<std::size_t>(word, 1);
}

std::vector<Token> tokenise(std::string_view text) {
  std::vector<Token> tokens;
  for (int line = 1; !text.empty();) {
    const std::string_view token = text.substr(0, token_length(text));
    if (!trim(token).empty() && token != "\n" && !token.starts_with("//") &&
        !token.starts_with("/*")) {
      tokens.push_back({std::string(token), line});
    }
    line += static_cast<int>(std::count(token.begin(), token.end(), '\n'));
    text.remove_prefix(token.size());
  }
  return tokens;
}

int depth_change(const Token& token, std::string_view openers, std::string_view closers) {
  if (token.text.size() != 1) return 0;
  return (contains(openers, token.text) ? 1 : 0) - (contains(closers, token.text) ? 1 : 0);
}

}  // namespace

bool Token::is_name() const {
  return is_word_character(text[0]) && std::isdigit(static_cast<unsigned char>(text[0])) == 0;
}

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

std::vector<std::string> SourceText::includes(const std::string& path) {
  std::vector<std::string> paths;
  const Tokens tokens = file(path);
  for (std::size_t index = 0; index + 1 < tokens.size(); ++index) {
    const std::string& quoted = tokens[index + 1].text;
    if (tokens[index] != "include" || !quoted.starts_with('"') || quoted.size() < 3) continue;
    paths.push_back(
        std::filesystem::path(path).replace_filename(quoted.substr(1, quoted.size() - 2)));
  }
  return paths;
}

Tokens bracketed(Tokens tokens) {
  int depth = 0;
  for (std::size_t index = 0; index < tokens.size(); ++index) {
    depth += depth_change(tokens[index], "([{", ")]}");
    if (depth == 0) return index == 0 ? Tokens() : tokens.subspan(1, index - 1);
  }
  return {};
}

std::vector<Tokens> split_at(Tokens tokens, std::string_view separator) {
  std::vector<Tokens> parts;
  std::size_t first = 0;
  int depth = 0;
  for (std::size_t index = 0; index < tokens.size(); ++index) {
    depth += depth_change(tokens[index], "([{<", ")]}>");
    if (depth != 0 || tokens[index] != separator) continue;
    parts.push_back(tokens.subspan(first, index - first));
    first = index + 1;
  }
  if (first < tokens.size()) parts.push_back(tokens.subspan(first));
  return parts;
}

}  // namespace casebook::simulator::trace
