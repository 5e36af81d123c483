#pragma once

#include <map>
#include <string>

#include "evidence/walkthrough/subject.hpp"

namespace casebook::evidence {

/// SARIF 2.1.0 as code scanning takes it: a result for each group of findings, with the trace as a
/// code flow. `paths` has the repository's path for a source of the pack, where that differs.
std::string render_sarif(const Subject& subject,
                         const std::map<std::string, std::string>& paths = {});

}  // namespace casebook::evidence
