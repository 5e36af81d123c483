#include <gmock/gmock.h>

#include "tests/viewer/window/at_the_window.hpp"

namespace casebook::viewer {
namespace {

using Debugging = AtTheWindow;

TEST_F(Debugging, TheMouseStepsBackAndFollowsAValueAcrossThreadsAndMemory) {
  open({"case16"});
  click("Inspect");
  EXPECT_TRUE(shows("About to fault"));
  EXPECT_TRUE(shows("mask = 65280", "source"));
  EXPECT_TRUE(shows("0x0000ff00", "panel"));
  click("← Out");
  EXPECT_TRUE(shows("reverse-finish"));
  click("Memory");
  click("partials[1]");
  EXPECT_TRUE(shows("Thread (32,0,0) wrote partials[1]"));
  click("Threads");
  EXPECT_TRUE(shows("256 of 256 threads take this step", "panel"));
  click("Go to the fault");
  EXPECT_TRUE(shows("32 of 256 threads take this step", "panel"));
}

TEST_F(Debugging, TheKeyboardAloneComparesTwoThreads) {
  open({"case17", "--inspect"});
  EXPECT_TRUE(shows("About to fault"));
  press("colon c o m p a r e space t h r e a d space 0 comma 5 Return Escape");
  EXPECT_TRUE(shows("The other is thread (0,5,0)", "panel"));
  tab_to("Go to where they part");
  press("Return");
  EXPECT_TRUE(shows("Go to the fault"));
  EXPECT_THAT(copy_page(), ::testing::HasSubstr("keys="));
}

TEST_F(Debugging, AFileIsNotRunUnasked) {
  write_file(path("kernel.cu"), "int main() {}\n");
  open({path("kernel.cu")});
  EXPECT_TRUE(shows("There Is No Recording Yet"));
  EXPECT_TRUE(shows("Build and record"));
  EXPECT_TRUE(hides("Reading Guide"));
}

}  // namespace
}  // namespace casebook::viewer
