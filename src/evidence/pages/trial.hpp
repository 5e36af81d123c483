#pragma once

#include <string>
#include <vector>

#include "evidence/pages/attempt.hpp"

namespace casebook::evidence {

/// A parameter of a case's repro, as the reader has it.
struct Setting {
  std::string name;
  std::string value;
  std::string reported;
};

/// What a learner wants to run.
struct TrialPlan {
  std::vector<Setting> settings;
  Tool tool = Tool::none;
  bool debug = false;  ///< built with -G
};

/// The outcome of running that. All of its text is printable.
struct Trial {
  Verdict verdict = Verdict::not_judged;
  std::string reason;
  std::vector<std::string> remarks;
  std::vector<Problem> compiler_errors;
  std::vector<std::string> commands;  ///< that do the same on a GPU
  Walkthrough walkthrough;            ///< at most its sources, if nothing ran
};

}  // namespace casebook::evidence
