#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace casebook {

/// The position of the last character of the TOML string that opens at `start`.
std::size_t end_of_toml_string(std::string_view text, std::size_t start);

/// As TOML writes them. A text of several lines stays on several.
std::string toml_string(std::string_view text);
std::string toml_array(std::span<const std::string> texts);

/// Valid TOML as someone wrote it, to be changed in places. toml++ would write it anew, without its
/// comments; here every comment stays, and so does every byte that no change is about.
class TomlText {
 public:
  /// A table by its place in the file. The keys above the first header are `top`.
  using Table = std::size_t;
  static constexpr Table top = 0;

  explicit TomlText(std::string_view text);
  std::string text() const;

  /// Those under a header `[[name]]`.
  std::vector<Table> tables(std::string_view name) const;

  /// `value` is TOML already.
  void set(Table table, std::string_view key, std::string_view value);
  void erase(Table table, std::string_view key);

  /// An empty `[[name]]`. Later tables move on by one.
  Table add_before(Table table, std::string_view name);
  Table add_last(std::string_view name) { return add_before(sections_.size(), name); }
  /// Each takes along the comments within it and right above it.
  void swap(Table one, Table other);
  /// Later tables keep their numbers.
  void remove(Table table);

 private:
  /// A header, a key with its value, a comment or a blank line.
  struct Statement {
    std::string key;  ///< empty if it has no value
    std::string lead;
    std::string value;
    std::string rest;                   ///< its comment, and the end of its line
    std::vector<std::string> comments;  ///< all of its own, also those within an array

    bool is_blank() const { return lead.empty() && comments.empty(); }
    bool is_comment() const { return lead.empty() && !comments.empty(); }
  };
  struct Section {
    std::string name;
    std::vector<Statement> body;  ///< up to its last key
    std::vector<Statement> tail;  ///< comments and blank lines
  };

  static Statement take_statement(std::string_view& text);
  Statement comment_line(const std::string& comment) const;
  std::string with_line_ends(std::string_view text) const;

  std::string line_end_;
  std::vector<Section> sections_;
};

}  // namespace casebook
