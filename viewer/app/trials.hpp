#pragma once

#include "evidence/pages/trial.hpp"
#include "workshop/judge/bench.hpp"
#include "workshop/learner/workspace.hpp"

namespace casebook::viewer {

/// The fields of a case's form. Unless runs go to a GPU, they begin at the simulator's sizes.
std::vector<evidence::Setting> settings_of(const workshop::Case& exercise,
                                           std::optional<evidence::Backend> backend);

/// Runs the learner's copy, or before they have one the shipped kernel. It is slow, and what goes
/// wrong is told in the result.
evidence::Trial run_trial(const workshop::Installation& installation,
                          const workshop::Workspace& workspace, const workshop::Case& exercise,
                          const evidence::TrialPlan& plan, const workshop::JobOptions& job);

}  // namespace casebook::viewer
