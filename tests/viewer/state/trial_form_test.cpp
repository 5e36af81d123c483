#include "viewer/state/trial_form.hpp"

#include <gmock/gmock.h>

#include "tests/viewer/state/fake_workbench.hpp"
#include "tests/viewer/state/sample_content.hpp"
#include "viewer/state/controller.hpp"

namespace casebook::viewer {
namespace {

using ::testing::ElementsAre;

class FillingIn : public ::testing::Test {
 protected:
  FillingIn() {
    Content content = sample_content(false);
    if (content.document) {
      content.document->exercise =
          Exercise{.parameters = {{"rows", "2", "32"}, {"width", "8", "8"}}};
      content.document->walkthrough.choices.runs = {{4, "no tool"}, {0, "memcheck", true}};
    }
    workbench.finish_opening(std::move(content));
    controller.update();
  }

  void ask(std::initializer_list<Request> requests) {
    for (const Request& request : requests) controller.handle(request);
  }
  std::vector<std::string> arguments() {
    return edited_arguments(controller.navigation(), controller.content());
  }

  FakeWorkbench workbench;
  Controller controller{workbench, {}, Page::context};
};

TEST_F(FillingIn, WhatIsTypedCountsOnceTheFieldIsLeftButNotAfterEscape) {
  using enum Action;
  ask({{edit_parameter, 0}, {leave_parameter}, {edit_parameter, 1}, {type_key, 0, "9"}, {dismiss}});
  EXPECT_THAT(arguments(), ElementsAre());
  ask({{edit_parameter, 0}, {type_key, 0, "7"}, {pick_tool, int(evidence::Tool::racecheck)}});
  EXPECT_THAT(arguments(), ElementsAre("rows=7", "width=8"));
  ask({{toggle_debug}, {edit_parameter, 1}, {paste, 0, " 64 "}, {activate}});
  EXPECT_THAT(workbench.take_calls(), ElementsAre("run_trial racecheck -G rows=7 width=64"));
}

TEST_F(FillingIn, AResultTakesThePageUntilItIsReset) {
  const auto headline = [&] { return controller.page().find<evidence::block::Title>()->headline; };
  ask({{Action::show_page, 0}, {Action::toggle_debug}, {Action::run_trial}});
  EXPECT_EQ(controller.page().find<evidence::block::Form>()->status, "Starting...");
  workbench.finish([](Content& content) { content.trial = {.commands = {"./repro"}}; });
  controller.update();
  EXPECT_EQ(headline(), "Your Run");
  ask({{Action::forget_trial}});
  EXPECT_EQ(headline(), "What the Program Was Doing");
  EXPECT_FALSE(controller.navigation().form.debug);
}

TEST_F(FillingIn, TheNextRunWrapsRoundAndKeepsTheRawLogOpen) {
  ask({{Action::toggle_raw_log}, {Action::next_run}});
  EXPECT_THAT(workbench.take_calls(), ElementsAre("show_run 4"));
  EXPECT_TRUE(controller.navigation().raw_log);
}

}  // namespace
}  // namespace casebook::viewer
