#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "evidence/pack/pack.hpp"
#include "evidence/verdict.hpp"
#include "workshop/compile/diagnostics.hpp"

namespace casebook::workshop {

using evidence::Verdict;

struct TestResult {
  /// `unfinished`: it began, and the program ended. `not_run`: skipped, or never reached.
  enum class Status : std::uint8_t { passed, failed, unfinished, not_run };

  std::string name;  ///< "Pooling.MatchesReference"
  Status status = Status::not_run;
  std::string message;  ///< which input gave what
};

std::string_view name_of(TestResult::Status status);

/// "Out-of-bounds write at broken.cu:31"
std::string describe(const evidence::Finding& finding, const evidence::FrameJudge& judge);

/// Its text comes from the learner's program: make it printable before showing it.
struct CheckResult {
  Verdict verdict = Verdict::not_judged;
  std::string reason;                        ///< one sentence
  std::string next_step;                     ///< one sentence, which names no command or button
  std::optional<evidence::Backend> backend;  ///< none if this machine has neither
  int line = 0;                              ///< where there is one to blame
  std::string source;                        ///< the learner's file that has that line
  std::vector<Diagnostic> compiler_errors;
  std::vector<TestResult> tests;
  std::vector<std::string> samples;  ///< for each input that ran only in part: what ran
  std::vector<std::string> remarks;  ///< on a fix that passes, but at a cost
  /// Always holds the checked files as its first sources. It has no run if nothing ran.
  evidence::Pack attempt;
  bool was_kept_off_gpu = false;  ///< since it does not end on the simulator

  /// Those of the run that decided the verdict.
  const std::vector<evidence::Finding>& findings() const;
  /// One line on what went wrong, more exact than `reason` for a compiler error or a failed test.
  std::string first_problem() const;
};

}  // namespace casebook::workshop
