#pragma once

#include <span>
#include <string>
#include <vector>

#include "viewer/state/navigation.hpp"

// What a position in the content selects. Indices are clamped here, as a reload may shorten a list.
namespace casebook::viewer {

/// The attempt's on its page, else the document's. Null while there is neither.
const evidence::Walkthrough* shown_walkthrough(const Navigation& navigation,
                                               const Content& content);

/// The error or the step.
struct ItemSelection {
  std::size_t index = 0;
  std::size_t count = 0;
};
ItemSelection selected_item(const Navigation& navigation, const Content& content);

struct SourceSelection {
  std::span<const evidence::SourceView> files;
  std::size_t file = 0;
  std::vector<evidence::Mark> marks;  ///< those in that file
  int line = 0;                       ///< the one to bring into view, or 0
};
SourceSelection selected_source(const Navigation& navigation, const Content& content);

/// What Ctrl+C copies.
std::string page_text(const Navigation& navigation, const Content& content);

}  // namespace casebook::viewer
