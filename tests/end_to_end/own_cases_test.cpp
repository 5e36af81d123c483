#include "end_to_end/sandbox.hpp"

namespace casebook::testing {
namespace {

using OwnCasesBuilt = CudaSandbox;

constexpr const char* own_manifest = "cases/case01_scale/case.toml";

/// The fixture case is the trainer's, and has the number of a shipped one.
class OwnCases : public Sandbox {
 protected:
  OwnCases() { environment_["CASEBOOK_CASES"] = std::nullopt; }
};

TEST_F(OwnCases, AWorkspaceRemembersThemUntilItIsToldOtherwise) {
  run("casebook start 1 --cases cases");
  EXPECT_TRUE(ends_with(run("cd /; casebook hint 1"), 0, "a nudge"));
  EXPECT_TRUE(ends_with(run("casebook list"), 0, "0 of 1 case solved. This workspace has the"));
  // Only looking elsewhere changes nothing.
  EXPECT_THAT(run("casebook list --cases shipped").out, Not(HasSubstr("Scale")));
  EXPECT_TRUE(ends_with(run("casebook hint"), 0, "the place"));
  run("casebook start 1 --cases shipped");
  EXPECT_THAT(run("casebook list").out, Not(HasSubstr("Scale")));
  EXPECT_TRUE(exists(learner_file));
}

TEST_F(OwnCases, NoOtherCaseStandsInForOneThatIsOutOfSight) {
  run("casebook start case01_scale --more-cases cases; mv cases moved");
  for (const char* command : {"casebook check", "casebook check 1", "casebook show 1"}) {
    EXPECT_TRUE(ends_with(run(command), 2, "cases cannot be read")) << command;
  }
  EXPECT_TRUE(ends_with(run("casebook show \"$FIXTURES/logs/tail.log\""), 0, "Evidence from"));
  EXPECT_TRUE(ends_with(run("casebook start --more-cases moved; casebook hint"), 0, "a nudge"));
  // As in a workspace of a release that remembered nothing.
  EXPECT_TRUE(ends_with(run("rm work/.more-cases; casebook check"), 2,
                        "your case, case01_scale, is not among those in"));
}

TEST_F(OwnCases, BesideTheShippedOnesASharedNumberMeansNeither) {
  EXPECT_TRUE(ends_with(run("casebook --more-cases cases start 1"), 2, "or case01_scale"));
  EXPECT_TRUE(
      ends_with(run("casebook --more-cases cases start case01_scale"), 0, "show case01_scale"));
  EXPECT_TRUE(ends_with(run("casebook list"), 0, "> case01_scale Scale"));
  EXPECT_TRUE(ends_with(run("casebook start 2"), 0, "show case02 "));
}

TEST_F(OwnCases, NewOnesAreNumberedClearOfTheShippedOnes) {
  environment_["CASEBOOK_NVCC"] = "none";
  EXPECT_TRUE(ends_with(run("casebook new blur --more-cases cases"), 0, "Created case101_blur"));
  EXPECT_TRUE(ends_with(run("casebook new warp --cases cases"), 0, "Created case102_warp"));
  EXPECT_TRUE(ends_with(run("casebook new case07_x --more-cases cases"), 2, "there is already"));
  EXPECT_TRUE(exists("solutions/case101_blur/README.md"));
}

TEST_F(OwnCases, AnInstallationCanAddThemForEveryone) {
  environment_["CASEBOOK_SETTINGS"] = folder_ / "etc/casebook.toml";
  write("etc/casebook.toml", "more_cases = '../cases'\n");
  EXPECT_TRUE(ends_with(run("casebook hint case01_scale"), 0, "a nudge"));
  write("etc/casebook.toml", "\non = 'simulator'\n");
  EXPECT_TRUE(ends_with(run("casebook list"), 2, "casebook.toml:2: 'on' takes"));
  write("etc/casebook.toml", "");
  EXPECT_TRUE(ends_with(run("CASEBOOK_ON=fast casebook list"), 2, "takes auto, gpu or cpu"));
}

TEST_F(OwnCases, AnExamOpensNoAnswerEvenBesideTheSolutions) {
  EXPECT_TRUE(ends_with(run("casebook exam 7 --hints 1 -o exam"), 0, "is open to every user"));
  EXPECT_TRUE(ends_with(run("casebook start --cases exam --json"), 0, R"("exam": true)"));
  EXPECT_TRUE(ends_with(run("casebook hint; casebook hint"), 0, "has no more hints"));
  EXPECT_TRUE(ends_with(run("casebook solution 7"), 0, "is with your trainer"));
  EXPECT_TRUE(ends_with(run("casebook solution 7 --json"), 0, R"("write_up": null)"));
  EXPECT_TRUE(ends_with(run("casebook diagnose --line 18"), 0, "Noted for your trainer"));
  EXPECT_TRUE(ends_with(run("casebook show --review --page 5"), 0, "is with your trainer"));
  EXPECT_THAT(run("casebook export 7 --format markdown").out, Not(HasSubstr("Root Cause")));
  for (const char* command : {"show", "show --log", "list", "lesson", "reset 7", ""}) {
    EXPECT_EQ(run(std::string("casebook ") + command).code, 0) << command;
  }
  EXPECT_TRUE(ends_with(run("casebook verify"), 2, "is set as an exam"));
}

TEST_F(OwnCases, AnExamIsWrittenWholeAndOverNothing) {
  write("taken/mine", "");
  EXPECT_TRUE(ends_with(run("casebook exam 7 -o taken"), 2, "name a new or empty folder"));
  EXPECT_TRUE(ends_with(run("casebook exam 7 7 -o out/exam"), 2, "is named twice"));
  EXPECT_TRUE(ends_with(run("casebook exam 7 case01_scale --more-cases cases -o out/exam"), 2,
                        "has no evidence yet"));
  EXPECT_EQ(run("ls -A out taken").out, "out:\n\ntaken:\nmine\n");
}

TEST_F(OwnCasesBuilt, APrivateCaseFromAnAuthorWithNoGpuBecomesAnExam) {
  const std::string text = read(own_manifest);
  const std::size_t upstream = text.find("[upstream]");
  edit(own_manifest, text.substr(upstream, text.find("[check]") - upstream), "");
  edit(own_manifest, "[expect.gpu]\nkind = \"out_of_bounds\"\n", "");
  EXPECT_TRUE(ends_with(run("casebook capture 1; casebook verify --json"), 0, R"("warnings": [])"));
  EXPECT_THAT(run("casebook show 1").out, Not(HasSubstr("re-creates")));

  EXPECT_TRUE(ends_with(run("casebook exam 1 -o exam"), 0, "with no answers"));
  EXPECT_TRUE(ends_with(run("casebook show 1 --cases exam --json"), 0, R"("trace": [])"));
  environment_["CASEBOOK_CASES"] = std::nullopt;
  EXPECT_TRUE(ends_with(run("casebook start --cases exam; casebook check"), 1, "Out-of-bounds"));
  EXPECT_TRUE(ends_with(run("casebook run --tool memcheck"), 1, "memcheck reports"));
  EXPECT_TRUE(ends_with(run("echo print i | casebook inspect"), 0, "= 40"));
  EXPECT_TRUE(ends_with(run("casebook doctor"), 0, "case01 fails on the CPU simulator"));
  write(learner_file, "");
  EXPECT_TRUE(ends_with(run("casebook check"), 1, "broken.cu is empty"));
  write(learner_file, read("cases/case01_scale/fixed.cu"));
  const Outcome pass = run("casebook check");
  EXPECT_TRUE(ends_with(pass, 0, "PASS"));
  EXPECT_THAT(pass.out, Not(HasSubstr("write-up")));
  EXPECT_TRUE(ends_with(run("casebook show --page 4"), 0, "is with your trainer"));
  EXPECT_TRUE(ends_with(run("mkdir room; cp -r work room/ada; casebook grade room --cases cases"),
                        0, "1/1 pass"));
}

}  // namespace
}  // namespace casebook::testing
