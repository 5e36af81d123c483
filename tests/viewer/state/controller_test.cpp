#include "viewer/state/controller.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <stdexcept>

#include "tests/viewer/state/fake_workbench.hpp"
#include "tests/viewer/state/sample_content.hpp"
#include "viewer/state/keys.hpp"

namespace casebook::viewer {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

Exercise& exercise_in(Content& content) {
  if (!content.document || !content.document->exercise) throw std::logic_error("no case is open");
  return *content.document->exercise;
}

Content sample_log_content() {
  Content content = sample_content(true);
  if (content.document) content.document->exercise.reset();
  return content;
}

/// Begins on the First Error page of case "b", which is unsolved.
class Controlling : public ::testing::Test {
 protected:
  Controlling() { opened(sample_content(false)); }

  void press(std::initializer_list<std::string_view> keys) {
    for (const std::string_view key : keys) {
      const auto request = request_for_key(key);
      EXPECT_TRUE(request) << key;
      if (request) controller.handle(*request);
    }
  }
  void opened(Content content) {
    workbench.finish_opening(std::move(content));
    controller.update();
  }
  void finished(FakeWorkbench::Change change) {
    workbench.finish(std::move(change));
    controller.update();
  }
  Navigation& place() { return controller.navigation(); }

  FakeWorkbench workbench;
  Controller::Time now;
  Controller controller{workbench, {}, Page::first_error, [this] { return now; }};
};

TEST_F(Controlling, TheFirstTargetOpensOnThePageThatWasAskedFor) {
  EXPECT_EQ(place().page, Page::first_error);
  EXPECT_THAT(controller.window_title(), HasSubstr(" - First Error - Casebook"));
}

TEST_F(Controlling, ALaterCaseBeginsWithItsBriefAndALogWithItsFirstError) {
  press({"Down", "3", "]"});
  controller.update();
  EXPECT_EQ(place().page, Page::context) << "the old case stays until the new one is read";

  opened(sample_content(false));
  EXPECT_EQ(place().page, Page::guide);
  EXPECT_EQ(place().error, 0U);
  opened(sample_log_content());
  EXPECT_EQ(place().page, Page::first_error);
}

TEST_F(Controlling, ReadingTheSameTargetAgainKeepsThePlace) {
  press({"Down", "3"});
  finished([](Content& content) { content = sample_content(false); });
  EXPECT_EQ(place().page, Page::context);
  EXPECT_EQ(place().error, 1U);
}

TEST_F(Controlling, ThePageIsComposedAgainOnlyAfterARequestOrAResult) {
  EXPECT_EQ(controller.page().item.index, 0U);
  place().error = 1;  // Only a page that is composed anew would notice this.
  controller.update();
  EXPECT_EQ(controller.page().item.index, 0U);
  finished([](Content&) {});
  EXPECT_EQ(controller.page().item.index, 1U);
  press({"3"});
  EXPECT_EQ(controller.page().page, Page::context);
}

TEST_F(Controlling, LookingAroundAsksNothingOfTheWorkbench) {
  press({"1", "2", "3", "4", "5", "PgDn", "o", "f", "n", "t", "+", "l", "Down", "Esc", "?", "Esc"});
  EXPECT_THAT(workbench.take_calls(), IsEmpty());
}

TEST_F(Controlling, SteppingThroughTheCasesGoesRoundAndFromALogToTheFirst) {
  press({"[", "]"});
  EXPECT_THAT(workbench.take_calls(), ElementsAre("open a", "open c"));
  finished([](Content& content) { exercise_in(content).entry.name = "c"; });
  press({"]"});
  finished([](Content& content) { exercise_in(content).entry.name = "a"; });
  press({"["});
  EXPECT_THAT(workbench.take_calls(), ElementsAre("open a", "open c"));

  opened(sample_log_content());
  press({"["});
  EXPECT_THAT(workbench.take_calls(), ElementsAre("open a"));
  opened({});
  press({"]"});
  EXPECT_THAT(workbench.take_calls(), IsEmpty()) << "there are no cases";
}

TEST_F(Controlling, CheckStartsTheCaseAndShowsTheAttempt) {
  press({"c"});
  EXPECT_THAT(workbench.take_calls(), ElementsAre("start", "check"));
  EXPECT_EQ(place().page, Page::attempt);
}

TEST_F(Controlling, ALogHasNothingToStartAndNoHints) {
  opened(sample_log_content());
  press({"s", "h"});
  EXPECT_THAT(workbench.take_calls(), IsEmpty());
  EXPECT_EQ(place().page, Page::first_error);
  EXPECT_FALSE(place().hints_open);
}

TEST_F(Controlling, AVerdictSelectsItsFirstErrorButTurnsNoPage) {
  press({"c", "3"});
  place().attempt_error = 2;
  controller.update();
  EXPECT_EQ(place().attempt_error, 2U) << "the check is still running";
  finished([](Content& content) {
    content.checking.clear();
    content.attempt = Attempt{evidence::Verdict::fail};
  });
  EXPECT_EQ(place().attempt_error, 0U);
  EXPECT_EQ(place().page, Page::context);
}

TEST_F(Controlling, EditGoesToTheShownLineOnlyInTheLearnersFile) {
  press({"e", "Down", "e"});
  controller.handle({.action = Action::show_place, .place = place_at(300, 1)});
  press({"e"});
  EXPECT_THAT(workbench.take_calls(), ElementsAre("edit 20", "edit 30", "edit 1"));
}

TEST_F(Controlling, LookingAtTheHintsAgainCostsNone) {
  press({"h"});
  EXPECT_THAT(workbench.take_calls(), ElementsAre("take_hint"));
  place().hint_scroll = {};
  finished([](Content& content) { exercise_in(content).hints = {"Look at the stride."}; });
  EXPECT_TRUE(place().hint_scroll.to_selection) << "the new hint is brought into view";

  press({"Esc", "h"});
  EXPECT_TRUE(place().hints_open);
  EXPECT_THAT(workbench.take_calls(), IsEmpty());
  press({"h"});
  EXPECT_THAT(workbench.take_calls(), ElementsAre("take_hint"));
}

TEST_F(Controlling, ALearnersRevealIsStoredAndATrainersIsNot) {
  press({"4", "r", "F5", "r"});
  EXPECT_THAT(workbench.take_calls(), ElementsAre("reveal for_good", "reveal for_now"));
}

TEST_F(Controlling, APageThatUnlocksBeginsAtItsTop) {
  press({"4"});
  place().page_scroll = {};
  finished([](Content& content) { content = sample_content(true); });
  EXPECT_EQ(place().page, Page::root_cause);
  EXPECT_TRUE(place().page_scroll.to_top);
}

TEST_F(Controlling, ARefusalIsToldAsPrintableTextAndNothingGoesOn) {
  workbench.refuse("cannot write \x1b[2Jwork");
  press({"c"});
  EXPECT_EQ(controller.toast(), "cannot write \\x1b[2Jwork");
  EXPECT_THAT(workbench.take_calls(), IsEmpty());
  EXPECT_EQ(place().page, Page::first_error);
}

TEST_F(Controlling, AToastStaysUntilTheTimeThatItAsksToBeWokenAt) {
  EXPECT_FALSE(controller.seconds_until_toast_expires()) << "so an idle window sleeps";
  controller.handle({Action::copy, 0, "(3,0,0)"});
  const std::chrono::milliseconds life(
      std::lround(1000 * controller.seconds_until_toast_expires().value_or(0)));
  now += life - std::chrono::milliseconds(1);
  controller.update();
  EXPECT_EQ(controller.toast(), "Copied (3,0,0)");
  now += std::chrono::milliseconds(1);
  controller.update();
  EXPECT_EQ(controller.toast(), "");
  EXPECT_FALSE(controller.seconds_until_toast_expires());
}

TEST_F(Controlling, CopiedTextIsHandedOverOnceAndAGateHasNone) {
  press({"Ctrl+C"});
  EXPECT_THAT(controller.take_copied_text().value_or(""), HasSubstr("Invalid write"));
  EXPECT_FALSE(controller.take_copied_text());
  press({"4", "Ctrl+C"});
  EXPECT_FALSE(controller.take_copied_text());
}

TEST_F(Controlling, TheKeyThatEndsABlankDoesNothingElse) {
  press({"F5", "b"});
  ASSERT_TRUE(controller.appearance().blank);
  press({"Ctrl+Q"});
  EXPECT_FALSE(controller.appearance().blank);
  EXPECT_FALSE(controller.quit_requested());
  press({"Ctrl+Q"});
  EXPECT_TRUE(controller.quit_requested());
}

TEST_F(Controlling, EscapeEndsPresentingAndClearsALoadError) {
  press({"F5"});
  finished([](Content& content) { content.load_error = "photo.jpg is no log"; });
  press({"Esc"});
  EXPECT_FALSE(controller.appearance().presenting);
  EXPECT_EQ(controller.content().load_error, "");
}

}  // namespace
}  // namespace casebook::viewer
