#include <thread>

#include "evidence/logs/read_log.hpp"
#include "evidence/pack/sources.hpp"
#include "support/text.hpp"
#include "tests/viewer/window/desktop.hpp"

namespace casebook::viewer {
namespace {

constexpr std::uint32_t dark_source = 0x0d1117;
constexpr std::uint32_t white = 0xffffff;

class Reading : public Desktop {
 protected:
  void open_log(const std::string& function = "scale(float *)") {
    write_file(path("source/kernel.cu"),
               "__global__ void scale(float* data) {\n  data[1000] = 0;\n}\n");
    write_file(path("run.log"), sample_log(function, 2));
    open({"run.log", "--source-root", "source", "--page", "2"});
  }
};

TEST_F(Reading, KeysAndTabsTurnThePages) {
  open_log();
  EXPECT_TRUE(title_shows("First Error"));
  press("Right");
  EXPECT_TRUE(title_shows("Runtime Context"));
  press("1");
  EXPECT_TRUE(title_shows("Reading Guide"));
  click(1125, 26);
  EXPECT_TRUE(title_shows("Fix"));
  EXPECT_TRUE(quit().succeeded());
}

TEST_F(Reading, TabAndEnterCopyOneValue) {
  open_log();
  EXPECT_TRUE(page_has("by thread (8,0,0) in block (3,0,0)"));
  // Past the line's label and two buttons, to the first card.
  press("Tab Tab Tab Tab Return");
  EXPECT_TRUE(eventually([&] { return clipboard() == "(3,0,0)"; })) << clipboard();
}

TEST_F(Reading, TextFromALogStaysText) {
  open_log("evil%s%n##hidden\a(int)");
  EXPECT_TRUE(page_has("evil%s%n##hidden\\x07"));
  press("o");
  EXPECT_TRUE(page_has("=========     at evil%s%n##hidden\\x07(int)"));
}

TEST_F(Reading, AChangedLogIsReadAgainAndADamagedOneLosesNothing) {
  open_log();
  write_file(path("run.log"), sample_log("second(int)", 1));
  EXPECT_TRUE(page_has("at second"));

  const std::uint32_t before_warning = pixel(1240, 80);
  write_file(path("run.log"), "no log at all\n");
  EXPECT_TRUE(eventually([&] { return pixel(1240, 80) != before_warning; }));
  press("o");
  EXPECT_TRUE(page_has("at second(int)+0x90"));
}

TEST_F(Reading, TheSplitCanBeDraggedAndIsRememberedWithTheTheme) {
  open_log();
  ASSERT_EQ(pixel(500, 660), dark_source);
  // The server draws the pointer into its screen, so it stays away from the pixels that are read.
  xdotool({"mousemove", "672", "400", "mousedown", "1"});
  ASSERT_TRUE(eventually([&] { return pixel(668, 660) == dark_source; })) << "the split follows";
  xdotool({"mousemove", "400", "400"});
  ASSERT_TRUE(eventually([&] { return pixel(500, 660) != dark_source; }));
  xdotool({"mouseup", "1"});
  press("t");
  ASSERT_TRUE(eventually([&] { return pixel(300, 660) == white; }));
  ASSERT_TRUE(quit().succeeded());

  open({"run.log", "--source-root", "source"});
  EXPECT_EQ(pixel(300, 660), white);
  EXPECT_NE(pixel(500, 660), white);
}

TEST_F(Reading, ASourceThatNoLongerMatchesItsHashGetsAWarning) {
  evidence::Pack pack{.runs = {evidence::read_log(sample_log("scale(float *)", 1))},
                      .sources = {{"kernel.cu", "data[1000] = 0;\n"}}};
  evidence::record_source_hashes(pack);
  evidence::save_pack(pack, path("pack"), evidence::Replace::no);
  open({"pack", "--page", "2"});
  const std::uint32_t before_warning = pixel(1000, 76);
  for (const auto& entry : std::filesystem::recursive_directory_iterator(path("pack"))) {
    if (entry.path().filename() == "kernel.cu") write_file(entry, "data[0] = 0;\n");
  }
  EXPECT_TRUE(eventually([&] { return pixel(1000, 76) != before_warning; }));
}

TEST_F(Reading, TheKeyListCoversThePageUntilEscape) {
  open_log();
  const std::uint32_t bar = pixel(2, 2);
  press("question");
  EXPECT_TRUE(eventually([&] { return pixel(2, 2) != bar; }));
  press("Escape");
  EXPECT_TRUE(eventually([&] { return pixel(2, 2) == bar; }));
}

TEST_F(Reading, AnIdleWindowNeverWakes) {
  open_log();
  const std::string status =
      "/proc/" + std::string(trim(xdotool({"getwindowpid", window()}))) + "/status";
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
