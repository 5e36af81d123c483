#include "workshop/judge/feedback.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "evidence/render/plain_text.hpp"
#include "evidence/render/terminal.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "workshop/course/hints.hpp"
#include "workshop/judge/known_failures.hpp"
#include "workshop/judge/ruling.hpp"
#include "workshop/shipped_cases.hpp"
#include "workshop/system/process.hpp"

namespace casebook::workshop {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

/// A check of the untouched file, with the simulator's run from the case's pack.
CheckResult simulated_check(const Case& exercise) {
  CheckResult result{
      .verdict = Verdict::fail,
      .tests = {{"A.Small", TestResult::Status::passed},
                {"A.Wide", TestResult::Status::failed, "40 values: got 1, expected 2"}},
      .attempt = evidence::load_pack(exercise.pack_folder())};
  std::vector<evidence::Run>& runs = result.attempt.runs;
  std::erase_if(runs,
                [](const evidence::Run& run) { return run.tool != evidence::Tool::simulator; });
  runs.at(0).retrace.reset();  // A check follows no values.
  result.attempt.sources = {{broken_file_name, read_file(exercise.broken_file())}};
  result.attempt.notes = {};
  const Ruling ruling = rule_on_finding(result.findings().at(0), result.attempt);
  result.reason = ruling.reason;
  result.next_step = ruling.next_step;
  return result;
}

evidence::ComposedPage attempt_page(const evidence::Attempt& attempt, bool in_viewer) {
  return compose_page(
      attempt.walkthrough, evidence::Page::attempt,
      {.turns_pages = in_viewer, .learner = evidence::Learner{.attempt = &attempt}});
}

/// In the terminal, on the page and in its raw log.
std::string all_that_is_told(const evidence::Attempt& attempt) {
  return lower_case(fmt::format("{}\n{}\n{}", render_verdict(attempt_page(attempt, false), {}, {}),
                                render_plain_text(attempt_page(attempt, true)),
                                fmt::join(attempt.walkthrough.first_error.raw_log, "\n")));
}

TEST(Feedback, WhatOnlyTheSimulatorKnowsIsKeptForAHint) {
  const std::vector<std::array<std::string, 3>> secrets = {
      {"lower_bound", "stack frame", "misaligned write"},
      {"sparse_to_dense", "race", "got 1, expected 2"},
      {"attention_backward", "after free", "out-of-bounds atomic"},
      {"optical_flow", "race", "got 1, expected 2"},
      {"embedding_gradient", "65535", "cudaerrorinvalidvalue"},
      {"group_reduce", "0x0000ff00", "invalid arguments"}};
  for (const auto& [name, secret, symptom] : secrets) {
    SCOPED_TRACE(name);
    const Case& exercise = shipped_cases().find(name);
    const evidence::Attempt attempt = describe_attempt(exercise, simulated_check(exercise));
    EXPECT_THAT(all_that_is_told(attempt), Not(HasSubstr(secret)));
    EXPECT_THAT(all_that_is_told(attempt), HasSubstr(symptom));
    EXPECT_THAT(all_that_is_told(attempt.told(true)), HasSubstr(secret));
  }
  EXPECT_THAT(hints_of(shipped_cases().find("optical_flow")).back(), HasSubstr("on stream 3"));
}

TEST(Feedback, AnUnseenFaultFailsThoughEveryTestPassed) {
  const Case& exercise = shipped_cases().find("sparse_to_dense");
  CheckResult result = simulated_check(exercise);
  result.tests.pop_back();
  const evidence::Attempt attempt = describe_attempt(exercise, result);
  EXPECT_EQ(attempt.verdict, Verdict::fail);
  EXPECT_THAT(attempt.reason, HasSubstr("the code is not safe"));
}

TEST(Feedback, LeadsWithTheInputOffersToInspectItAndHasAReadableLog) {
  const Case& exercise = shipped_cases().find("kv_cache");
  const evidence::Attempt attempt = describe_attempt(exercise, simulated_check(exercise));
  const evidence::ComposedPage page = attempt_page(attempt, true);
  const std::string text = render_plain_text(page);
  EXPECT_LT(text.find("got 1, expected 2"), text.find("Invalid __global__ write"));
  ASSERT_NE(page.find<evidence::block::Offers>(), nullptr);
  EXPECT_EQ(page.find<evidence::block::Offers>()->offers.at(0).test_name, "A.Wide");
  EXPECT_EQ(attempt.walkthrough.sources.at(1).name, "kernel.hpp");
  EXPECT_THAT(attempt.walkthrough.first_error.raw_log,
              ::testing::Contains("Invalid __global__ write of size 4 bytes"));
  EXPECT_THAT(all_that_is_told(attempt), Not(HasSubstr("{\"")));
}

/// Has a copy of case07's solution, whose known failures the test writes.
class Recognising : public ::testing::Test {
 protected:
  Recognising() {
    exercise.solution_folder = folder.path();
    write_file(folder.path() / "wrong/positive.patch",
               "Store only positive slots\n\nSlot 0 is real.\n\n--- broken.cu\n+++ broken.cu\n"
               "@@ -16,1 +16,2 @@\n   const int slot = slots[row];\n+  if (slot <= 0) return;\n");
  }

