#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace casebook::evidence {

/// In the order in which they are read. Inspect stands apart: it has no blocks, as it is no text.
enum class Page : std::uint8_t { guide, first_error, context, root_cause, fix, attempt, inspect };

/// Those that any evidence has. Your Attempt needs a learner.
inline constexpr int evidence_pages = static_cast<int>(Page::attempt);

constexpr std::string_view title_of(Page page) {
  constexpr std::array titles{"Reading Guide", "First Error",  "Runtime Context", "Root Cause",
                              "Fix",           "Your Attempt", "Inspect"};
  return titles[static_cast<std::size_t>(page)];
}

constexpr int number_of(Page page) { return static_cast<int>(page) + 1; }

}  // namespace casebook::evidence
