#pragma once

#include <string>

#include "workshop/judge/test_report.hpp"
#include "workshop/run/execution.hpp"

namespace casebook::workshop {

/// What one run of a case's test shows.
struct Ruling {
  Verdict verdict = Verdict::fail;
  std::string reason;
  std::string next_step;
  int line = 0;
  std::string source;  ///< the file that has that line
};

/// A pass needs proof: every test ran to its end and passed, the program then ended well, and the
/// tool reached its summary with nothing to report. `attempt` has the checked files as its
/// own.
Ruling rule_on(const Execution& execution, const TestReport& report, const evidence::Pack& attempt);

Ruling rule_on_finding(const evidence::Finding& finding, const evidence::Pack& attempt);

Ruling cannot_judge(const std::string& obstacle,
                    std::string next_step = "Put that right, and check again.");

}  // namespace casebook::workshop
