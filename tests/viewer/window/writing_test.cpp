#include <gmock/gmock.h>

#include "evidence/logs/read_log.hpp"
#include "evidence/pack/pack.hpp"
#include "tests/viewer/window/at_the_window.hpp"

namespace casebook::viewer {
namespace {

using Reviewing = AtTheWindow;

TEST_F(Reviewing, WhatIsWrittenReachesThePageAndTheFileAndNeverReplacesAnothersWords) {
  evidence::save_pack({.runs = {evidence::read_log(sample_log("scale()", 2))},
                       .sources = {{"kernel.cu", "int size = 4;\ndata[size] = 0;\n"}}},
                      path("pack"), evidence::Replace::no);
  write_file(path("pack/notes.toml"), "# my comment\n");
  open({"pack", "--page", "2"});
  click("Point at 1.");
  press("ctrl+a b i g Return Return minus space w h y ctrl+s");
  ASSERT_TRUE(shows("The author's step", "page"));
  EXPECT_TRUE(shows("why", "page"));
  click("The origin");
  EXPECT_TRUE(shows("It goes wrong at kernel.cu:1", "page"));

  press("ctrl+t m y");
  const std::string theirs = "title = 'Theirs'\n" + read_file(path("pack/notes.toml"));
  write_file(path("pack/notes.toml"), theirs);
  press("Return");
  EXPECT_TRUE(shows("nothing was saved"));
  EXPECT_EQ(read_file(path("pack/notes.toml")), theirs);
  EXPECT_THAT(theirs, ::testing::HasSubstr("# my comment\n"));
}

}  // namespace
}  // namespace casebook::viewer
