#include <filesystem>

#include "tests/viewer/window/at_the_window.hpp"
#include "workshop/class/membership.hpp"
#include "workshop/class/room_reader.hpp"
#include "workshop/shipped_cases.hpp"

namespace casebook::viewer {
namespace {

using ClassWindow = AtTheWindow;

TEST_F(ClassWindow, ItFollowsTheRoomAndKeepsNamesOffTheProjector) {
  const workshop::Catalogue& catalogue = workshop::shipped_cases();
  const workshop::Case& exercise = catalogue.find("7");
  std::filesystem::create_directory(path("room"));
  open({"--class", "room"});
  EXPECT_TRUE(shows("Nobody has joined yet"));

  const workshop::Workspace workspace(path("theirs"));
  workspace.start(exercise);
  workspace.record_claim(exercise, {21});
  for (int hint = 0; hint < 3; ++hint) workspace.take_hint(exercise, 4);
  join_class(workspace, catalogue, path("room"), "Ada %s##");
  EXPECT_TRUE(shows("1 learner: 1 stuck"));
  EXPECT_TRUE(shows("Ada %s##"));

  click("case07");
  EXPECT_TRUE(shows("Line 21", "page"));
  EXPECT_TRUE(hides("where the failure showed"));
  press("r");
  EXPECT_TRUE(shows("where the failure showed"));
  press("Left F5");
  EXPECT_TRUE(hides("Ada"));
  EXPECT_TRUE(quit().succeeded());
}

TEST_F(ClassWindow, AHintTakenInTheViewerReachesTheClass) {
  const workshop::Catalogue& catalogue = workshop::shipped_cases();
  const workshop::Workspace workspace(path("theirs"));
  std::filesystem::create_directory(path("room"));
  workspace.start(catalogue.find("7"));
  join_class(workspace, catalogue, path("room"), "Ada");
  open({"7", "--workspace", "theirs"});
  press("h");
  workshop::RoomReader reader(path("room"), catalogue);
  EXPECT_TRUE(eventually([&] { return reader.read().learners.at(0).hints == 1; }));
}

}  // namespace
}  // namespace casebook::viewer
