#pragma once

#include <ostream>
#include <span>
#include <string>

#include "evidence/pack/pack.hpp"

namespace casebook::evidence {

/// A JSON array of the findings, as `show --json` and `check --json` print them.
std::string findings_json(std::span<const Finding> findings, const FrameJudge& judge = {});

/// All of `show --json`, written a finding at a time.
void write_json(std::ostream& out, const Pack& pack);

}  // namespace casebook::evidence
