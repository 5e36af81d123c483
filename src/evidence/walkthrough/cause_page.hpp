#pragma once

#include "evidence/walkthrough/source_pane.hpp"
#include "evidence/walkthrough/walkthrough.hpp"

namespace casebook::evidence {

CausePage cause_page(const Subject& subject, const SourcePane& pane, const ErrorPage& errors);

}  // namespace casebook::evidence
