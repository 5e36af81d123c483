#include "viewer/state/room_board.hpp"

#include <gtest/gtest.h>

namespace casebook::viewer {
namespace {

evidence::Room room_of_two_cases() {
  return {.cases = {{.name = "first", .in_hand = 1}, {.name = "second", .in_hand = 9}}};
}

TEST(RoomBoard, PresentingGoesToTheBusiestCaseAndNeverToTheNames) {
  RoomBoard board({}, "", false);
  board.show(room_of_two_cases());
  EXPECT_TRUE(board.shows_learners());
  board.handle({Action::toggle_presenting});
  ASSERT_NE(board.tally(), nullptr);
  EXPECT_EQ(board.tally()->name, "second");
  for (const Action action : {Action::backward, Action::backward, Action::show_page}) {
    board.handle({action});
    EXPECT_FALSE(board.shows_learners());
  }
}

TEST(RoomBoard, ThePageStaysAsCasesComeAndItsAnswerStaysWithIt) {
  RoomBoard board({}, "second", true);
  board.show({.cases = {{.name = "second"}}});
  board.show(room_of_two_cases());
  ASSERT_NE(board.tally(), nullptr);
  EXPECT_EQ(board.tally()->name, "second");
  EXPECT_TRUE(board.spoilers());
  board.handle({Action::previous_page});
  EXPECT_FALSE(board.spoilers());
}

}  // namespace
}  // namespace casebook::viewer
