#include "workshop/course/causes.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <algorithm>

#include "evidence/render/exports.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "support/toml_table.hpp"
#include "workshop/course/kernels.hpp"
#include "workshop/learner/subject.hpp"
#include "workshop/shipped_cases.hpp"
#include "workshop/system/process.hpp"

namespace casebook::workshop {
namespace {

using evidence::LineRole;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

Case with_causes(const std::string& name, const std::string& table) {
  Case exercise = shipped_cases().find(name);
  exercise.causes = read_causes(TomlTable::parse(table, "case.toml"));
  return exercise;
}

TEST(Causes, EveryCaseHasThemAndItsFixChangesALineAtOrNextToTheCause) {
  ASSERT_THAT(shipped_cases().unreadable, ::testing::IsEmpty());
  for (const Case& exercise : shipped_cases().cases) {
    SCOPED_TRACE(exercise.name);
    EXPECT_NO_THROW(prove_causes(exercise));
    EXPECT_EQ(judge_claim(exercise, 1, "").role, LineRole::elsewhere);
    const std::vector<evidence::SourceFile> broken = shipped_kernel(exercise).files();
    const std::vector<evidence::SourceFile> fixed = fixed_kernel(exercise).files();
    bool touches_cause = false;
    for (std::size_t file = 0; file < broken.size(); ++file) {
      int line = 1;
      for (const evidence::DiffRow& row : evidence::side_by_side(broken[file], fixed[file]).rows) {
        line = std::max(line, row.left.number);
        if (row.left.change == evidence::Change::same) continue;
        for (const int near : {line, line + 1, line + 2}) {
          if (near > std::ranges::count(broken[file].text, '\n')) break;
          touches_cause |=
              judge_claim(exercise, near, "", broken[file].name).role == LineRole::cause;
        }
      }
    }
    EXPECT_TRUE(touches_cause);
  }
}

TEST(Causes, AnyLineOfAStatementStandsForIt) {
  const Case exercise =
      with_causes("segmented_sort", "lines = '17'\nrelated = '11 - 12,22'\nsymptom = '25'");
  EXPECT_EQ(judge_claim(exercise, 18, "").role, LineRole::cause);
  EXPECT_EQ(judge_claim(exercise, 12, "").role, LineRole::related);
  EXPECT_EQ(judge_claim(exercise, 25, "").role, LineRole::symptom);
  EXPECT_EQ(judge_claim(exercise, 19, "").role, LineRole::elsewhere);
}

TEST(Causes, MistakesAreNamedOnLoadOrByTheProof) {
  for (const char* lines : {"", "0", "4-2", "4-", "4 5", "4,,5", "x", "99999999999", "-3"}) {
    EXPECT_THAT([&] { with_causes("3", "lines = '" + std::string(lines) + "'"); },
                ThrowsMessage<InputError>(HasSubstr("case.toml:1: 'lines' takes lines and")))
        << lines;
  }
  const std::vector<std::pair<std::string, std::string>> mistakes = {
      {"related = '3'", "'lines' is missing"},
      {"lines = '3-5'\nrelated = '5'", ":2: 'related' names line 5 again"},
      {"lines = '25, 400'", "names line 400, and broken.cu has 45 lines"},
      {"lines = '14-15'", "has no code"},
      {"lines = '17, 25'\nrelated = '18'", "two roles to the statement on line 18"},
      {"lines = '11'", "leaves out line 25"}};
  for (const auto& mistake : mistakes) {
    EXPECT_THAT([&] { prove_causes(with_causes("3", mistake.first)); },
                ThrowsMessage<InputError>(HasSubstr(mistake.second)));
  }
}

TEST(Claims, AreBoundedKeepTheirReasonAndGoWithAReset) {
  const TemporaryFolder folder;
  const Workspace workspace(folder.path());
  const Case& exercise = shipped_cases().find("1");
  const auto claims = [&] { return workspace.progress().of(exercise.name).claims; };
  for (int line = 1; line <= 24; ++line) {
    workspace.record_claim(exercise, judge_claim(exercise, line, "\xff because"));
  }
  workspace.record_claim(exercise, judge_claim(exercise, 22, ""));
  ASSERT_EQ(claims().size(), most_claims);
  EXPECT_EQ(claims().back(),
            (evidence::CauseClaim{22, printable("\xff because"), LineRole::related}));
  workspace.reset(exercise);
  EXPECT_TRUE(claims().empty());
}

TEST(Claims, StayTextInAnExport) {
  const TemporaryFolder folder;
  const Workspace workspace(folder.path());
  const Case& exercise = shipped_cases().find("1");
  workspace.record_claim(exercise, judge_claim(exercise, 24, "<script> [a](b) `c` *d*"));
  const evidence::Walkthrough walkthrough = make_walkthrough(
      load_subject({&exercise, exercise.pack_folder()}, workspace, {.review = true}));
  EXPECT_THAT(render_html(compose_booklet(walkthrough)),
              HasSubstr("&lt;script&gt; [a](b) `c` *d*"));
}

}  // namespace
}  // namespace casebook::workshop
