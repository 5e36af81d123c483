#include <gmock/gmock.h>

#include "tests/viewer/state/fake_workbench.hpp"
#include "tests/viewer/state/sample_content.hpp"
#include "viewer/state/controller.hpp"

namespace casebook::viewer {
namespace {

class Lessons : public ::testing::Test {
 protected:
  /// The case is the second of the path, and its module's lesson is due.
  void open(Status first_case) {
    Content content = sample_content(false);
    content.course.modules[0].cases[0].status = first_case;
    content.course.lessons = {{"one", "One"}, {"cheat-sheet", "Cheat sheet"}};
    Document document = content.document.value_or(Document{});
    document.exercise = Exercise{.entry = {"b"}, .module = "one", .is_lesson_due = true};
    content.document = document;
    workbench.finish_opening(content);
    controller.update();
  }

  std::string shown() {
    const Navigation& navigation = controller.navigation();
    return navigation.overlay == Overlay::lesson ? navigation.lesson : "";
  }

  FakeWorkbench workbench;
  Controller controller{workbench, {}, Page::guide};
};

TEST_F(Lessons, ComeOnceBeforeTheCaseAndCanBeReopened) {
  open(Status::solved);
  EXPECT_EQ(shown(), "one");
  controller.handle({Action::forward});
  EXPECT_THAT(workbench.take_calls(), ::testing::IsEmpty());
  controller.handle({Action::dismiss});
  EXPECT_THAT(workbench.take_calls(), ::testing::ElementsAre("mark_lesson_read one"));
  controller.handle({Action::start});
  EXPECT_EQ(shown(), "");
  controller.handle({Action::show_lesson});
  EXPECT_EQ(shown(), "one");
  controller.handle({Action::next_page});
  EXPECT_EQ(shown(), "cheat-sheet");
}

TEST_F(Lessons, WaitForStartWhileANewcomerLooksAround) {
  open(Status::untouched);
  EXPECT_EQ(shown(), "");
  controller.handle({Action::start});
  EXPECT_EQ(shown(), "one");
}

TEST_F(Lessons, DoNotInterruptAPresenter) {
  controller.handle({Action::toggle_presenting});
  open(Status::solved);
  EXPECT_EQ(shown(), "");
}

TEST(Presenting, JumpsToTheFirstStepAndNotToTheOrigin) {
  FakeWorkbench workbench;
  Controller controller(workbench, {.presenting = true}, Page::root_cause);
  workbench.finish_opening(sample_content(true));
  controller.update();
  EXPECT_EQ(controller.page().item.index, 0U);
}

}  // namespace
}  // namespace casebook::viewer
