#include "end_to_end/sandbox.hpp"

namespace casebook::testing {
namespace {

using Author = CudaSandbox;
using Trainer = CudaSandbox;

constexpr const char* manifest = "cases/case01_scale/case.toml";

TEST_F(Author, VerifyProvesEveryVariant) {
  const Outcome verify = run("casebook capture 1; casebook verify --jobs 2 --repeat 2");
  EXPECT_TRUE(ends_with(verify, 0, "2 times: 5 ok, 0 problems"));
}

TEST_F(Author, VerifyNamesEachFalseClaim) {
  edit(manifest, "line = 5", "line = 4");
  const Outcome verify =
      run("cd solutions/case01_scale; mv right swap; mv wrong right; mv swap wrong\n"
          "sed 's/^-  if/-  while/' right/stop-early.patch >wrong/stale.patch\n"
          "sed 's/count - 1/cuont/' right/stop-early.patch >wrong/typo.patch\n"
          "casebook verify 1");
  for (const char* problem :
       {"expected out_of_bounds at line 4", "right/stop-early fails should pass",
        "wrong/return-early passes should fail", "does not match broken.cu",
        "wrong/typo fails does not compile", "evidence no pack", "1 ok, 6 problems"}) {
    EXPECT_TRUE(ends_with(verify, 1, problem)) << problem;
  }
}

TEST_F(Author, VerifyTracesTheReproAnew) {
  const std::string verify = "casebook verify --only evidence --only fixed 1";
  EXPECT_TRUE(ends_with(run("casebook capture 1; " + verify), 0, "traced anew"));
  // The pack stays current, since no hash covers the arguments, but this size does not fault.
  edit(manifest, "count=40", "count=-1");
  const Outcome stale = run(verify);
  EXPECT_TRUE(ends_with(stale, 1, "the pack has a trace, but a fresh run has none"));
  EXPECT_TRUE(ends_with(stale, 1, "1 ok, 1 problem"));
}

TEST_F(Author, AMistakeInOneCaseIsPlacedAndSparesTheOthers) {
  add_second_case();
  edit(manifest, "tools =", "tool =");
  EXPECT_TRUE(
      ends_with(run("casebook verify"), 2, "case.toml:14: 'check.tool' is not a known key"));
  EXPECT_TRUE(ends_with(run("casebook start 1"), 2, "case.toml:14"));
  EXPECT_TRUE(ends_with(run("casebook list"), 0, "case02"));
}

TEST_F(Author, ANewCaseVerifiesAsItIs) {
  const Outcome made = run("casebook new box_blur --cases mine/cases");
  EXPECT_TRUE(ends_with(made, 0, "Created case101_box_blur"));
  const Outcome verify = run("casebook verify blur --cases mine/cases");
  EXPECT_TRUE(ends_with(verify, 0, "0 problems"));
  EXPECT_TRUE(ends_with(verify, 0, "warning case.toml still has the skeleton's text"));
  EXPECT_EQ(run("grep -rlE '@(NAME|TITLE)@' mine").out, "");
  EXPECT_TRUE(ends_with(run("casebook new scale"), 2, "there is already"));
  EXPECT_TRUE(ends_with(run("casebook new ../up"), 2, "cannot name a case"));
}

TEST_F(Trainer, OneBadSubmissionSpoilsNoOther) {
  attempt("for (;;) pause();", "#include <unistd.h>");
  write("room/hangs/case01_scale/broken.cu", read(learner_file));
  attempt("*static_cast<volatile int*>(nullptr) = 0;");
  write("room/crashes/case01_scale/broken.cu", read(learner_file));
  write("room/crashes/progress.json",
        read_file(fixtures_folder() / "workspace_format_1/progress.json"));
  write("room/=1+\"<b>\"/work/case01_scale/broken.cu", read("cases/case01_scale/fixed.cu"));
  write("room/absent/notes.txt", "");
  write("room/folder/case01_scale/broken.cu/file", "");
  write("room/__MACOSX/._absent", "");
  write("room/late.zip", "");
  write("room/later.tgz", "");

  const Outcome grade = run("casebook grade room --timeout 5 --jobs 2");
  EXPECT_TRUE(ends_with(grade, 0, "1/1 pass"));
  EXPECT_TRUE(ends_with(grade, 0, "found nothing to grade for absent."));
  EXPECT_TRUE(
      ends_with(grade, 0, "late is unreadable: cannot read room/late.zip: it is not a zip"));
  EXPECT_TRUE(ends_with(grade, 0, "room/later.tgz was not graded"));
  EXPECT_TRUE(ends_with(grade, 0, "hangs case01 The program did not finish within 5 s"));
  EXPECT_EQ(run("cut -d, -f1-3 room/grades.csv").out,
            "learner,passed,\"case01_scale\"\n"
            "\"'=1+\"\"<b>\"\"\",1,pass\n"
            "\"absent\",0,missing\n"
            "\"crashes\",0,fail\n"
            "\"folder\",0,not_judged\n"
            "\"hangs\",0,fail\n"
            "\"late\",0,unreadable\n");
  EXPECT_THAT(read("room/grades.csv"), HasSubstr("fail,\"case01: The program crashed"));
  const std::string junit = read("room/grades.xml");
  EXPECT_THAT(junit, HasSubstr("name=\"=1+&quot;&lt;b"));
  EXPECT_THAT(junit, HasSubstr("<failure message=\"The program did not finish within 5 s"));
  EXPECT_THAT(junit, HasSubstr("<failure message=\"The program crashed"));
}

TEST_F(Trainer, AFolderWithNoWorkIsRefused) {
  EXPECT_TRUE(ends_with(run("casebook grade solutions/absent"), 2, "holds no work to grade"));
}

}  // namespace
}  // namespace casebook::testing
