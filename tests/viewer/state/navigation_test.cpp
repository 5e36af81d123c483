#include "viewer/state/navigation.hpp"

#include <gtest/gtest.h>

#include <random>

#include "tests/viewer/state/sample_content.hpp"
#include "viewer/state/keys.hpp"
#include "viewer/state/selection.hpp"

namespace casebook::viewer {
namespace {

class Navigating : public ::testing::Test {
 protected:
  /// Presses keys in turn. Returns what the last one left for others to do.
  Request press(std::initializer_list<std::string_view> keys) {
    std::optional<Request> rest;
    for (const std::string_view key : keys) {
      const auto request = request_for_key(key);
      EXPECT_TRUE(request) << key;
      if (request) rest = navigate(navigation, content, *request, presenting);
    }
    return rest.value_or(Request{nothing});
  }
  std::size_t item() const { return selected_item(navigation, content).index; }
  SourceSelection source() const { return selected_source(navigation, content); }

  /// No test here leaves this action over, so it can stand for none.
  static constexpr Action nothing = Action::toggle_version;
  Content content = sample_content(true);
  Navigation navigation;
  bool presenting = false;
};

TEST_F(Navigating, ArrowsStopAtTheFirstAndLastPage) {
  press({"Left"});
  EXPECT_EQ(navigation.page, Page::guide);
  press({"5", "Right"});
  EXPECT_EQ(navigation.page, Page::fix);
}

TEST_F(Navigating, TheAttemptPageExistsOnceTheCaseIsStarted) {
  press({"a"});
  EXPECT_EQ(navigation.page, Page::guide);
  content.document = Document{{}, Exercise{.file = "work/b/broken.cu"}};
  press({"a"});
  EXPECT_EQ(navigation.page, Page::attempt);
}

TEST_F(Navigating, AFaultInsideALibraryLeadsToTheCallersLine) {
  press({"2"});
  EXPECT_EQ(source().file, 0U);
  EXPECT_EQ(source().line, 20);
  press({"n"});
  EXPECT_EQ(source().file, 1U);
  EXPECT_EQ(source().line, 300);
}

TEST_F(Navigating, SelectingAnErrorOrAFrameMovesTheSource) {
  press({"2", "Down"});
  EXPECT_EQ(source().line, 30);
  navigate(navigation, content, {.action = Action::show_place, .place = place_at(7, 1)}, false);
  EXPECT_EQ(source().file, 1U);
  EXPECT_EQ(source().line, 7);
  EXPECT_EQ(source().marked.marks.size(), 1U);
  press({"Up"});
  EXPECT_EQ(source().line, 20);
}

TEST_F(Navigating, RootCauseOpensOnTheOriginAndStepsBothWays) {
  press({"4"});
  EXPECT_EQ(source().line, 8);
  press({"Down", "Down"});
  EXPECT_EQ(source().line, 20);
  press({"Up", "Up", "Up"});
  EXPECT_EQ(source().line, 5);
}

TEST_F(Navigating, AClickerVisitsEveryStepInBothDirections) {
  press({"3", "PgDn"});
  for (const std::size_t step : {0U, 1U, 2U}) {
    EXPECT_EQ(std::pair(navigation.page, item()), std::pair(Page::root_cause, step));
    press({"PgDn"});
  }
  EXPECT_EQ(navigation.page, Page::fix);
  press({"PgUp"});
  EXPECT_EQ(std::pair(navigation.page, item()), std::pair(Page::root_cause, std::size_t{2}));
}

TEST_F(Navigating, AClickerShowsTheRestOfAPageBeforeTurningIt) {
  navigation.page_scroll.more_below = true;
  press({"PgDn"});
  EXPECT_EQ(navigation.page, Page::guide);
  EXPECT_EQ(navigation.page_scroll.screens, 1);
}

TEST_F(Navigating, OnePressNeverRevealsAnUnsolvedCase) {
  content = sample_content(false);
  EXPECT_EQ(press({"r"}).action, nothing);
  EXPECT_TRUE(is_locked(navigation.page, content));
  EXPECT_EQ(press({"PgDn", "PgDn", "PgDn"}).action, nothing);
  EXPECT_EQ(press({"r"}).action, Action::reveal);
}

TEST_F(Navigating, APresenterRevealsWithTwoPressesAtTheGate) {
  content = sample_content(false);
  presenting = true;
  EXPECT_EQ(press({"3", "PgDn", "PgDn"}).action, nothing);
  EXPECT_EQ(press({"PgUp", "PgDn", "PgDn"}).action, nothing) << "leaving the gate disarms it";
  EXPECT_EQ(press({"PgDn"}).action, Action::reveal);
}

TEST_F(Navigating, TheCaseListStartsAtTheOpenCaseAndCrossesModules) {
  const Request opened = press({"l", "Down", "Down", "Enter"});
  EXPECT_EQ(opened.action, Action::open_target);
  EXPECT_EQ(opened.text, "c");
  EXPECT_EQ(navigation.overlay, Overlay::none);
  EXPECT_EQ(navigation.page, Page::guide);
}

TEST_F(Navigating, EscapeClosesOneThingAtATime) {
  press({"o", "?", "Esc"});
  EXPECT_EQ(navigation.overlay, Overlay::none);
  EXPECT_TRUE(navigation.raw_log);
  EXPECT_EQ(press({"Esc"}).action, nothing);
  EXPECT_FALSE(navigation.raw_log);
  EXPECT_EQ(press({"Esc"}).action, Action::dismiss);
}

TEST_F(Navigating, ArrowsScrollTheRawLog) {
  press({"o", "Down"});
  EXPECT_EQ(item(), 0U);
  EXPECT_GT(navigation.page_scroll.rows, 0);
}

TEST_F(Navigating, CopyTakesTheSelectedError) {
  press({"2", "Down"});
  const std::string text = page_text(navigation, content, presenting);
  EXPECT_TRUE(text.starts_with("Invalid read\nERROR SUMMARY: 2 errors\n")) << text;
  EXPECT_EQ(text.find("Invalid write"), std::string::npos);
}

TEST_F(Navigating, AnyKeysLeaveASelectionInRangeWhileTheContentChanges) {
  std::vector<std::string_view> keys;
  for (const KeyGroup& group : key_table()) {
    for (const KeyRow& row : group.rows) {
      for (const Binding& binding : row.listed) keys.push_back(binding.key);
    }
  }
  const std::array contents{sample_content(true), sample_content(false), Content{},
                            Content{.document = Document{}, .attempt = Attempt{}}};
  std::mt19937 random(1);
  for (int i = 0; i < 5000; ++i) {
    if (random() % 20 == 0) content = contents[random() % contents.size()];
    presenting = random() % 2 == 0;
    press({keys[random() % keys.size()]});
    ASSERT_LT(item(), std::max<std::size_t>(selected_item(navigation, content).count, 1));
    ASSERT_LT(source().file, std::max<std::size_t>(source().files.size(), 1));
  }
}

}  // namespace
}  // namespace casebook::viewer
