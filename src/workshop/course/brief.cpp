#include "workshop/course/brief.hpp"

#include <utility>

#include "support/text.hpp"

namespace casebook::workshop {

std::vector<std::string> task_paragraphs(std::string_view brief) {
  while (!brief.empty() && trim(take_line(brief)) != "## Task") {
  }
  std::vector<std::string> paragraphs;
  bool after_blank = true;
  while (!brief.empty()) {
    const std::string_view line = trim(take_line(brief));
    if (line.starts_with("```") || line.starts_with('#') || line.starts_with('<')) break;
    const bool begins = std::exchange(after_blank, line.empty()) || line.starts_with("- ");
    if (line.empty()) continue;
    if (begins) {
      paragraphs.emplace_back(line);
    } else {
      paragraphs.back().append(" ").append(line);
    }
  }
  return paragraphs;
}

}  // namespace casebook::workshop
