#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "evidence/walkthrough/walkthrough.hpp"

namespace casebook::evidence {

/// Always in this order, which says nothing of the one that a case needs.
inline constexpr std::array tools_to_pick = {Tool::none, Tool::memcheck, Tool::racecheck,
                                             Tool::initcheck, Tool::synccheck};

/// "no tool", "memcheck"
std::string tool_label(Tool tool);

/// Completes "memcheck sees ...". Empty for what is no tool of Compute Sanitizer.
std::string_view what_it_sees(Tool tool);

/// Whether the run is the simulator's beside a GPU's, in a case that is not solved yet.
bool is_kept_back(const Subject& subject, const Run& run);

/// Has the pages show the run under that tool. Throws InputError if the pack has none.
void show_run_under(Pack& pack, Tool tool);

RunChoices run_choices(const Subject& subject);

}  // namespace casebook::evidence
