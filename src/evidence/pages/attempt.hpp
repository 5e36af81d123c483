#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "evidence/verdict.hpp"
#include "evidence/walkthrough/walkthrough.hpp"

namespace casebook::evidence {

/// A compiler error or a failed test.
struct Problem {
  std::string title;
  std::string detail;
  Place place;
};

/// Whether a failed test is about elements of an output, whose stores can be looked up.
bool has_wrong_output(const Problem& failed_test);

/// What a learner has done in a module. All of its text is printable.
struct ModuleRecord {
  std::string heading;      ///< "Module complete: First reports"
  std::string totals;       ///< "4 of 4 cases solved, with 3 hints. ..."
  std::vector<Card> cases;  ///< its number, its title, and how it went
};

/// The outcome of checking the learner's file. All of its text is printable.
struct Attempt {
  Verdict verdict = Verdict::not_judged;
  std::string reason;
  std::string next_step;
  std::string tests;  ///< "3 of 4 tests passed"; empty after a pass, or if none ran
  std::vector<Problem> compiler_errors;
  std::vector<Problem> failed_tests;    ///< each under its name, with its input and wrong values
  std::vector<std::string> samples;     ///< what ran of each input that ran only in part
  std::vector<std::string> remarks;     ///< on a fix that passes, but at a cost
  Walkthrough walkthrough;              ///< only its sources, if nothing ran
  Place place;                          ///< the line to blame, where there is one
  std::vector<Card> outcomes;           ///< "passed", and the test's name
  std::vector<std::string> printed;     ///< by the learner's code
  std::optional<TemptingFix> tempting;  ///< the shipped wrong fix that fails in the same way
  /// Set if the simulator knows more than a GPU would have shown: the same with all of it told.
  std::shared_ptr<const Attempt> in_full;
  std::optional<ModuleRecord> completed_module;  ///< by this pass

  const Attempt& told(bool everything) const { return everything && in_full ? *in_full : *this; }
};

/// "Not Fixed Yet"
std::string_view headline_of(Verdict verdict);

}  // namespace casebook::evidence
