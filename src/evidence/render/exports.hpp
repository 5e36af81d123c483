#pragma once

#include <string>

#include "evidence/pages/compose.hpp"
#include "evidence/walkthrough/subject.hpp"

namespace casebook::evidence {

/// One file with no script, which loads nothing else.
std::string render_html(const Booklet& booklet);

/// GitHub-flavoured, to paste into a review.
std::string render_markdown(const Booklet& booklet);

/// SARIF 2.1.0: a result for each group of findings, with the trace as a code flow.
std::string render_sarif(const Subject& subject);

}  // namespace casebook::evidence
