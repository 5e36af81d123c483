#include "evidence/logs/line_splitter.hpp"

#include <algorithm>
#include <optional>

#include "evidence/logs/header.hpp"
#include "evidence/logs/record.hpp"
#include "evidence/logs/run_lines.hpp"
#include "evidence/logs/scanner.hpp"
#include "support/text.hpp"

namespace casebook::evidence {
namespace {

struct MarkerAt {
  std::size_t begin = 0;
  std::size_t end = 0;

  bool is_short() const { return end - begin == short_marker.size(); }
};

std::optional<MarkerAt> find_marker(std::string_view line) {
  for (std::size_t begin = 0; (begin = line.find(short_marker, begin)) != std::string_view::npos;) {
    const std::size_t end = std::min(line.find_first_not_of('=', begin), line.size());
    const bool ends_word = end == line.size() || line[end] == ' ' || line[end] == '\t';
    if (end - begin <= short_marker.size() + 1 && ends_word) {
      // `========= 3 passed =========` is a test runner's rule.
      const std::string_view body = trim(line.substr(end));
      if (body.ends_with("===")) return std::nullopt;
      return MarkerAt{begin, end};
    }
    begin = end;
  }
  return std::nullopt;
}

bool is_known_line(std::string_view body) {
  return is_banner_or_summary(body) || parse_header(body) || is_inner_line(body);
}

/// Where the tool's text starts in a line that has no marker, if it is surely the tool's.
std::optional<std::size_t> unmarked_start(std::string_view line) {
  for (std::size_t at = 0; at < std::min<std::size_t>(line.size(), 100); ++at) {
    if (line[at] < 'A' || line[at] > 'Z') continue;
    const std::string_view body = trim(line.substr(at));
    const auto header = parse_header(body);
    if (is_banner_or_summary(body) || (header && header->distinctive)) return at;
  }
  return std::nullopt;
}

}  // namespace

std::size_t match_prefix(std::string_view prefix, std::string_view line) {
  const auto skip_number = [](std::string_view& text) {
    const std::size_t first = std::min(text.find_first_not_of(' '), text.size());
    if (first == text.size() || !is_digit(text[first])) return false;
    text.remove_prefix(std::min(text.find_first_not_of("0123456789", first), text.size()));
    return true;
  };
  // mpirun tags lines with <stdout> or <stderr>.
  const auto names_stream = [](std::string_view text) {
    return text.starts_with("out>") || text.starts_with("err>");
  };
  std::string_view rest = line;
  while (!prefix.empty()) {
    if (skip_number(prefix)) {
      if (!skip_number(rest)) return 0;
    } else if (rest.starts_with(prefix.front())) {
      prefix.remove_prefix(1);
      rest.remove_prefix(1);
    } else if (names_stream(prefix) && names_stream(rest)) {
      prefix.remove_prefix(4);
      rest.remove_prefix(4);
    } else {
      return rest.empty() && trim(prefix).empty() ? line.size() : 0;
    }
  }
  return line.size() - rest.size();
}

LineSplitter::LineSplitter(std::string_view log) {
  for (std::string_view rest = log; !rest.empty();) {
    const std::string_view line = take_line(rest);
    const auto marker = find_marker(line);
    if (!marker) continue;
    const std::string_view body = trim(line.substr(marker->end));
    if (!is_known_line(body)) continue;
    has_markers_ = true;
    short_markers_ = marker->is_short();
    prefix_ = line.substr(0, marker->begin);
    // A banner or a header may be glued to the program's output, so look on to an inner line.
    if (prefix_.empty() || is_inner_line(body) || contains(body, "SUMMARY")) break;
  }
  for (std::string_view rest = log; !has_markers_ && !rest.empty();) {
    const std::string_view line = take_line(rest);
    if (const auto start = unmarked_start(line)) {
      prefix_ = line.substr(0, *start);
      break;
    }
  }
}

LogLine LineSplitter::split(std::string_view line) const {
  const std::size_t prefix_size = match_prefix(prefix_, line);
  LogLine parts{.prefix = line.substr(0, prefix_size)};
  line.remove_prefix(prefix_size);
  auto marker = has_markers_ ? find_marker(line) : std::nullopt;
  if (has_markers_ && !marker && line.starts_with('=')) {
    // A selection often starts inside the marker.
    const std::size_t end = std::min(line.find_first_not_of('='), line.size());
    if (end < short_marker.size() && parse_header(trim(line.substr(end)))) marker = {0, end};
  }
  const std::string_view after = marker ? line.substr(marker->end) : line;
  parts.body = trim(after);
  parts.marked = marker && (!marker->is_short() || short_markers_ || is_known_line(parts.body));
  if (parts.marked) {
    parts.output = trim(line.substr(0, marker->begin));
    parts.indented = after.starts_with("  ") || after.starts_with('\t') || after.starts_with(" \t");
  } else {
    parts.output = line;
    parts.body = trim(line);
    parts.indented = line.starts_with(' ');
  }
  return parts;
}

}  // namespace casebook::evidence
