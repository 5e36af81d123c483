#pragma once

#include <string_view>

namespace casebook::evidence {

/// The tools' marker is nine of these, but a paste often loses one.
inline constexpr std::string_view short_marker = "========";

struct LogLine {
  /// What stands before the tool's text: a rank, a timestamp, a quote sign.
  std::string_view prefix;
  /// The program's text that shares the line, or all of a line that has no marker.
  std::string_view output;
  std::string_view body;  ///< the tool's text, trimmed; `output` trimmed if there is no marker
  bool marked = false;
  bool indented = false;  ///< deeper than a header
};

/// The length of the start of `line` that is `prefix` with other numbers in it; else 0.
std::size_t match_prefix(std::string_view prefix, std::string_view line);

/// Parts each line of a text log into what surrounds it and what the tool printed.
class LineSplitter {
 public:
  /// Learns the log's prefix and marker from its first line that is surely the tool's.
  explicit LineSplitter(std::string_view log);

  /// False if the markers were removed, or replaced by `--prefix`.
  bool has_markers() const { return has_markers_; }

  LogLine split(std::string_view line) const;

 private:
  std::string_view prefix_;
  bool has_markers_ = false;
  bool short_markers_ = false;
};

}  // namespace casebook::evidence
