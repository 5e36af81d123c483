#include <imgui.h>

#include <cstdlib>

#include "support/text.hpp"
#include "tests/viewer/window/desktop.hpp"
#include "viewer/app/local_workbench.hpp"
#include "viewer/screen/view.hpp"

namespace casebook::viewer {
namespace {

/// How far, in pixels, anything of the last frame reaches past the sides of the area that clips it.
float sideways_overflow() {
  float worst = 0;
  const ImDrawData& frame = *ImGui::GetDrawData();
  for (int i = 0; i < frame.CmdListsCount; ++i) {
    const ImDrawList& list = *frame.CmdLists[i];
    for (const ImDrawCmd& batch : list.CmdBuffer) {
      for (const ImDrawIdx index :
           std::span(list.IdxBuffer.Data + batch.IdxOffset, batch.ElemCount)) {
        const ImDrawVert& vertex = list.VtxBuffer.Data[batch.VtxOffset + index];
        // The bands behind lines of code run under the scrollbar on purpose, so only text counts.
        if (vertex.uv.x == ImGui::GetFontTexUvWhitePixel().x) continue;
        worst = std::max({worst, batch.ClipRect.x - vertex.pos.x, vertex.pos.x - batch.ClipRect.z});
      }
    }
  }
  return worst;
}

/// Drives the viewer inside this process, where its draw lists can be read.
class Layout : public Desktop {
 protected:
  LocalWorkbench& start_workbench() {
    setenv("DISPLAY", display().c_str(), 1);
    unsetenv("WAYLAND_DISPLAY");
    setenv(workshop::workspace_variable, path("work").c_str(), 1);
    return workbench_.emplace(workshop::Installation::locate(), WorkbenchOptions{{.review = true}});
  }

  static void finish_loading(LocalWorkbench& workbench, Controller& controller) {
    while (!workbench.content().loading.empty()) {
      ASSERT_TRUE(workbench.inbox().wait_for(std::chrono::minutes(3)));
      controller.update();
    }
  }

 private:
  std::optional<LocalWorkbench> workbench_;
};

TEST_F(Layout, NoPageOfAnyCaseIsClippedFrom720pTo4K) {
  LocalWorkbench& workbench = start_workbench();
  const auto catalogue = workshop::Catalogue::read(workshop::Installation::locate().cases);
  for (const auto& [size, presenting] :
       {std::pair{Size{1280, 720}, false}, {Size{3840, 2160}, true}}) {
    Controller controller(workbench, {.presenting = presenting}, Page::guide);
    View view(controller, size, Window::Visibility::hidden);
    for (const workshop::Case& exercise : catalogue.cases) {
      workbench.open(exercise.name);
      finish_loading(workbench, controller);
      ASSERT_EQ(workbench.content().load_error, "");
      for (const char* key : {"1", "2", "3", "4", "5"}) {
        view.handle({.keys = {key}});
        view.lay_out();
        EXPECT_LE(sideways_overflow(), 1)
            << exercise.name << ", page " << key << ", " << size.width;
      }
    }
  }
}

TEST_F(Layout, ADroppedLogOpensOnItsFirstErrorAndAnotherFileIsRefused) {
  LocalWorkbench& workbench = start_workbench();
  Controller controller(workbench, {}, Page::guide);
  View view(controller, Size{1280, 720}, Window::Visibility::hidden);
  workbench.open("");
  finish_loading(workbench, controller);

  write_file(path("dropped.log"), sample_log(std::string(100000, 'x'), 2));
  view.handle({.dropped = path("dropped.log")});
  finish_loading(workbench, controller);
  EXPECT_TRUE(contains(controller.window_title(), "dropped"));
  EXPECT_EQ(controller.navigation().page, Page::first_error);
  view.lay_out();
  EXPECT_LE(sideways_overflow(), 1);

  write_file(path("photo.jpg"), "\xff\xd8\xff");
  view.handle({.dropped = path("photo.jpg")});
  finish_loading(workbench, controller);
  EXPECT_TRUE(contains(workbench.content().load_error, "photo.jpg"));
  EXPECT_TRUE(contains(controller.window_title(), "dropped"));
}

}  // namespace
}  // namespace casebook::viewer