  CheckResult failure(const std::string& added_line, const std::string& message) const {
    CheckResult result = simulated_check(exercise);
    std::string& text = result.attempt.sources[0].text;
    text.insert(text.find("  const int page ="), added_line + "\r\n");
    result.tests[1].message = message;
    return result;
  }
  void record(const std::string& of_broken, const std::string& of_fix) const {
    KnownFailures{"13",
                  {{"broken", failure_signature(failure("", of_broken))},
                   {"wrong/positive", failure_signature(failure("", of_fix))}}}
        .write(exercise);
  }
  bool offers(const std::string& added_line, const std::string& message) const {
    return describe_attempt(exercise, failure(added_line, message)).tempting.has_value();
  }

  TemporaryFolder folder;
  Case exercise = shipped_cases().find("kv_cache");
};

TEST_F(Recognising, AFailureThatOnlyThatFixHasIsEnough) {
  record("crash", "slot \"0\\\": got 1");
  EXPECT_TRUE(offers("if (!(0 < slots[row])) { return; }", "slot \"0\\\": got 1"));
  EXPECT_FALSE(offers("if (slot <= 1) return;", "slot 1: got 1"));
  EXPECT_FALSE(offers("// thinking", "crash"));
}

TEST_F(Recognising, AFailureThatTheUntouchedFileSharesNeedsALikeEdit) {
  record("crash", "crash");
  EXPECT_FALSE(offers("// thinking", "crash"));
  EXPECT_FALSE(offers("printf(\"%d\", slot);", "crash"));
  EXPECT_TRUE(offers("if (slot <= 0) { return; }", "crash"));
}

TEST_F(Recognising, AFindingAloneNeedsALikeEdit) {
  const auto with_no_failed_test = [&](const std::string& added_line) {
    CheckResult result = failure(added_line, "");
    result.tests.pop_back();
    return result;
  };
  KnownFailures{
      "13", {{"broken", "crash"}, {"wrong/positive", failure_signature(with_no_failed_test(""))}}}
      .write(exercise);
  EXPECT_FALSE(matching_wrong_fix(exercise, with_no_failed_test("__threadfence();")));
  EXPECT_TRUE(matching_wrong_fix(exercise, with_no_failed_test("if (slot <= 0) { return; }")));
}

TEST_F(Recognising, TheSameCodeNeedsNoRecordAndADamagedRecordCostsNoVerdict) {
  EXPECT_TRUE(offers("if(slot<=0) return;  // mine", "anything"));
  write_file(folder.path() / "failures.toml", "[[");
  EXPECT_FALSE(offers("if (slot <= 0) return;", "anything"));
}

}  // namespace
}  // namespace casebook::workshop
