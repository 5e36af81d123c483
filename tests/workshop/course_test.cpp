#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <random>

#include "support/error.hpp"
#include "support/files.hpp"
#include "support/patch.hpp"
#include "support/text.hpp"
#include "testing/paths.hpp"
#include "workshop/course/catalogue.hpp"
#include "workshop/system/process.hpp"

namespace casebook::workshop {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

std::string fixture_manifest() {
  return read_file(testing::source_dir() /
                   "tests/end_to_end/fixtures/cases/case01_scale/case.toml");
}

TEST(Catalogue, MatchesNumbersNamesAndUniqueParts) {
  const TemporaryFolder folder;
  for (const char* name : {"case01_pool", "case10_top_k", "case11_pool_grad", "template"}) {
    write_file(folder.path() / name / "case.toml", fixture_manifest());
  }
  const Catalogue catalogue = Catalogue::read(folder.path());
  EXPECT_EQ(catalogue.cases.size(), 3U);
  for (const char* query : {"1", "01", "case1", "case01", "case01_pool", "01_po"}) {
    EXPECT_EQ(catalogue.find(query).name, "case01_pool") << query;
  }
  EXPECT_EQ(catalogue.find("grad").name, "case11_pool_grad");
  EXPECT_THAT([&] { catalogue.find("pool"); },
              ThrowsMessage<InputError>(HasSubstr("case01_pool or case11_pool_grad")));
  for (const char* query : {"", "0", "-1", "99999999999999999999", "template"}) {
    EXPECT_EQ(catalogue.match(query), nullptr) << query;
  }
}

TEST(CaseFile, EachMistakeHasItsLineAndKey) {
  const std::vector<std::array<std::string, 3>> mistakes = {
      {"format = 1", "format = 2", ":1: 'format' is of a newer"},
      {"title = \"Scale\"", "title = Scale", "case.toml:2: "},
      {"difficulty = 1", "difficulty = 4", ":4: 'difficulty' must be from 1 to 3"},
      {"\"the place\"", "2", ":6: 'hints[1]' must be a string"},
      {"file = \"scale.cu\"", "", ":8: 'upstream.file' is missing"},
      {"\"racecheck\"", "\"valgrind\"", ":14: 'check.tools' takes memcheck"},
      {"cpu_args = [\"count=40\"]", "kernel = \"k\"", ":16: 'repro.block' must be three"},
      {"\"out_of_bounds\"", "\"oob\"", ":20: 'expect.gpu.kind' cannot be \"oob\""}};
  const TemporaryFolder folder;
  for (const auto& [from, to, message] : mistakes) {
    std::string text = fixture_manifest();
    write_file(folder.path() / "case.toml", text.replace(text.find(from), from.size(), to));
    EXPECT_THAT([&] { read_case(folder.path()); }, ThrowsMessage<InputError>(HasSubstr(message)));
  }
}

std::string patched(std::string_view original, std::string_view patch) {
  return apply_patch(read_patch(patch), original, "a.cu");
}

TEST(Patch, HasATitleAndAReasonWhateverItsLineEnds) {
  const Patch patch =
      read_patch("Cast it\r\n\r\nToo late.\r\n--- a\r\n@@ -7 +7 @@\r\n-b\r\n+c\r\n\r\n");
  EXPECT_EQ(patch.title, "Cast it");
  EXPECT_EQ(trim(patch.reason), "Too late.");
  EXPECT_EQ(patch.hunks.at(0).first_line, 7);
  EXPECT_EQ(apply_patch(patch, "b\n", "a.cu"), "c\n");
}

TEST(Patch, UndoesWhatDiffFinds) {
  std::mt19937 random(1);
  const TemporaryFolder folder;
  for (int round = 0; round < 40; ++round) {
    // Few different lines, so that a hunk matches in many places.
    std::string before = "first\n";
    std::string after = "changed\n";
    for (int line = 0; line < 30; ++line) {
      const std::string text = std::string(random() % 3, '-') + "\n";
      if (random() % 8 != 0) before += text;
      if (random() % 8 != 0) after += text;
    }
    write_file(folder.path() / "a", before);
    write_file(folder.path() / "b", after);
    const Command diff{{"diff", "-U" + std::to_string(round % 4), "a", "b"}, folder.path()};
    EXPECT_EQ(patched(before, "A title\n\nWhy.\n\n" + run_process(diff).output), after);
  }
}

TEST(Patch, FollowsAMovedHunkButNotAChangedOne) {
  const std::string patch = "@@ -1,2 +1,2 @@\n a\n-b\n+c\n";
  EXPECT_EQ(patched("new\na\nb\n", patch), "new\na\nc\n");
  EXPECT_THROW(patched("a\nB\n", patch), InputError);
  EXPECT_THROW(patched("a\n", "Only a title\n"), InputError);
  EXPECT_THROW(patched("a\nb\n", patch + "stray\n"), InputError);
}

}  // namespace
}  // namespace casebook::workshop
