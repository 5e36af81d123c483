#include "viewer/widgets/timeline.hpp"

#include <algorithm>
#include <cstdlib>

#include "evidence/timeline/timelines.hpp"
#include "support/text.hpp"
#include "tests/evidence/sketched_recording.hpp"
#include "tests/viewer/window/desktop.hpp"
#include "tests/viewer/window/look_up.hpp"
#include "viewer/platform/window.hpp"

namespace casebook::viewer {
namespace {

using evidence::TimelinePicture;

/// A timeline alone, in a panel as wide as Inspect's.
class Timelines : public Desktop {
 protected:
  static constexpr float panel_width = 600;

  void show(TimelinePicture picture) {
    setenv("DISPLAY", display().c_str(), 1);
    unsetenv("WAYLAND_DISPLAY");
    picture_ = std::move(picture);
    window_.emplace(Size{1280, 720}, Window::Visibility::hidden);
    fonts_.emplace().set_scale(1, window_->density());
    frame();
    frame();
  }

  std::optional<TimelinePicture::Target> frame() {
    Transcriber transcriber;
    Ui ui{palette_of(Appearance{}.theme), *fonts_, 1, focus, &transcriber};
    std::optional<TimelinePicture::Target> pressed;
    window_->lay_out([&] {
      ImGui::SetNextWindowPos({0, 0});
      ImGui::SetNextWindowSize({1280, 720});
      ImGui::Begin("timeline", nullptr, ImGuiWindowFlags_NoDecoration);
      Column column{ui, ImGui::GetWindowDrawList(), 20, 20 + panel_width, 20};
      pressed = timeline_picker(column, picture_);
      ImGui::End();
    });
    drawn = transcriber.transcript(*ImGui::GetDrawData());
    return pressed;
  }

  /// As Tab and Enter would.
  TimelinePicture::Target press(const std::string& name) {
    const auto named = std::ranges::find_if(
        drawn.controls,
        [&](const Transcript::Control& control) { return contains(control.name, name); });
    focus = {.index = static_cast<int>(named - drawn.controls.begin()), .activated = true};
    return frame().value_or(TimelinePicture::Target{});
  }

  void expect_every_text_whole() const {
    for (const TimelinePicture::Label& label : picture_.labels) {
      EXPECT_FALSE(find_phrase(drawn, label.text).empty()) << label.text << describe(drawn);
    }
    for (const TimelinePicture::Box& box : picture_.boxes) {
      for (const std::string& line : box.lines)
        EXPECT_FALSE(find_phrase(drawn, line).empty()) << line;
    }
    for (const Transcript::Text& text : drawn.texts)
      EXPECT_LE(text.area.right, 20 + panel_width) << text.text;
  }

  Focus focus;
  Transcript drawn;

 private:
  TimelinePicture picture_;
  std::optional<Window> window_;
  std::optional<Fonts> fonts_;
};

TEST_F(Timelines, ARacesAccessGivesItsSpot) {
  const evidence::recording::Recording recorded = evidence::racing_warps().recorded;
  show(evidence::warp_timeline(recorded).value_or(TimelinePicture{}));
  expect_every_text_whole();
  const auto spot = press("lane 2 of warp 1, reads").spot.value_or(evidence::recording::Spot{});
  EXPECT_EQ(spot.visit, recorded.faults.front().spot.visit);
  EXPECT_EQ(spot.lane, 2);
}

TEST_F(Timelines, EachLaunchAndNothingElseIsAControl) {
  show(evidence::stream_timeline(evidence::racing_streams().recorded, {}, 0)
           .value_or(TimelinePicture{}));
  expect_every_text_whole();
  ASSERT_EQ(drawn.controls.size(), 3U);
  EXPECT_EQ(press("kernel sum").launch, 2U);
  EXPECT_EQ(press("kernel scale").launch, 1U);
}

}  // namespace
}  // namespace casebook::viewer
