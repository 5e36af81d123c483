#pragma once

#include <climits>
#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace casebook {

/// Strict reading of TOML that people write. Each mistake is an InputError with the file, the line
/// and the key. A getter requires its key, so ask `has` about an optional one.
class TomlTable {
 public:
  static TomlTable parse(std::string_view text, const std::string& file_name);

  /// Refuses any other key, which is most likely misspelt.
  void allow_only(std::initializer_list<std::string_view> keys) const;
  [[noreturn]] void fail(std::string_view key, std::string_view problem) const;

  bool has(std::string_view key) const;
  bool has_string(std::string_view key) const;
  bool boolean(std::string_view key) const;
  int integer(std::string_view key, int least = 0, int most = INT_MAX) const;
  std::string string(std::string_view key) const;
  TomlTable table(std::string_view key) const;

  /// A missing array is an empty one.
  std::vector<int> integers(std::string_view key, int least = 0, int most = INT_MAX) const;
  std::vector<std::string> strings(std::string_view key) const;
  std::vector<TomlTable> tables(std::string_view key) const;

  struct Node;

 private:
  explicit TomlTable(Node node);

  std::shared_ptr<const Node> node_;
};

}  // namespace casebook
