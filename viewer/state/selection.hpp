#pragma once

#include <span>
#include <string>

#include "evidence/pages/blocks.hpp"
#include "viewer/state/navigation.hpp"

// What a position in the content selects. Indices are clamped, as a reload may shorten a list.
namespace casebook::viewer {

/// The attempt's on its page, else the document's. Null while there is neither.
const evidence::Walkthrough* shown_walkthrough(const Navigation& navigation,
                                               const Content& content);

/// Composes it anew, so drawing takes the Controller's. It has no blocks while nothing is open.
evidence::ComposedPage shown_page(const Navigation& navigation, const Content& content,
                                  bool presenting = false);

/// The error or the step.
evidence::ItemSelection selected_item(const Navigation& navigation, const Content& content);

struct SourceSelection {
  std::span<const evidence::SourceView> files;
  std::size_t file = 0;
  evidence::block::Source marked;  ///< with the marks in that file
  int line = 0;                    ///< the one to bring into view, or 0
  int named = 0;                   ///< the one that is picked, or named as the cause; or 0
};
SourceSelection selected_source(const Navigation& navigation, const Content& content,
                                const evidence::ComposedPage& page);
SourceSelection selected_source(const Navigation& navigation, const Content& content);

/// What Ctrl+C copies. A gate has nothing worth losing the clipboard for.
std::string page_text(const Navigation& navigation, const Content& content, bool presenting);

}  // namespace casebook::viewer
