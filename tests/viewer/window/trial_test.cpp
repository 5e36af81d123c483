#include <gmock/gmock.h>

#include "testing/paths.hpp"
#include "tests/viewer/window/at_the_window.hpp"

namespace casebook::viewer {
namespace {

using ::testing::HasSubstr;
using Experimenting = AtTheWindow;

TEST_F(Experimenting, TheKeyboardAloneEditsAParameterPicksAToolAndRuns) {
  if (!std::filesystem::exists(testing::binary_dir() / "lib/casebook/simulator")) {
    GTEST_SKIP() << "a run needs nvcc, and this build found none";
  }
  open({"case07", "--page", "3", "--on", "cpu"});
  tab_to("tokens field");
  press("9 Return");
  ASSERT_TRUE(shows("tokens takes a whole number from 0 to 8", "page"));

  press("7");
  tab_to("memcheck");
  press("Return x");
  ASSERT_TRUE(shows("in block (7,0,0)", "page"));
  EXPECT_TRUE(shows("reported: 6", "page"));
  EXPECT_THAT(copy_page(), HasSubstr("compute-sanitizer --tool memcheck ./repro tokens=7"));
  EXPECT_FALSE(std::filesystem::exists(path("work"))) << "a run starts nothing";

  click("Reset");
  EXPECT_TRUE(shows("What the Program Was Doing", "page"));
  EXPECT_TRUE(hides("reported: 6"));
}

TEST_F(Experimenting, TheLearnerPicksTheToolAndEachRunHasItsRawLog) {
  open({"case10"});
  EXPECT_TRUE(hides("initcheck"));
  press("2");
  ASSERT_TRUE(shows("Which Tool Would You Run?", "page"));
  EXPECT_TRUE(shows("result after another query", "page"));
  click("racecheck");
  EXPECT_TRUE(shows("rules out nothing else", "page"));
  press("o");
  EXPECT_TRUE(shows("========= RACECHECK SUMMARY", "page"));
  press("w");
  EXPECT_TRUE(shows("========= Uninitialized __global__", "page"));
}

TEST_F(Experimenting, AToolOnTheCommandLineIsForThatTargetAlone) {
  open({"case07", "--tool", "racecheck", "--page", "2"});
  EXPECT_TRUE(shows("RACECHECK SUMMARY", "page"));
  press("bracketright");
  ASSERT_TRUE(title_shows("Reading Guide"));
  press("2");
  EXPECT_TRUE(shows("Invalid __global__ write", "page"));
}

}  // namespace
}  // namespace casebook::viewer
