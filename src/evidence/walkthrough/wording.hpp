#pragma once

#include <string>
#include <vector>

#include "evidence/walkthrough/walkthrough.hpp"

// The words for one finding. Names from the log are not yet made printable.
namespace casebook::evidence {

/// "Out-of-bounds write"
std::string finding_title(const Finding& finding);

/// The record cut down to its few lines, as page 2 and a verdict show it.
std::vector<std::string> finding_lines(const Finding& finding,
                                       std::span<const std::string> own_files = {});

}  // namespace casebook::evidence
