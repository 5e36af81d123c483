#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace casebook::workshop {

/// The paragraphs under `## Task` in a brief, each on one line. They end before any code block or
/// HTML, so the spoiler at the foot of a brief is never among them.
std::vector<std::string> task_paragraphs(std::string_view brief);

}  // namespace casebook::workshop
