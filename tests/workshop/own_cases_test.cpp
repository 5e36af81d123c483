#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <tuple>

#include "evidence/pack/pack.hpp"
#include "evidence/pack/sources.hpp"
#include "support/files.hpp"
#include "testing/paths.hpp"
#include "workshop/course/exam.hpp"
#include "workshop/course/hints.hpp"
#include "workshop/course/lessons.hpp"
#include "workshop/course/new_case.hpp"
#include "workshop/course/skeleton.hpp"
#include "workshop/shipped_cases.hpp"
#include "workshop/system/folders.hpp"

namespace casebook::workshop {
namespace {

/// All that a check or a run depends on.
auto settings_for_running(const Case& exercise) {
  const auto& [flags, sources, architecture, editable] = exercise.build;
  const auto& [tools, tool_flags, plain, large_plain, timeout, memory] = exercise.check;
  const ReproSettings& repro = exercise.repro;
  const SingleBlock only = repro.only_block.value_or(SingleBlock{});
  return std::tuple(flags, sources, architecture, editable, tools, tool_flags, plain, large_plain,
                    timeout.count(), memory, repro.args, repro.cpu_args, repro.tools,
                    repro.print_limit, only.kernel, only.block, exercise.is_about_a_leak());
}

TEST(Exam, OfEachShippedCaseRunsAlikeAndHoldsNoAnswer) {
  const TemporaryFolder folder;
  export_exam(shipped_cases().select({}), folder.path(), 0);
  const Catalogue exam = Catalogue::read(folder.path());
  ASSERT_THAT(exam.unreadable, ::testing::IsEmpty());
  for (const Case& original : shipped_cases().cases) {
    SCOPED_TRACE(original.name);
    const Case& set = exam.find(original.name);
    EXPECT_EQ(settings_for_running(set), settings_for_running(original));
    EXPECT_TRUE(set.causes.empty() && set.topics.empty() && hints_of(set).empty());
    EXPECT_FALSE(is_present(set.fixed_file()));
    for (const char* name : {"case.toml", "README.md"}) {
      EXPECT_THAT(read_file(set.folder / name), ::testing::Not(::testing::HasSubstr("http")));
    }
    const evidence::Pack pack = evidence::load_pack(set.pack_folder());
    EXPECT_THAT(evidence::stale_sources(pack, set.folder), ::testing::IsEmpty());
    EXPECT_EQ(pack.notes.explanation, "");
    for (const auto& note : pack.notes.line_notes) EXPECT_FALSE(note.spoiler);
    for (const evidence::Run& run : pack.runs) EXPECT_EQ(run.retrace, nullptr);
  }
}

TEST(Skeleton, IsFoundInEachFileOfANewCaseAndInNoShippedOne) {
  const TemporaryFolder folder;
  const std::filesystem::path shipped = testing::source_dir() / "cases";
  const Case made =
      create_case({.shipped_cases = shipped, .cases = folder.path() / "cases"}, "blur");
  EXPECT_EQ(skeleton_leftovers(shipped / "template", made).size(), 5U);
  write_file(made.brief_file(), "# Blur\n\n## Task\n\nMake it right.\n");
  EXPECT_EQ(skeleton_leftovers(shipped / "template", made).size(), 4U);
  for (const Case& exercise : shipped_cases().cases) {
    EXPECT_THAT(skeleton_leftovers(shipped / "template", exercise), ::testing::IsEmpty());
  }
}

TEST(Catalogue, OfTwoFoldersJoinsTheirModulesAndLessons) {
  const TemporaryFolder folder;
  const std::filesystem::path first = folder.path() / "first";
  const std::filesystem::path more = folder.path() / "more";
  const std::string manifest = read_file(testing::source_dir() / "cases/template/case.toml");
  for (const auto& one : {first / "case01_a", first / "case02_b", more / "case02_b",
                          more / "case101_c", more / "case102_d"}) {
    write_file(one / "case.toml", manifest);
  }
  const auto module = [](const std::string& name, const std::string& cases) {
    return "[[module]]\ntitle = 'T'\nsummary = 'S'\nname = '" + name + "'\ncases = " + cases + "\n";
  };
  write_file(first / "path.toml", "format = 1\n" + module("x", "['case02_b', 'case01_a']"));
  write_file(more / "path.toml",
             "format = 1\n" + module("y", "['case101_c']") + module("x", "['case102_d']"));
  write_file(first / "lessons/x.md", "Ours.\n");
  write_file(more / "lessons/y.md", "Theirs.\n");

  const Catalogue catalogue = Catalogue::read(first, more);
  ASSERT_EQ(catalogue.modules.size(), 2U);
  EXPECT_THAT(catalogue.modules[0].cases,
              ::testing::ElementsAre("case02_b", "case01_a", "case102_d"));
  EXPECT_EQ(catalogue.find("2").folder, more / "case02_b");
  EXPECT_EQ(read_lessons(catalogue).size(), 2U);
}

}  // namespace
}  // namespace casebook::workshop
