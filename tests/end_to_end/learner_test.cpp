#include "end_to_end/sandbox.hpp"

namespace casebook::testing {
namespace {

using Learner = Sandbox;

TEST_F(Learner, WithNoDisplayGetsTheCaseAndTheNextStep) {
  const Outcome home = run("casebook");
  EXPECT_TRUE(ends_with(home, 0, "Doubling an array crashes."));
  EXPECT_THAT(home.out, HasSubstr("casebook start"));
  EXPECT_THAT(home.out, Not(HasSubstr("\x1b")));
  EXPECT_FALSE(exists("work"));
}

TEST_F(Learner, StartingAgainKeepsTheEdits) {
  EXPECT_TRUE(ends_with(run("casebook start"), 0, learner_file));
  EXPECT_EQ(read(learner_file), read("cases/case01_scale/broken.cu"));
  write(learner_file, "mine");
  EXPECT_TRUE(ends_with(run("casebook start scale"), 0, "as you left it"));
  EXPECT_EQ(read(learner_file), "mine");
}

TEST_F(Learner, TheBriefLeavesOutWhatItFoldsAway) {
  write("cases/case01_scale/README.md",
        "See [this](https://example.com).\n<details>\nThe cause.\n</details>\n");
  const Outcome start = run("casebook start");
  EXPECT_THAT(start.out, HasSubstr("See this (https://example.com)."));
  EXPECT_THAT(start.out, Not(HasSubstr("The cause")));
}

TEST_F(Learner, TheBriefDoesNotRepeatTheNextSteps) {
  write("cases/case01_scale/README.md", "Fix it.\n\n```sh\ncasebook start case01\n```\n");
  EXPECT_THAT(run("casebook start").out, HasSubstr("Fix it.\n\nNext:"));
}

TEST_F(Learner, ShowWithNoNameTakesTheCaseInHand) {
  const Outcome named = run("casebook show case01");
  const Outcome unnamed = run("casebook show");
  EXPECT_EQ(unnamed.out + unnamed.err, named.out + named.err);
}

TEST_F(Learner, HintsComeOneAtATimeAndEndAtTheSolution) {
  const Outcome first = run("casebook hint");
  EXPECT_TRUE(ends_with(first, 0, "Hint 1 of 3 a nudge"));
  EXPECT_THAT(first.out, Not(HasSubstr("the place")));
  const Outcome last = run("for _ in 1 2 3; do casebook hint >out; done; cat out");
  EXPECT_TRUE(ends_with(last, 0, "Hint 3 of 3 the idea"));
  EXPECT_THAT(last.out, HasSubstr("casebook solution case01"));
}

TEST_F(Learner, TopicsStayHiddenUntilTheSolutionIsRead) {
  EXPECT_THAT(run("casebook list; casebook list --json").out, Not(HasSubstr("off by one")));
  EXPECT_TRUE(ends_with(run("casebook solution 1"), 0, "one thread too many"));
  EXPECT_TRUE(ends_with(run("casebook list"), 0, "revealed off by one"));
}

TEST_F(Learner, EveryResetKeepsItsOwnBackup) {
  for (const char* version : {"first", "second"}) {
    write(learner_file, version);
    EXPECT_TRUE(ends_with(run("casebook reset 1"), 0, "Your version is kept as"));
  }
  EXPECT_EQ(read("work/case01_scale/backups/broken.1.cu"), "first");
  EXPECT_EQ(read("work/case01_scale/backups/broken.2.cu"), "second");
  EXPECT_EQ(read(learner_file), read("cases/case01_scale/broken.cu"));
}

TEST_F(Learner, FollowsThePathAndMayJumpAhead) {
  add_second_case();
  write("cases/path.toml",
        "format = 1\n[[module]]\nname = 'a'\ntitle = 'A'\nsummary = ''\ncases = ['case02_other']");
  EXPECT_TRUE(ends_with(run("casebook start --json"), 0, "\"name\": \"case02_other\""));
  EXPECT_TRUE(ends_with(run("casebook start 1 && casebook list"), 0, "> case01"));
  EXPECT_TRUE(ends_with(run("cd work/case02_other; casebook hint"), 0, "case02 Scale"));
}

TEST_F(Learner, CanChooseTheWorkspaceBeforeOrAfterTheCommand) {
  EXPECT_TRUE(ends_with(run("casebook start --workspace 'my work'"), 0,
                        "casebook check --workspace 'my work'"));
  EXPECT_TRUE(ends_with(run("casebook --workspace 'my work' list"), 0, "started"));
  EXPECT_FALSE(exists("work"));
}

TEST_F(Learner, OpensAWorkspaceOfFormat1) {
  EXPECT_TRUE(ends_with(run("cp -r \"$FIXTURES/workspace_format_1\" work; casebook list"), 0,
                        "1 of 1 case solved"));
  EXPECT_TRUE(ends_with(run("casebook start 1 && casebook hint"), 0, "Hint 3 of 3"));
  EXPECT_THAT(read(learner_file), HasSubstr("An edit to keep"));
}

TEST_F(Learner, BadUsageExitsWith2AndNamesTheCause) {
  EXPECT_TRUE(ends_with(run("casebook chek"), 2, "there is no command chek"));
  EXPECT_TRUE(ends_with(run("casebook check --on tpu"), 2, "tpu"));
  EXPECT_TRUE(ends_with(run("casebook start 99"), 2, "no case is called '99'"));
  EXPECT_TRUE(ends_with(run("casebook reset"), 2, "CASE is required"));
  EXPECT_TRUE(ends_with(run("casebook check --file absent.cu"), 2, "absent.cu: No such file"));
  EXPECT_TRUE(ends_with(run("mkfifo f.cu; casebook check --file f.cu"), 2, "not an ordinary file"));
  EXPECT_TRUE(ends_with(run("casebook show absent.log"), 2, "no such pack or log"));
  EXPECT_TRUE(ends_with(run("casebook start $'\\e[2J'"), 2, "'\\x1b[2J'"));
}

TEST_F(Learner, CompletionKnowsCommandsFlagsChoicesAndCases) {
  EXPECT_EQ(run("casebook complete ch").out, "check\n");
  EXPECT_EQ(run("casebook complete verify --rep").out, "--repeat\n");
  EXPECT_EQ(run("casebook complete check --on ''").out, "auto\ncpu\ngpu\n");
  EXPECT_EQ(run("casebook complete view --on ''").out, "auto\ncpu\ngpu\n");
  EXPECT_EQ(run("casebook complete show --json c").out, "case01_scale\n");
  EXPECT_EQ(run("casebook complete check --file ''").out, "");
}

}  // namespace
}  // namespace casebook::testing
