#pragma once

#include <span>
#include <string_view>

#include "evidence/pages/blocks.hpp"
#include "viewer/state/navigation.hpp"
#include "viewer/widgets/controls.hpp"

namespace casebook::viewer {

/// Whether the page takes the room of both panes, so that two versions of a file scroll as one.
bool spans_both_panes(const evidence::ComposedPage& page);

/// All of the page's blocks but its source, which has a pane of its own. With `editable`, its
/// steps have the tools to change them.
void draw_page(Column& column, const evidence::ComposedPage& page, const Navigation& navigation,
               const evidence::Manuscript* editable = nullptr);

/// A name, the line that it is about, and a headline. `more` stands beside the title's own offers.
void page_title(Column& column, const evidence::block::Title& title,
                std::span<const Button> more = {});

}  // namespace casebook::viewer
