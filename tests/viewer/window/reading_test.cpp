#include <gmock/gmock.h>

#include <thread>

#include "evidence/logs/read_log.hpp"
#include "evidence/pack/sources.hpp"
#include "support/text.hpp"
#include "tests/viewer/window/at_the_window.hpp"
#include "tests/viewer/window/look_up.hpp"

namespace casebook::viewer {
namespace {

using ::testing::HasSubstr;

constexpr std::uint32_t dark_source = 0x0d1117;
constexpr std::uint32_t white = 0xffffff;

class Reading : public AtTheWindow {
 protected:
  void open_log(const std::string& function = "scale(float *)") {
    write_file(path("source/kernel.cu"),
               "__global__ void scale(float* data) {\n  data[1000] = 0;\n}\n");
    write_file(path("run.log"), sample_log(function, 2));
    open({"run.log", "--source-root", "source", "--page", "2"});
  }
};

TEST_F(Reading, TheSourceIsOnTheLeftOfTheError) {
  open_log();
  EXPECT_TRUE(shows("data[1000] = 0;", "source"));
  EXPECT_TRUE(shows("Invalid __global__ write of size 4 bytes", "page"));
  EXPECT_LE(pane("source").right, pane("page").left);
}

TEST_F(Reading, KeysAndTabsTurnThePages) {
  open_log();
  const auto is_on = [&](const std::string& page) {
    const Answer drawn = shows(page, "page");
    return drawn ? title_shows(" - " + page + " - ") : drawn;
  };
  EXPECT_TRUE(is_on("First Error"));
  press("Right");
  EXPECT_TRUE(is_on("Runtime Context"));
  EXPECT_TRUE(hides("First Error", "page"));
  press("1");
  EXPECT_TRUE(is_on("Reading Guide"));
  click("Fix");
  EXPECT_TRUE(is_on("Fix"));
  EXPECT_TRUE(quit().succeeded());
}

TEST_F(Reading, CtrlCCopiesThePageAndTabAndEnterOneValue) {
  open_log();
  EXPECT_THAT(copy_page(), HasSubstr("by thread (8,0,0) in block (3,0,0)"));
  tab_to("block (3,0,0)");
  press("Return");
  EXPECT_EQ(clipboard(), "(3,0,0)");
  click("thread (8,0,0)");
  EXPECT_EQ(clipboard(), "(8,0,0)");
}

TEST_F(Reading, TextFromALogStaysText) {
  open_log("evil%s%n##hidden\a(int)");
  EXPECT_TRUE(shows("at evil%s%n##hidden\\x07", "page"));
  EXPECT_THAT(copy_page(), HasSubstr("evil%s%n##hidden\\x07"));
  click("Raw log");
  const std::string raw_line = "=========     at evil%s%n##hidden\\x07(int)";
  EXPECT_TRUE(shows(raw_line, "page"));
  EXPECT_THAT(copy_page(), HasSubstr(raw_line));
}

TEST_F(Reading, AChangedLogIsReadAgainAndADamagedOneLosesNothing) {
  open_log();
  write_file(path("run.log"), sample_log("second(int)", 1));
  EXPECT_TRUE(shows("at second", "page"));
  EXPECT_TRUE(hides("run.log", "page"));

  write_file(path("run.log"), "no log at all\n");
  EXPECT_TRUE(shows("run.log", "page")) << "a warning names the file";
  EXPECT_TRUE(shows("at second", "page"));
  press("o");
  EXPECT_TRUE(shows("at second(int)+0x90", "page"));
}

TEST_F(Reading, TheSplitCanBeDraggedAndIsRememberedWithTheTheme) {
  open_log();
  const float at_first = pane("source").right;
  EXPECT_TRUE(is_coloured(pane("source"), dark_source));
  drag("Split", -at_first / 3);
  const float dragged = pane("source").right;
  EXPECT_LT(dragged, at_first * 0.75F);
  click("Light or dark");
  EXPECT_EQ(pane("source").right, dragged) << "the split stays where it was let go";
  EXPECT_TRUE(is_coloured(pane("source"), white));
  ASSERT_TRUE(quit().succeeded());

  open({"run.log", "--source-root", "source"});
  EXPECT_EQ(pane("source").right, dragged);
  EXPECT_TRUE(is_coloured(pane("source"), white));
  EXPECT_TRUE(shows("data[1000] = 0;", "source"));
}

TEST_F(Reading, ASourceThatNoLongerMatchesItsHashGetsAWarning) {
  evidence::Pack pack{.runs = {evidence::read_log(sample_log("scale(float *)", 1))},
                      .sources = {{"kernel.cu", "data[1000] = 0;\n"}}};
  evidence::record_source_hashes(pack);
  evidence::save_pack(pack, path("pack"), evidence::Replace::no);
  open({"pack", "--page", "2"});
  const std::string warning = "kernel.cu no longer matches its hash";
  EXPECT_TRUE(hides(warning));
  for (const auto& entry : std::filesystem::recursive_directory_iterator(path("pack"))) {
    if (entry.path().filename() == "kernel.cu") write_file(entry, "data[0] = 0;\n");
  }
  EXPECT_TRUE(shows(warning, "page"));
  EXPECT_TRUE(shows("data[0] = 0;", "source"));
}

TEST_F(Reading, TheKeyListCoversThePageUntilEscape) {
  open_log();
  press("question");
  EXPECT_TRUE(shows("Previous, next page", "sheet"));
  EXPECT_TRUE(hides("by thread (8,0,0)"));
  press("Escape");
  EXPECT_TRUE(hides("Previous, next page"));
  EXPECT_TRUE(shows("by thread (8,0,0)"));
}

TEST_F(Reading, ALongSourceOpensOnTheFaultAndATapScrollsBackToIt) {
  std::string source;
  for (int line = 1; line <= 300; ++line) source += "call_" + std::to_string(line) + "();\n";
  write_file(path("source/kernel.cu"), source);
  write_file(path("run.log"), sample_log("scale(float *)", 150));
  open({"run.log", "--source-root", "source", "--page", "2"});
  press("f");
  EXPECT_TRUE(shows("call_150();", "source"));
  EXPECT_TRUE(eventually([&] {
    press("shift+Down");
    return find_phrase(frame(), "call_150();").empty();
  }));
  tap("line 150");
  EXPECT_TRUE(shows("call_150();", "source"));
}

TEST_F(Reading, AnIconTellsItsNameAndKeyUnderThePointer) {
  open_log();
  EXPECT_TRUE(hides("Present"));
  point_at("Present");
  EXPECT_TRUE(shows("Present (F5)"));
}

TEST_F(Reading, AnIdleWindowNeverWakes) {
  open_log();
  const std::string status = "/proc/" + std::to_string(process_id()) + "/status";
  const auto switches = [&] {
    const std::string text = read_file(status);
    return contains(text, "S (sleeping)") ? text.substr(text.find("voluntary_ctxt_switches")) : "";
  };
  // A loop that polls or draws would never leave these counts alone, however slow the machine.
  EXPECT_TRUE(eventually([&] {
    const std::string before = switches();
    std::this_thread::sleep_for(std::chrono::milliseconds(1200));
    return !before.empty() && switches() == before;
  }));
}

}  // namespace
}  // namespace casebook::viewer
