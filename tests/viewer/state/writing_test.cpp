#include <gmock/gmock.h>

#include "tests/viewer/state/fake_workbench.hpp"
#include "tests/viewer/state/sample_content.hpp"
#include "viewer/state/controller.hpp"

namespace casebook::viewer {
namespace {

using Written = evidence::NotesEdit::Kind;

/// A pack with steps on lines 5, 8 and 20, open at the second.
class Writing : public ::testing::Test {
 protected:
  Writing() {
    Content content = sample_content(true);
    Document document = content.document.value_or(Document{});
    document.exercise.reset();
    document.walkthrough.sources[0].file = "src/kernel.cu";
    document.walkthrough.sources[0].lines.resize(30);
    document.manuscript = evidence::Manuscript{
        .traced = {{"kernel.cu", 5, "", 1}, {"kernel.cu", 8, "", 1}, {"kernel.cu", 20, "", 1}}};
    content.document = document;
    workbench.finish_opening(content);
    controller.update();
  }

  std::vector<int> saved_lines() const {
    std::vector<int> lines;
    for (const auto& step : evidence::parse_notes(workbench.notes_text, "").steps) {
      lines.emplace_back(step.line);
    }
    return lines;
  }
  Draft draft() { return controller.navigation().draft.value_or(Draft{}); }

  FakeWorkbench workbench;
  Controller controller{workbench, {}, Page::root_cause};
};

TEST_F(Writing, AStepFollowsTheCurrentOneAndCanBeMovedBeforeThePageIsReadAgain) {
  controller.handle({Action::point_at_cause, 11});
  controller.handle({Action::next_item});
  controller.handle(write_request(Written::add_step));
  controller.handle({Action::paste, 0, "mine"});
  controller.handle({Action::save_draft});
  EXPECT_THAT(saved_lines(), ::testing::ElementsAre(5, 8, 12, 20));
  controller.handle(write_request(Written::move_earlier));
  controller.handle(write_request(Written::move_earlier));
  EXPECT_THAT(saved_lines(), ::testing::ElementsAre(12, 5, 8, 20));
}

TEST_F(Writing, ADraftIsLostOnlyOnPurpose) {
  controller.handle(write_request(Written::explanation));
  controller.handle({Action::paste, 0, "two\r\nlines"});
  workbench.notes_text = "explanation = 'theirs'";
  for (const Request& request :
       {Request{Action::save_draft}, Request{Action::next_page}, Request{Action::quit},
        Request{Action::step_case, 1}, write_request(Written::title), Request{Action::dismiss}}) {
    controller.handle(request);
    EXPECT_EQ(draft().edit.text, "two\nlines");
  }
  EXPECT_FALSE(controller.quit_requested());
  EXPECT_THAT(draft().problem, ::testing::HasSubstr("nothing was saved"));
  EXPECT_EQ(workbench.notes_text, "explanation = 'theirs'");
  controller.handle({Action::dismiss});
  EXPECT_FALSE(controller.navigation().draft);
}

TEST(Drafts, TheCursorMovesByTheRowsOfTheScreen) {
  EXPECT_THAT(
      text_rows("ab cd éfghij\n", 5),
      ::testing::ElementsAre(TextRow{0, 6}, TextRow{6, 12}, TextRow{12, 13}, TextRow{14, 14}));
  Draft draft{.edit = {Written::explanation}, .columns = 5};
  draft.insert("ab cd éfg\nh");
  for (const char* key : {"Up", "1", "Up", "End", "2", "Home", "Enter", "Backspace", "Delete"}) {
    ASSERT_TRUE(is_draft_key(key) && draft.press(key)) << key;
  }
  EXPECT_EQ(draft.edit.text, "ab d2 é1fg\nh");
  EXPECT_FALSE(draft.insert(std::string(Draft::most_bytes, 'x')));
}

}  // namespace
}  // namespace casebook::viewer
