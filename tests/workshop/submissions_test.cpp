#include "workshop/class/submissions.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <string>
#include <vector>

#include "support/files.hpp"
#include "workshop/class/hand_in.hpp"
#include "workshop/class/zip.hpp"
#include "workshop/judge/grade.hpp"
#include "workshop/shipped_cases.hpp"

namespace casebook::workshop {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

class HandedInWork : public ::testing::Test {
 protected:
  void put(const std::string& name, const std::string& bytes) const {
    write_file(folder_ / name, bytes);
  }
  std::string trouble_of_zip(const std::string& bytes) const {
    put("one.zip", bytes);
    return Submissions(folder_).all().at(0).trouble;
  }

  TemporaryFolder top_;
  std::filesystem::path folder_ = top_.path() / "in";
  const Case& exercise_ = shipped_cases().find("7");
  std::string kernel_ = exercise_.name + "/broken.cu";
};

TEST_F(HandedInWork, IsFoundInZipsAndOneLevelDown) {
  put("a/" + kernel_, "a");
  put("a.zip", zip_of({{kernel_, "a.zip"}}));
  put("b/upload/work/" + kernel_, "b");
  put("c.ZIP", zip_of({{"Zoë/" + kernel_, "c"}, {"__MACOSX/" + kernel_, "clutter"}}));
  put("d/upload.zip", zip_of({{"work\\" + exercise_.name + "\\broken.cu", "d"}}));
  put("e/x/" + kernel_, "e/x");
  put("e/y/" + kernel_, "e/y");

  const Submissions found(folder_);
  std::vector<std::string> names;
  names.reserve(found.all().size());
  for (const Submission& work : found.all()) {
    names.push_back(work.name);
    EXPECT_EQ(read_file(work.workspace / kernel_), work.name);
  }
  EXPECT_THAT(names, ElementsAre("a", "a.zip", "b", "c", "d", "e/x", "e/y"));
}

TEST_F(HandedInWork, NoPathLeavesAZip) {
  const std::filesystem::path outside = top_.path() / "broken.cu";
  for (const std::string& path : {outside.string(), "a/../../../.." + outside.string()}) {
    EXPECT_THAT(trouble_of_zip(zip_of({{kernel_, ""}, {path, ""}})), HasSubstr("leads out of it"));
  }
  EXPECT_FALSE(std::filesystem::exists(outside));
}

TEST_F(HandedInWork, AZipThatIsDamagedOrTooLargeIsUnreadable) {
  const std::string whole = zip_of({{kernel_, "text"}});
  EXPECT_THAT(trouble_of_zip(whole.substr(0, whole.size() / 2)), HasSubstr("not all of one"));
  EXPECT_THAT(trouble_of_zip(zip_of({{kernel_, ""}, {kernel_ + "/a.h", ""}})),
              HasSubstr("cannot unpack"));
  EXPECT_THAT(trouble_of_zip(zip_of({{kernel_, std::string(most_unzipped_bytes + 1, ' ')}})),
              HasSubstr("more than the limit of 16 MiB"));
}

TEST_F(HandedInWork, TellsWhoReadTheSolutionBeforePassingEvenAfterAReset) {
  const std::vector<const Case*> cases = shipped_cases().select({"7", "6", "8"});
  const Workspace workspace(top_.path() / "work");
  for (const Case* exercise : cases) workspace.start(*exercise);
  workspace.reveal(*cases[0]);
  workspace.reset(*cases[0]);
  for (const Case* exercise : cases) workspace.mark_solved(*exercise, workspace.progress());
  workspace.reveal(*cases[1]);
  hand_in(workspace, shipped_cases(), folder_ / "ada.zip", false);

  using enum SolutionRead;
  EXPECT_THAT(Submissions(folder_).all().at(0).solutions_read(cases),
              ElementsAre(first, after_passing, never));
  std::filesystem::remove(workspace.folder() / journal_file_name);
  EXPECT_EQ((Submission{"", workspace.folder()}.solutions_read(cases).at(1)), at_some_time);
}

TEST_F(HandedInWork, EachReportNamesTheUnreadableAndWhoReadTheSolution) {
  const Grades grades{{&exercise_},
                      {{"closed", {{.reason = "Permission denied", .is_unreadable = true}}},
                       {"copied", {{.verdict = Verdict::pass, .solution = SolutionRead::first}}}}};
  const std::string csv = grades_as_csv(grades);
  EXPECT_THAT(csv, HasSubstr("\"closed\",0,unreadable,\"case07: Permission denied\",\r\n"));
  EXPECT_THAT(csv, HasSubstr("\"copied\",1,pass,,\"case07\"\r\n"));
  const std::string junit = grades_as_junit(grades);
  EXPECT_THAT(junit, HasSubstr("errors=\"1\" skipped=\"0\""));
  EXPECT_THAT(junit, HasSubstr("<error message=\"Permission denied\" type=\"unreadable\""));
  EXPECT_THAT(junit, HasSubstr("<system-out>Read the solution first."));
}

}  // namespace
}  // namespace casebook::workshop
