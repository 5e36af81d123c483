#include <fmt/format.h>

#include <cstdlib>

#include "support/text.hpp"
#include "tests/viewer/window/desktop.hpp"
#include "tests/viewer/window/look_up.hpp"
#include "viewer/app/local_workbench.hpp"
#include "viewer/screen/view.hpp"

namespace casebook::viewer {
namespace {

/// None of the frame's text runs out of its pane or the window.
::testing::AssertionResult is_uncut(const Transcript& frame) {
  for (const Transcript::Text& piece : frame.texts) {
    if (piece.cut > 1) {
      return ::testing::AssertionFailure()
             << '"' << piece.text << "\" loses " << piece.cut << " pixels";
    }
  }
  return ::testing::AssertionSuccess();
}

::testing::AssertionResult page_shows(const Transcript& frame, std::string_view phrase) {
  if (!find_phrase(frame, phrase, "page").empty()) return is_uncut(frame);
  return ::testing::AssertionFailure() << "the page lacks \"" << phrase << "\"." << describe(frame);
}

/// Drives the viewer inside this process, for what xdotool cannot do: drop a file, and lay out a
/// hundred pages at 4K without the cost of painting them.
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
    view.transcribe();
    for (const workshop::Case& exercise : catalogue.cases) {
      workbench.open(exercise.name);
      finish_loading(workbench, controller);
      ASSERT_EQ(workbench.content().load_error, "");
      for (const Page page :
           {Page::guide, Page::first_error, Page::context, Page::root_cause, Page::fix}) {
        SCOPED_TRACE(fmt::format("{}, {}, {}", exercise.name, title_of(page), size.width));
        const auto after = [&](const std::string& key) {
          view.handle({.keys = {key}});
          view.lay_out();
          return view.transcript();
        };
        EXPECT_TRUE(is_uncut(after(std::to_string(static_cast<int>(page) + 1))));
        EXPECT_TRUE(is_uncut(after("End")));
        EXPECT_TRUE(page_shows(after("Home"), page == Page::fix ? "fixed" : title_of(page)));
      }
    }
  }
}

TEST_F(Layout, ADroppedLogOpensOnItsFirstErrorAndAnotherFileIsRefused) {
  LocalWorkbench& workbench = start_workbench();
  Controller controller(workbench, {}, Page::guide);
  View view(controller, Size{1280, 720}, Window::Visibility::hidden);
  view.transcribe();
  workbench.open("");
  finish_loading(workbench, controller);

  write_file(path("dropped.log"), sample_log(std::string(100000, 'x'), 2));
  view.handle({.dropped = path("dropped.log")});
  finish_loading(workbench, controller);
  EXPECT_TRUE(contains(controller.window_title(), "dropped"));
  view.lay_out();
  EXPECT_TRUE(page_shows(view.transcript(), "First Error"));

  write_file(path("photo.jpg"), "\xff\xd8\xff");
  view.handle({.dropped = path("photo.jpg")});
  finish_loading(workbench, controller);
  view.lay_out();
  EXPECT_TRUE(page_shows(view.transcript(), "photo.jpg"));
  EXPECT_TRUE(page_shows(view.transcript(), "First Error"));
  EXPECT_TRUE(contains(controller.window_title(), "dropped"));
}

}  // namespace
}  // namespace casebook::viewer
