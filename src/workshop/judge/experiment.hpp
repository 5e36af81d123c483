#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "evidence/pack/pack.hpp"
#include "evidence/verdict.hpp"
#include "workshop/judge/bench.hpp"

namespace casebook::workshop {

/// A case's repro, or one of its tests, as a learner wants to see it run.
struct Experiment {
  std::filesystem::path file;  ///< in place of the shipped broken.cu, if given
  Arguments changes;           ///< name=value
  std::vector<evidence::Tool> tools = {evidence::Tool::none};
  bool debug = false;  ///< built with -G
  std::string test;    ///< its name, or a part that no other has
};

struct RunOutcome {
  evidence::Verdict verdict = evidence::Verdict::not_judged;  ///< a pass is of this run alone
  std::string sentence;
};

struct ExperimentResult {
  evidence::Pack pack;                ///< with no more in it than each tool shows on a GPU
  std::vector<RunOutcome> outcomes;   ///< for each of its runs
  std::vector<std::string> commands;  ///< that do the same on a GPU: nvcc's, then one for each run
  std::vector<std::string> remarks;

  /// A failure weighs more than a run that is not judged, and that more than a pass.
  evidence::Verdict verdict() const;
};

/// Throws InputError, also for a parameter that the repro refuses; CompileError, Cancelled and
/// EnvironmentError.
ExperimentResult run_experiment(const Installation& installation, const JobOptions& job,
                                const Case& exercise, const Experiment& experiment);

}  // namespace casebook::workshop
