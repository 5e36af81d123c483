#include <gmock/gmock.h>
#include <png.h>

#include <set>

#include "tests/viewer/window/desktop.hpp"
#include "tests/viewer/window/look_up.hpp"
#include "viewer/app/transcript_file.hpp"

namespace casebook::viewer {
namespace {

using ::testing::HasSubstr;

struct Screenshot {
  std::pair<unsigned, unsigned> size;
  std::vector<std::uint8_t> grey;
};

Screenshot read_screenshot(const std::filesystem::path& file) {
  png_image png{};
  png.version = PNG_IMAGE_VERSION;
  if (png_image_begin_read_from_file(&png, file.c_str()) == 0) return {};
  png.format = PNG_FORMAT_GRAY;
  Screenshot image{{png.width, png.height}, std::vector<std::uint8_t>(PNG_IMAGE_SIZE(png))};
  png_image_finish_read(&png, nullptr, image.grey.data(), 0, nullptr);
  return image;
}

class Starting : public Desktop {
 protected:
  Starting() { write_file(path("run.log"), sample_log("scale(float *)", 2)); }

  /// Between the darkest and the lightest grey where the screenshot has the phrase; 0 if it lacks
  /// it.
  int contrast_of(std::string_view phrase) const {
    const auto pieces = find_phrase(read_transcript(path("frame.json")), phrase, "page");
    if (pieces.empty()) return 0;
    const Screenshot image = read_screenshot(path("page.png"));
    const Rect& area = pieces.front().area;
    std::set<int> greys;
    for (auto y = static_cast<std::size_t>(area.top); y < static_cast<std::size_t>(area.bottom);
         ++y) {
      for (auto x = static_cast<std::size_t>(area.left); x < static_cast<std::size_t>(area.right);
           ++x) {
        greys.insert(image.grey.at(y * image.size.first + x));
      }
    }
    return *greys.rbegin() - *greys.begin();
  }

  static void expect_exit(const workshop::Command& command, int exit_code,
                          const std::string& cause) {
    const auto result = workshop::run_process(command);
    EXPECT_EQ(result.describe_ending(), "exited with code " + std::to_string(exit_code));
    EXPECT_THAT(result.output, HasSubstr(cause));
  }
};

TEST_F(Starting, AScreenshotHasTheSizeAndThemeAskedForEvenBeyondTheScreen) {
  const auto result = workshop::run_process(
      viewer_command({"run.log", "--page", "2", "--size", "1921x1080", "--theme", "light",
                      "--screenshot", "page.png", "--transcript", "frame.json"}));
  ASSERT_TRUE(result.succeeded()) << result.output;
  const Screenshot image = read_screenshot(path("page.png"));
  ASSERT_EQ(image.size, std::pair(1921U, 1080U));
  EXPECT_EQ(image.grey.front(), 255);
  EXPECT_GT(contrast_of("by thread (8,0,0)"), 150);
}

TEST_F(Starting, BadUsageAndUnreadableInputExitWith2) {
  write_file(path("notes.txt"), "nothing from a sanitizer\n");
  expect_exit(viewer_command({"missing.log"}), 2, "missing.log");
  expect_exit(viewer_command({"notes.txt"}), 2, "notes.txt");
  expect_exit(viewer_command({"run.log", "--page", "6"}), 2, "--page");
  expect_exit(viewer_command({"run.log", "--size", "wide"}), 2, "--size");
  expect_exit(viewer_command({"run.log", "--zoom", "nan"}), 2, "--zoom");
}

TEST_F(Starting, NoDisplayExitsWith3AndNamesTheTerminalForm) {
  workshop::Command command = viewer_command({"run.log"});
  command.environment["DISPLAY"] = std::nullopt;
  expect_exit(command, 3, "casebook show");
}

TEST_F(Starting, NoOpenGlExitsWith3) {
  start_server({"-extension", "GLX"});
  expect_exit(viewer_command({"run.log"}), 3, "OpenGL");
}

TEST_F(Starting, NoFontsGivesAWarningAndStillAPage) {
  write_file(path("fonts.conf"),
             "<fontconfig><cachedir>" + path("cache").string() + "</cachedir></fontconfig>");
  workshop::Command command = viewer_command(
      {"run.log", "--page", "2", "--screenshot", "page.png", "--transcript", "frame.json"});
  command.environment["FONTCONFIG_FILE"] = path("fonts.conf");
  expect_exit(command, 0, "no TrueType font");
  EXPECT_GT(contrast_of("by thread (8,0,0)"), 150);
}

}  // namespace
}  // namespace casebook::viewer
