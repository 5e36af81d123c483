#include "evidence/timeline/parts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "evidence/file_name.hpp"
#include "support/text.hpp"

namespace casebook::evidence::timeline {

Place Telling::place(recording::Line line) const {
  if (line.file == recording::none || line.number <= 0) return {};
  const std::string& file = recorded.files[line.file].name;
  if (options.place_of) return options.place_of({.file = file, .line = line.number});
  const std::string name = printable_line(ellipsize(base_name(file), 200));
  return {.file = name, .shown_line = line.number, .text = fmt::format("{}:{}", name, line.number)};
}

std::string Telling::at(recording::Line line) const {
  const std::string text = place(line).text;
  return text.empty() ? "" : " at " + text;
}

std::vector<std::size_t> around(std::span<const std::size_t> anchors, std::size_t begin,
                                std::size_t end, std::size_t most) {
  std::set<std::size_t> chosen(anchors.begin(), anchors.end());
  for (std::size_t distance = 1; distance < most; ++distance) {
    for (const std::size_t anchor : anchors) {
      if (chosen.size() < most && anchor >= begin + distance) chosen.insert(anchor - distance);
      if (chosen.size() < most && anchor + distance < end) chosen.insert(anchor + distance);
    }
  }
  return {chosen.begin(), chosen.end()};
}

int width_of(std::string_view text) { return static_cast<int>(text_width(text)); }

int box_width(std::span<const std::string> lines) {
  int width = 0;
  for (const std::string& line : lines) width = std::max(width, width_of(line) + 2);
  return width | 1;
}

}  // namespace casebook::evidence::timeline
