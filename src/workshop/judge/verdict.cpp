#include "workshop/judge/verdict.hpp"

#include <fmt/format.h>

#include <array>

#include "evidence/frame_judge.hpp"
#include "evidence/walkthrough/wording.hpp"

namespace casebook::workshop {

std::string_view name_of(TestResult::Status status) {
  constexpr std::array names = {"passed", "failed", "unfinished", "not_run"};
  return names.at(static_cast<std::size_t>(status));
}

std::string describe(const evidence::Finding& finding, const evidence::FrameJudge& judge) {
  const evidence::Frame* frame = judge.user_frame(finding);
  return evidence::finding_title(finding) +
         (frame == nullptr ? "" : fmt::format(" at {}:{}", frame->file, frame->line));
}

const std::vector<evidence::Finding>& CheckResult::findings() const {
  static const std::vector<evidence::Finding> none;
  return attempt.runs.empty() ? none : evidence::primary_run(attempt).findings;
}

std::string CheckResult::first_problem() const {
  if (!compiler_errors.empty()) return describe(compiler_errors[0]);
  if (verdict != Verdict::fail || !findings().empty()) return reason;
  for (const TestResult& test : tests) {
    if (test.status != TestResult::Status::failed) continue;
    std::string first_line = test.message.substr(0, test.message.find('\n'));
    if (first_line.ends_with(':')) first_line.back() = '.';  // It led to the values below it.
    return fmt::format("{}: {}", test.name, first_line);
  }
  return reason;
}

}  // namespace casebook::workshop
