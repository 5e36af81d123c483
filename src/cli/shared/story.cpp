#include "cli/shared/story.hpp"

#include <fmt/format.h>

#include "cli/shared/console.hpp"
#include "evidence/file_name.hpp"

namespace casebook::cli {

void print_story(const evidence::inspect::Story& story) {
  print_paragraph(story.title + (story.steps.empty() ? "." : ":"), 0, Style::bold);
  int number = 0;
  for (const evidence::TraceStep& step : story.steps) {
    const std::string place =
        fmt::format("{}:{}", evidence::base_name(step.where.file), step.where.line);
    print_paragraph(fmt::format("{:>2}. {}", ++number, place), 0,
                    step.mark ? Style::red : Style::dim);
    print_paragraph(step.text, 4);
  }
}

}  // namespace casebook::cli
