#include "support/shell.hpp"

#include <algorithm>
#include <cctype>

#include "support/text.hpp"

namespace casebook {

std::string shown_path(const std::filesystem::path& path) {
  std::error_code ignored;
  const std::string relative = path.lexically_relative(std::filesystem::current_path(ignored));
  return relative.empty() || relative.starts_with("..") ? path.string() : relative;
}

std::string shell_quoted(std::string_view word) {
  const auto is_plain = [](char letter) {
    return std::isalnum(static_cast<unsigned char>(letter)) != 0 ||
           contains("_-./+=", {&letter, 1});
  };
  if (!word.empty() && std::all_of(word.begin(), word.end(), is_plain)) return std::string(word);
  std::string quoted = "'";
  for (const char letter : word) quoted += letter == '\'' ? "'\\''" : std::string(1, letter);
  return quoted + "'";
}

std::string shell_word(const std::filesystem::path& path) {
  const std::string word = shown_path(path);
  return shell_quoted(word.starts_with('-') ? "./" + word : word);
}

}  // namespace casebook
