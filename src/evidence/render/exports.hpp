#pragma once

#include <string>

#include "evidence/pages/compose.hpp"
#include "evidence/render/sarif.hpp"

namespace casebook::evidence {

/// One file with no script, which loads nothing else.
std::string render_html(const Booklet& booklet);

/// GitHub-flavoured, to paste into a review.
std::string render_markdown(const Booklet& booklet);

}  // namespace casebook::evidence
