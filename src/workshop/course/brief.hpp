#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "support/markdown.hpp"
#include "workshop/course/case.hpp"

namespace casebook::workshop {

/// A case's brief as a learner is shown it: printable, and with neither its spoiler nor the
/// commands that it lists for those who read the file. Empty if the case has none.
std::vector<markdown::Block> read_brief(const Case& exercise);

/// The paragraphs under `## Task` in a brief, each on one line. They end before any code block or
/// HTML, so the spoiler at the foot of a brief is never among them.
std::vector<std::string> task_paragraphs(std::string_view brief);

}  // namespace casebook::workshop
