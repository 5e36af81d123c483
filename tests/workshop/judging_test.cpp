#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "workshop/compile/diagnostics.hpp"
#include "workshop/judge/grade.hpp"
#include "workshop/judge/ruling.hpp"

namespace casebook::workshop {
namespace {

using ::testing::ElementsAre;

constexpr std::string_view good_report =
    "test A.x\ntest A.y\nbegin A.x\npassed\nbegin A.y\npassed\ndone";

Execution clean_execution() { return {.run = {.complete = true, .reported_errors = 0}}; }

Verdict verdict_on(const Execution& execution, std::string_view report = good_report) {
  return rule_on(execution, TestReport::read(report), {.sources = {{"broken.cu"}}}).verdict;
}

TEST(Ruling, NoPartOfAGoodReportIsAPass) {
  EXPECT_EQ(verdict_on(clean_execution()), Verdict::pass);
  for (std::size_t size = 0; size < good_report.size(); ++size) {
    EXPECT_EQ(verdict_on(clean_execution(), good_report.substr(0, size)), Verdict::fail) << size;
  }
}

TEST(Ruling, EveryListedTestMustPassEveryTime) {
  for (const char* report :
       {"test A.x\ndone", "test A.x\nbegin A.x\nskipped\ndone", "test A.x\nbegin A.z\npassed\ndone",
        "test A.x\npassed\ndone", "test A.x\nbegin A.x\nfailed\nbegin A.x\npassed\ndone", "done"}) {
    EXPECT_NE(verdict_on(clean_execution(), report), Verdict::pass) << report;
  }
}

TEST(Ruling, PassingTestsAreNotEnough) {
  const std::vector<void (*)(Execution&)> flaws = {
      [](Execution& it) { it.run.complete = false; },
      [](Execution& it) { it.run.reported_errors = 1; },
      [](Execution& it) { it.run.notices = {"Target application returned an error"}; },
      [](Execution& it) { it.process.code = 1; },
      [](Execution& it) { it.process.ending = ProcessResult::Ending::timed_out; },
      [](Execution& it) { it.obstacle = "the program did not load the simulator"; }};
  for (std::size_t i = 0; i < flaws.size(); ++i) {
    Execution execution = clean_execution();
    flaws[i](execution);
    EXPECT_NE(verdict_on(execution), Verdict::pass) << i;
  }
}

TEST(Diagnostics, ReadsEachToolAndLeavesWarningsOut) {
  EXPECT_THAT(
      read_diagnostics("mine.cu(3): warning #177-D: variable \"error\" was never referenced\n"
                       "mine.cu(4): error: expected a \";\"\n"
                       "    puts(\"x(1): error: y\")\n"
                       "mine.cu:1:10: fatal error: x.h: No such file or directory\n"
                       "/usr/bin/ld: test.cpp:8: undefined reference to `f(int)'\n"
                       "/usr/bin/ld: test.cpp:9: undefined reference to `f(int)'\n"
                       "collect2: error: ld returned 1 exit status\n",
                       {"mine.cu"}),
      ElementsAre(Diagnostic{"mine.cu", 4, "expected a \";\""},
                  Diagnostic{"mine.cu", 1, "x.h: No such file or directory"},
                  Diagnostic{"", 0, "nothing defines f(int)"}));
}

TEST(Diagnostics, AnErrorInAHeaderMovesToTheLearnersLine) {
  EXPECT_THAT(read_diagnostics("/cuda/cub/a.cuh(70): error: no operator\n"
                               "   detected during instantiation of \"f\" at line 12 of mine.cu\n",
                               {"mine.cu"}),
              ElementsAre(Diagnostic{"mine.cu", 12, "no operator (in a.cuh:70)"}));
  EXPECT_THAT(
      read_diagnostics("In file included from mine.cu:2:\nb.h:9:2: error: no\n", {"mine.cu"}),
      ElementsAre(Diagnostic{"mine.cu", 2, "no (in b.h:9)"}));
}

TEST(GradeReports, NamesStayText) {
  const Grades grades{.learners = {{"-1"}, {"007"}, {"@a\nb"}, {"Zoë"}}};
  EXPECT_EQ(grades_as_csv(grades),
            "\xEF\xBB\xBFlearner,passed,reasons,read_solution_first\r\n"
            "\"'-1\",0,,\r\n\"'007\",0,,\r\n\"'@a\\x0ab\",0,,\r\n\"Zoë\",0,,\r\n");
}

}  // namespace
}  // namespace casebook::workshop
