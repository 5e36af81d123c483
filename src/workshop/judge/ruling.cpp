#include "workshop/judge/ruling.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "evidence/frame_judge.hpp"
#include "support/text.hpp"

namespace casebook::workshop {
namespace {

using evidence::Kind;
using Status = TestResult::Status;

std::string as_sentence(std::string text) {
  if (text.starts_with("the ") || text.starts_with("no ") || text.starts_with("cannot ")) {
    text[0] = static_cast<char>(std::toupper(text[0]));
  }
  return text.ends_with('.') ? text : text + ".";
}

const char* advice_on(Kind kind) {
  switch (kind) {
    case Kind::out_of_bounds:
    case Kind::misaligned:
      return "Take the thread and block in the report, and work out that address by hand.";
    case Kind::use_after_free:
    case Kind::dead_frame:
      return "Find where that memory's life ends, and why it is used later.";
    case Kind::uninitialized:
      return "Find who should have written that element, and why nobody did.";
    case Kind::race:
      return "Should both accesses touch that place? If so, ask what makes one come first.";
    case Kind::barrier:
    case Kind::deadlock:
      return "Work out which threads reach that line, and which never get there or never leave.";
    case Kind::leak:
      return "Follow that allocation along every path, and find who should free it.";
    case Kind::api_error:
      return "Print the arguments of that call, and compare them with what CUDA allows.";
    default:
      return "Read the report, and work back from its line.";
  }
}

Ruling rule_on_early_end(const ProcessResult& process, const TestReport& report) {
  using Ending = ProcessResult::Ending;
  std::string when = report.tests.empty() ? "before its first test" : "between tests";
  if (report.finished) when = "after its tests";
  for (const TestResult& test : report.tests) {
    if (test.status == Status::unfinished) when = "in " + test.name;
  }
  Ruling ruling{
      .reason = fmt::format("The program {}, {}.", process.describe_ending(), when),
      .next_step = "Let your code return to the test: a pass needs every test to finish."};
  if (process.ending == Ending::timed_out) {
    ruling.next_step = "Look for a loop that never ends, or a barrier that some threads miss.";
  } else if (process.ending == Ending::over_memory) {
    ruling.next_step =
        "Look at your host code for something that grows without end, or is far larger than the "
        "input.";
  } else if (process.ending == Ending::flooded) {
    ruling.next_step = "Print less: from one thread, say, or only the first few times.";
  } else if (process.ending == Ending::signalled) {
    ruling.next_step = "Look at your host code: does it read or write through a device pointer?";
  }
  return ruling;
}

void blame_if_own(const evidence::Frame& frame, const evidence::Pack& attempt, Ruling& ruling) {
  if (frame.file != attempt.sources.at(0).name &&
      std::ranges::count(attempt.own_files, frame.file) == 0)
    return;
  ruling.line = frame.line;
  ruling.source = frame.file;
}

Ruling rule_on_run(const Execution& execution, const TestReport& report,
                   const evidence::Pack& attempt) {
  const evidence::Run& run = execution.run;
  if (!execution.obstacle.empty()) {
    if (run.backend == evidence::Backend::gpu) {
      return cannot_judge(execution.obstacle, "Check on the simulator, which needs no GPU.");
    }
    if (execution.process.ending == ProcessResult::Ending::timed_out) {
      return cannot_judge(execution.obstacle,
                          "Look for a loop that runs far longer than you meant it to.");
    }
    if (!run.unsupported) return cannot_judge(execution.obstacle);
    Ruling ruling = cannot_judge(execution.obstacle, "Write it another way, or check on a GPU.");
    for (const std::string& sentence : run.partial) ruling.reason += " " + sentence;
    blame_if_own(run.unsupported->where, attempt, ruling);
    return ruling;
  }

  // A program that leaves in the middle of a test leaks that test's buffers.
  if (!run.findings.empty() && (report.finished || run.findings[0].kind != Kind::leak)) {
    return rule_on_finding(run.findings[0], attempt);
  }
  if (!report.finished) return rule_on_early_end(execution.process, report);

  const std::string all = counted(report.tests.size(), "test");
  if (const std::size_t failed = report.count(Status::failed)) {
    return {.reason = fmt::format("{} of {} failed, with no finding from the checks.", failed, all),
            .next_step = "Take the first wrong output, and follow by hand how it is computed."};
  }
  if (report.tests.empty() && report.left_for_later.empty())
    return cannot_judge("the case has no tests");
  if (const std::size_t left_out = report.tests.size() - report.count(Status::passed)) {
    return {.reason = fmt::format("{} of {} did not run.", left_out, all),
            .next_step = "Take out whatever skips or filters tests: a pass needs them all."};
  }
  if (!execution.process.succeeded()) return rule_on_early_end(execution.process, report);
  if (!run.partial.empty()) {
    return cannot_judge(
        "The tests passed, but the run was partial. " + run.partial[0],
        "Take out what cannot run here: a pass needs all of your code to be tested.");
  }
  if (!evidence::is_clean(run)) {
    return {.reason = fmt::format("The tests passed, but the checks did not end cleanly: {}.",
                                  run.notices.empty() ? "no summary of 0 errors" : run.notices[0]),
            .next_step = "Let the program end in the usual way, so that the checks can finish."};
  }
  if (!report.unjudged.empty()) {
    return cannot_judge(report.unjudged, "Write it another way, or check on a GPU.");
  }
  return {Verdict::pass,
          fmt::format("{} passed, and the checks found nothing{}.", all,
                      report.samples.empty() ? "" : "; large inputs were sampled"),
          "Compare your fix with the write-up, then take the next case."};
}

}  // namespace

Ruling rule_on_finding(const evidence::Finding& finding, const evidence::Pack& attempt) {
  const evidence::FrameJudge judge = evidence::frame_judge(attempt);
  Ruling ruling{.reason = describe(finding, judge) + ".", .next_step = advice_on(finding.kind)};
  if (const evidence::Frame* frame = judge.user_frame(finding))
    blame_if_own(*frame, attempt, ruling);
  return ruling;
}

Ruling cannot_judge(const std::string& obstacle, std::string next_step) {
  return {Verdict::not_judged, as_sentence(obstacle), std::move(next_step)};
}

Ruling rule_on(const Execution& execution, const TestReport& report,
               const evidence::Pack& attempt) {
  Ruling ruling = rule_on_run(execution, report, attempt);
  if (ruling.verdict == Verdict::fail && execution.run.schedule == evidence::Schedule::hostile) {
    ruling.reason +=
        " It shows only under the hostile schedule, an order that a GPU may also take.";
    if (execution.run.findings.empty()) {
      ruling.next_step =
          "Look for what counts on lanes running together, or on blocks running one at a time.";
    }
  }
  return ruling;
}

}  // namespace casebook::workshop
