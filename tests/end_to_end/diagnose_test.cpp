#include "end_to_end/sandbox.hpp"

namespace casebook::testing {
namespace {

class Diagnose : public Sandbox {
 protected:
  void give_causes() const {
    const std::string file = "cases/case01_scale/case.toml";
    write(file, read(file) + "[cause]\nlines = '5'\nrelated = '4'\nsymptom = '8'\n");
  }
};

using Teaching = CudaSandbox;

TEST_F(Diagnose, AnswersEachLineAndShowsTheClaimWithTheSolution) {
  give_causes();
  run("cp -r \"$FIXTURES/workspace_format_1\" work");
  for (const auto& [line, result] :
       {std::pair{"1", "elsewhere"}, {"4", "related"}, {"8", "symptom"}, {"5", "cause"}}) {
    EXPECT_TRUE(ends_with(run(std::string("casebook diagnose --json --line ") + line), 0,
                          std::string(R"("result": ")") + result));
  }
  const Outcome told = run("casebook diagnose 1 --line 5 --because $'<= is \\e[2J one too many'");
  EXPECT_TRUE(ends_with(told, 0, "Line 5 is the cause."));
  EXPECT_TRUE(ends_with(run("casebook solution 1"), 0,
                        "Your diagnosis Line 5 is the cause. <= is \\x1b[2J one too many"));
}

TEST_F(Diagnose, RefusesBadInputAndRecordsNothing) {
  give_causes();
  EXPECT_TRUE(ends_with(run("casebook diagnose 1"), 2, "--line"));
  EXPECT_TRUE(ends_with(run("casebook diagnose 1 --line 0"), 2, "--line"));
  EXPECT_TRUE(ends_with(run("casebook diagnose 1 --line 9"), 2, "broken.cu of case01 has 8 lines"));
  EXPECT_TRUE(ends_with(run("casebook diagnose 1 --line 5 --because $(printf %01001d 0)"), 2,
                        "may have 1000"));
  EXPECT_FALSE(exists("work"));
}

TEST_F(Diagnose, WarnsWhereTheLearnersCopyHasAnotherLineThere) {
  give_causes();
  EXPECT_EQ(run("casebook start 1; casebook diagnose --line 5").err, "");
  write(learner_file, "// mine\n" + read(learner_file));
  EXPECT_TRUE(ends_with(run("casebook diagnose --line 5"), 0, "line 5 of your copy differs"));
}

TEST_F(Diagnose, CannotJudgeACaseWithoutCauses) {
  EXPECT_TRUE(ends_with(run("casebook diagnose 1 --line 5"), 3, "cannot be judged"));
  EXPECT_TRUE(ends_with(run("casebook diagnose 1 --line 5 --json"), 3, R"("result": null)"));
}

TEST_F(Teaching, ARaceThatNoToolSeesIsAHintUntilTheCaseIsOpen) {
  attempt("");
  edit(learner_file, "values[i] *= 2", "values[i / 2] *= 2");
  const Outcome check = run("casebook check");
  EXPECT_TRUE(ends_with(check, 1, "The failing input Scale.Few"));
  EXPECT_THAT(check.out, Not(HasSubstr("Race")));
  EXPECT_THAT(check.out, HasSubstr("check case01 --hint"));
  EXPECT_TRUE(ends_with(run("casebook check --json"), 1, R"("kind":"race")"));
  EXPECT_TRUE(ends_with(run("casebook check --hint"), 1, "FAIL Race in global memory"));
  EXPECT_TRUE(ends_with(run("casebook solution 1; casebook check"), 1, "FAIL Race in global"));
}

TEST_F(Teaching, ACrashOfTheHostKeepsItsLine) {
  attempt("*values = 0;");
  EXPECT_TRUE(
      ends_with(run("casebook check"), 1, "The host code crashed in Scale.Few at broken.cu:8."));
}

TEST_F(Teaching, ARecordedFailureIsRecognisedAndKeptTrue) {
  EXPECT_TRUE(ends_with(run("casebook verify --record --only broken --only wrong/"), 0, "2 ok"));
  EXPECT_THAT(run("casebook check").out, Not(HasSubstr("tempting")));
  edit(learner_file, "i <= count", "i + 2 <= count");
  EXPECT_TRUE(
      ends_with(run("casebook check"), 1, "Stop one early. The last value is never doubled."));

  EXPECT_TRUE(ends_with(run("casebook verify --only wrong/"), 0, "1 ok"));
  edit("solutions/case01_scale/wrong/stop-early.patch", "count - 1", "count - 2");
  EXPECT_TRUE(ends_with(run("casebook verify --only wrong/"), 1, "--on cpu --record"));
}

}  // namespace
}  // namespace casebook::testing
