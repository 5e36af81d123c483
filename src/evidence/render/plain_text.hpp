#pragma once

#include <string>

#include "evidence/pages/blocks.hpp"

namespace casebook::evidence {

/// For the clipboard: nothing is wrapped or indented, so a log or a file pastes as it is. The
/// page's name and the source, which a window shows around the page, are left out.
std::string render_plain_text(const ComposedPage& page);

}  // namespace casebook::evidence
