#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>

namespace casebook::cli {

/// Reads commands from standard input: on a terminal with a prompt, editing and a history.
class LineReader {
 public:
  static constexpr std::size_t longest_line = 4000;

  LineReader(std::string prompt, std::filesystem::path history_file);
  ~LineReader();

  bool is_interactive() const { return editor_ != nullptr; }
  /// None at the end of the input, or once `stop` is requested. Throws InputError for a line that
  /// is too long.
  std::optional<std::string> read(const std::stop_token& stop);

 private:
  struct Editor;

  std::unique_ptr<Editor> editor_;
};

}  // namespace casebook::cli
