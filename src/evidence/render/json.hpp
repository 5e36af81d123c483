#pragma once

#include <ostream>
#include <span>
#include <string>

#include "evidence/pack/pack.hpp"

namespace casebook::evidence {

struct GateReport;

/// A JSON array of the findings, as `show --json` and `check --json` print them.
std::string findings_json(std::span<const Finding> findings, const FrameJudge& judge = {});

/// All of `show --json`, written a finding at a time. `run --json` adds its `commands`.
void write_json(std::ostream& out, const Pack& pack, std::span<const std::string> commands = {},
                const GateReport* gate = nullptr);

/// The same of the pack's newest capture of the fixed code, with the pack's own `fix`.
void write_fixed_json(std::ostream& out, const Pack& pack, const GateReport* gate = nullptr);

}  // namespace casebook::evidence
