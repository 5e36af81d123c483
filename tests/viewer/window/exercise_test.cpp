#include <gmock/gmock.h>

#include "support/text.hpp"
#include "testing/paths.hpp"
#include "tests/viewer/window/at_the_window.hpp"
#include "workshop/course/hints.hpp"
#include "workshop/learner/workspace.hpp"

namespace casebook::viewer {
namespace {

using ::testing::HasSubstr;

constexpr std::string_view gate = "This Page Gives the Answer Away";

class Exercising : public AtTheWindow {
 protected:
  workshop::CaseProgress progress() const { return workspace.progress().of(first.name); }

  void expect_the_fix() {
    EXPECT_TRUE(shows("fixed.cu", "page"));
    EXPECT_TRUE(hides(gate));
    EXPECT_THAT(copy_page(), HasSubstr(read_file(first.fixed_file())));
  }

  const workshop::Catalogue catalogue = workshop::Catalogue::read(testing::source_dir() / "cases");
  const workshop::Case& first = catalogue.cases.front();
  const workshop::Workspace workspace{path("work")};
};

TEST_F(Exercising, ANewcomerSeesTheShowcaseAndPicksACaseFromTheList) {
  open({});
  const auto is_open = [&](const workshop::Case& exercise) {
    const Answer titled = title_shows(exercise.title + " - Reading Guide");
    return titled ? shows(exercise.title + exercise.short_name()) : titled;
  };
  EXPECT_TRUE(is_open(catalogue.find(catalogue.showcase)));
  press("l Home");
  EXPECT_TRUE(shows(first.title, "sheet"));
  press("Return");
  EXPECT_TRUE(is_open(first));
  press("bracketright");
  EXPECT_TRUE(is_open(catalogue.cases.at(1)));
  click("Cases");
  click(catalogue.cases.at(2).title);
  EXPECT_TRUE(is_open(catalogue.cases.at(2)));
  EXPECT_FALSE(std::filesystem::exists(workspace.folder())) << "looking stores nothing";
}

TEST_F(Exercising, AModulesLessonComesOnceAndCanBeReopened) {
  const std::string module = catalogue.modules.front().name;
  write_file(path("cases/lessons/" + module + ".md"),
             "# A method\n\n---\n\n| Tool | Sees |\n|---|---|\n| memcheck | **bad** addresses |\n");
  open({first.name});
  EXPECT_TRUE(shows("bad addresses", "sheet"));
  EXPECT_TRUE(hides("---"));
  click("On to the case");
  EXPECT_TRUE(hides("A method"));
  EXPECT_TRUE(workspace.progress().lessons_read.contains(module));
  quit();
  open({first.name});
  EXPECT_TRUE(hides("A method"));
  press("u");
  EXPECT_TRUE(shows("A method", "sheet"));
}

TEST_F(Exercising, StartHintAndEditReachTheWorkspace) {
  write_file(path("editor"), "#!/bin/sh\necho \"$@\" > \"$0.arguments\"\n");
  std::filesystem::permissions(path("editor"), std::filesystem::perms::owner_all);
  write_file(path("editor.arguments"), "");
  open({first.name});

  click("Start");
  ASSERT_TRUE(shows(workspace.file_of(first).string(), "page"));
  EXPECT_TRUE(title_shows("Your Attempt"));
  EXPECT_TRUE(shows("your copy"));
  EXPECT_EQ(read_file(workspace.file_of(first)), read_file(first.broken_file()));

  press("h h");
  EXPECT_TRUE(shows("Hint 2 of " + std::to_string(workshop::hints_of(first).size())));
  EXPECT_EQ(progress().hints_taken, 2);

  click("Edit");
  EXPECT_TRUE(eventually([&] {
    return contains(read_file(path("editor.arguments")), workspace.file_of(first).string());
  }));
}

TEST_F(Exercising, EditSaysSoWhenTheEditorFailsAtOnce) {
  write_file(path("editor"), "#!/bin/sh\necho 'cannot open display' >&2; exit 1\n");
  std::filesystem::permissions(path("editor"), std::filesystem::perms::owner_all);
  open({first.name});
  press("e");
  EXPECT_TRUE(shows("cannot open display"));
}

TEST_F(Exercising, TheCauseIsNamedByClickOrKeysAndShownBesideTheExplanation) {
  open({"kv_cache", "--page", "2"});
  click("Point at 21.");
  click("Ask");
  EXPECT_TRUE(shows("Line 21 is only where the failure showed."));

  press("Escape d Up Up h numbersign numbersign percent s x BackSpace");
  EXPECT_TRUE(shows("Is line 18 the cause?"));
  press("Return");
  EXPECT_TRUE(shows("Line 18 is the cause."));
  const workshop::CaseProgress stored = workspace.progress().of(catalogue.find("kv_cache").name);
  EXPECT_EQ(stored.claims.size(), 2U);
  EXPECT_EQ(stored.hints_taken, 0) << "a typed letter is no command";

  press("r r");
  ASSERT_TRUE(hides(gate));
  EXPECT_THAT(copy_page(), HasSubstr("Your diagnosis\nLine 18 is the cause.\n\nh##%s\n"));
}

TEST_F(Exercising, EachSourceIsATabAndTheGuideHasTheStory) {
  open({"attention_merge"});
  EXPECT_TRUE(shows("Racecheck once complained", "page"));
  tab_to("kernel.hpp");
  press("Return");
  EXPECT_TRUE(shows("#pragma once", "source"));
  click("broken.cu");
  EXPECT_TRUE(shows("void attention(", "source"));
}

TEST_F(Exercising, TheAnswerIsBehindAGateUntilRevealed) {
  open({first.name, "--page", "2"});
  const std::string first_error = copy_page();
  ASSERT_THAT(first_error, HasSubstr("by thread"));
  for (const char* page : {"Fix", "Root Cause"}) {
    click(page);
    EXPECT_TRUE(shows(page, "page"));
    EXPECT_TRUE(shows(gate, "page"));
    EXPECT_EQ(copy_page(), first_error) << "a gated page has nothing to copy";
  }

  press("3 r");
  EXPECT_TRUE(shows(gate, "page")) << "the first press only leads to the gate";
  EXPECT_FALSE(progress().revealed);
  press("r 5");
  expect_the_fix();
  EXPECT_TRUE(progress().revealed);
}

TEST_F(Exercising, AClickerPresentsACaseToItsFixAndStoresNothing) {
  open({first.name, "--present"});
  const auto click_on_to = [&](const std::string& page) {
    return eventually([&] {
      press("Next");
      return HasFailure() || contains(title(), " - " + page + " - ");
    });
  };
  ASSERT_TRUE(click_on_to("Root Cause"));
  EXPECT_TRUE(shows("Press forward twice", "page"));
  ASSERT_TRUE(click_on_to("Fix"));
  EXPECT_TRUE(shows("fixed.cu", "page"));
  EXPECT_FALSE(progress().revealed);

  press("b");
  EXPECT_TRUE(frame().texts.empty());
  EXPECT_TRUE(is_coloured(whole_screen, 0));
  press("Prior");
  EXPECT_TRUE(shows("fixed.cu", "page")) << "the key that ends the blank does nothing else";
  EXPECT_TRUE(title_shows(" - Fix - "));
}

TEST_F(Exercising, EachSaveIsCheckedAndAPassOpensTheAnswer) {
  if (!std::filesystem::exists(testing::binary_dir() / "lib/casebook/simulator")) {
    GTEST_SKIP() << "checking needs nvcc, and this build found none";
  }
  open({first.name, "--on", "cpu"});
  press("c");
  ASSERT_TRUE(shows("Not Fixed Yet", "page"));
  EXPECT_TRUE(shows("Inspect this run", "page"));
  EXPECT_THAT(copy_page(), ::testing::ContainsRegex("The failing input.*by thread"));
  ASSERT_TRUE(shows("Edit")) << "the copy is watched once the case counts as started";

  write_file(workspace.file_of(first), "int broken = no_such_name;\n");
  ASSERT_TRUE(shows("\"no_such_name\" is undefined", "page"));
  EXPECT_TRUE(shows("int broken = no_such_name;", "source"));
  EXPECT_THAT(copy_page(), HasSubstr("broken.cu:1\n"));
  EXPECT_FALSE(progress().solved);

  write_file(workspace.file_of(first), read_file(first.fixed_file()));
  ASSERT_TRUE(shows("Passed", "page"));
  EXPECT_TRUE(shows(first.short_name() + " solved"));
  EXPECT_TRUE(progress().solved);
  press("5");
  expect_the_fix();
}

}  // namespace
}  // namespace casebook::viewer
