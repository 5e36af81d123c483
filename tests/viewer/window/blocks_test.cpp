#include <cstdlib>

#include "tests/evidence/every_block.hpp"
#include "tests/viewer/window/desktop.hpp"
#include "tests/viewer/window/look_up.hpp"
#include "viewer/platform/window.hpp"
#include "viewer/screen/screen.hpp"
#include "viewer/state/inspector.hpp"

namespace casebook::viewer {
namespace {

using Drawing = Desktop;

TEST_F(Drawing, TheWindowShowsEveryTextOfEveryBlock) {
  setenv("DISPLAY", display().c_str(), 1);
  unsetenv("WAYLAND_DISPLAY");
  Window hidden(Size{1280, 720}, Window::Visibility::hidden);
  Fonts fonts;
  fonts.set_scale(1, hidden.density());
  const Appearance appearance;
  for (const evidence::BlockSample& sample : evidence::every_block()) {
    const Content content{.document = Document{{.sources = sample.sources}}};
    Navigation navigation;
    Inspector inspector;
    Focus focus;
    Transcriber transcriber;
    Ui ui{palette_of(appearance.theme), fonts, 1, focus};
    const auto draw = [&] {
      draw_screen(ui, {content, sample.page, navigation, appearance, "", inspector});
    };
    hidden.lay_out(draw);  // Dear ImGui hides a pane in its first frame.
    ui.transcriber = &transcriber;
    hidden.lay_out(draw);
    const Transcript drawn = transcriber.transcript(*ImGui::GetDrawData());
    for (const std::string& text : sample.texts) {
      EXPECT_FALSE(find_phrase(drawn, text).empty())
          << text << " of block type " << sample.block().index() << describe(drawn);
    }
  }
}

}  // namespace
}  // namespace casebook::viewer
