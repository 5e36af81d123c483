#include "support/text.hpp"
#include "testing/paths.hpp"
#include "tests/viewer/window/desktop.hpp"
#include "workshop/learner/workspace.hpp"
#include "workshop/system/environment.hpp"

namespace casebook::viewer {
namespace {

class Exercising : public Desktop {
 protected:
  workshop::CaseProgress progress() const { return workspace.progress().of(first.name); }

  const workshop::Catalogue catalogue = workshop::Catalogue::read(testing::source_dir() / "cases");
  const workshop::Case& first = catalogue.cases.front();
  const workshop::Workspace workspace{path("work")};
};

TEST_F(Exercising, ANewcomerSeesTheShowcaseAndPicksACaseFromTheList) {
  open({});
  EXPECT_TRUE(title_shows(catalogue.find(catalogue.showcase).title));
  press("l Home Return");
  EXPECT_TRUE(title_shows(first.title + " - Reading Guide"));
  press("bracketright");
  EXPECT_TRUE(title_shows(catalogue.cases.at(1).title));
  EXPECT_FALSE(std::filesystem::exists(workspace.folder())) << "looking stores nothing";
}

TEST_F(Exercising, StartHintAndEditReachTheWorkspace) {
  write_file(path("editor"), "#!/bin/sh\necho \"$@\" > \"$0.arguments\"\n");
  std::filesystem::permissions(path("editor"), std::filesystem::perms::owner_all);
  write_file(path("editor.arguments"), "");
  open({first.name});

  press("s");
  ASSERT_TRUE(title_shows("Your Attempt"));
  EXPECT_EQ(read_file(workspace.file_of(first)), read_file(first.broken_file()));
  press("h h");
  EXPECT_TRUE(eventually([&] { return progress().hints_taken == 2; }));
  press("e");
  EXPECT_TRUE(eventually([&] {
    return contains(read_file(path("editor.arguments")), workspace.file_of(first).string());
  }));
}

TEST_F(Exercising, TheAnswerIsBehindAGateUntilRevealed) {
  open({first.name, "--page", "2"});
  ASSERT_TRUE(page_has("by thread"));
  press("5 ctrl+c 4 ctrl+c 3");
  ASSERT_TRUE(title_shows("Runtime Context"));
  EXPECT_TRUE(contains(clipboard(), "by thread")) << "the gated pages have nothing to copy";

  press("r r 5");
  EXPECT_TRUE(page_has(read_file(first.fixed_file())));
  EXPECT_TRUE(progress().revealed);
}

TEST_F(Exercising, AClickerPresentsACaseToItsFixAndStoresNothing) {
  open({first.name, "--present"});
  EXPECT_TRUE(eventually([&] {
    press("Next");
    return contains(xdotool({"getwindowname", window()}), " - Fix - ");
  }));
  EXPECT_FALSE(progress().revealed);
  press("b");
  EXPECT_TRUE(eventually([&] { return pixel(2, 2) == 0; }));
  press("Prior");
  EXPECT_TRUE(eventually([&] { return pixel(2, 2) != 0; }));
  EXPECT_TRUE(title_shows(" - Fix - ")) << "the key that ends the blank does nothing else";
}

TEST_F(Exercising, EachSaveIsCheckedAndAPassOpensTheAnswer) {
  if (!std::filesystem::exists(testing::binary_dir() / "lib/casebook/simulator")) {
    GTEST_SKIP() << "checking needs nvcc, and this build found none";
  }
  open({first.name, "--on", "cpu"});
  press("c");
  ASSERT_TRUE(page_has("by thread"));

  write_file(workspace.file_of(first), "int broken = no_such_name;\n");
  ASSERT_TRUE(page_has("broken.cu:1\n"));
  EXPECT_FALSE(progress().solved);

  write_file(workspace.file_of(first), read_file(first.fixed_file()));
  ASSERT_TRUE(eventually([&] { return progress().solved; }));
  press("5");
  EXPECT_TRUE(page_has(read_file(first.fixed_file())));
}

}  // namespace
}  // namespace casebook::viewer
