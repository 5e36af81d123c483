#include "viewer/state/naming.hpp"

#include <gmock/gmock.h>

#include "tests/viewer/state/fake_workbench.hpp"
#include "tests/viewer/state/sample_content.hpp"
#include "viewer/state/controller.hpp"
#include "viewer/state/selection.hpp"

namespace casebook::viewer {
namespace {

/// Begins on the First Error page, which marks line 20. Only the even lines have code.
class Naming : public ::testing::Test {
 protected:
  Naming() {
    Content content = sample_content(false);
    Document document = content.document.value_or(Document{});
    document.exercise = Exercise{.file = "mine.cu", .kernel_sources = {0, 1}};
    for (int line = 1; line <= 30; ++line) {
      document.walkthrough.sources[0].lines.push_back(
          {.code = evidence::highlight(line % 2 == 0 ? "go();" : "// a word").front()});
    }
    document.walkthrough.sources[1].lines = document.walkthrough.sources[0].lines;
    content.document = document;
    workbench.finish_opening(content);
    controller.update();
  }

  int line() { return named_line(controller.navigation(), controller.content()); }

  FakeWorkbench workbench;
  Controller controller{workbench, {}, Page::first_error};
};

TEST_F(Naming, BeginsAtTheMarkedLineSkipsCommentsAndKeepsTheSentence) {
  controller.handle({Action::point_at_cause});
  EXPECT_EQ(line(), 20);
  controller.handle({Action::paste, 0, "it\r\nwraps"});
  controller.handle({Action::previous_item});
  EXPECT_EQ(line(), 18);
  controller.handle({Action::forward});
  EXPECT_EQ(line(), 30);
  controller.handle({Action::activate});
  EXPECT_THAT(workbench.take_calls(), ::testing::ElementsAre("name_cause kernel.cu:30 it wraps"));
  EXPECT_EQ(claim_in_progress(controller.navigation()), nullptr);
  EXPECT_EQ(line(), 30) << "the answer stays";
  controller.handle({Action::dismiss});
  EXPECT_EQ(line(), 0);
}

TEST_F(Naming, LeavesTheLearnersCopyForTheShippedFile) {
  controller.handle({Action::show_page, static_cast<int>(Page::attempt)});
  EXPECT_FALSE(can_name_cause(controller.navigation(), controller.content(), 0));
  controller.handle({Action::point_at_cause, 6});
  EXPECT_EQ(controller.navigation().page, Page::first_error);
  EXPECT_EQ(selected_source(controller.navigation(), controller.content()).named, 6);
}

TEST_F(Naming, ATabTurnsToAnotherOfTheCasesFiles) {
  controller.handle({Action::point_at_cause});
  controller.handle({Action::paste, 0, "it ties"});
  controller.handle({Action::show_source, 1});
  controller.handle({Action::point_at_cause, 6});
  controller.handle({Action::next_item});
  controller.handle({Action::activate});
  EXPECT_THAT(workbench.take_calls(), ::testing::ElementsAre("name_cause library.cuh:8 it ties"));
  EXPECT_EQ(selected_source(controller.navigation(), controller.content()).named, 8);
  controller.handle({Action::show_source, 0});
  EXPECT_EQ(selected_source(controller.navigation(), controller.content()).named, 0);
}

TEST_F(Naming, WorkThatFailsLaterIsTold) {
  workbench.finish([](Content& content) { content.troubles.emplace_back("no display"); });
  controller.update();
  EXPECT_EQ(controller.toast(), "no display");
}

TEST(TypingALine, EditsWholeCharactersAndRefusesTooMuch) {
  Typing typing = Typing::of({.text = "aé"}, 8);
  for (const char* key : {"→", "Left", "Backspace", "Space", "Home", "Delete", "Backspace", "B"}) {
    ASSERT_TRUE(is_typing_key(key) && typing.press(key)) << key;
  }
  EXPECT_EQ(typing.on_enter.text, "B →");
  EXPECT_FALSE(typing.insert("more"));
  EXPECT_EQ(typing.on_enter.text, "B →");
  EXPECT_FALSE(is_typing_key("Up"));
}

}  // namespace
}  // namespace casebook::viewer
