#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/stat.h>
#include <unistd.h>

#include <chrono>
#include <filesystem>
#include <string>
#include <vector>

#include "support/error.hpp"
#include "support/files.hpp"
#include "workshop/class/entry.hpp"
#include "workshop/class/membership.hpp"
#include "workshop/class/room_reader.hpp"
#include "workshop/shipped_cases.hpp"

namespace casebook::workshop {
namespace {

using evidence::Standing;
using ::testing::HasSubstr;
using namespace std::chrono_literals;

class SharedFolder : public ::testing::Test {
 protected:
  SharedFolder() { std::filesystem::create_directory(room_); }

  Workspace learner(const std::string& name) const {
    Workspace workspace(top_.path() / "homes" / name);
    join_class(workspace, shipped_cases(), room_, name);
    workspace.start(exercise_);
    return workspace;
  }
  void fail_check(const Workspace& workspace, Deed deed = {}) const {
    deed.kind = Deed::Kind::attempt;
    deed.case_name = exercise_.name;
    deed.verdict = evidence::Verdict::fail;
    note_in_journal(workspace.folder(), deed);
    share(workspace);
  }
  static void share(const Workspace& workspace) {
    EXPECT_EQ(share_with_class(workspace, shipped_cases()).value_or(""), "");
  }

  TemporaryFolder top_;
  std::filesystem::path room_ = top_.path() / "room";
  const Case& exercise_ = shipped_cases().find("7");
  RoomReader reader_{room_, shipped_cases()};
};

TEST_F(SharedFolder, ThreeFailuresAreToldApartWithTheStuckFirst) {
  fail_check(learner("a-idle"), {.is_untouched = true});
  fail_check(learner("b-typo"), {.problem = "expected a ;", .has_compiler_errors = true});
  const Workspace hinted = learner("c-hinted");
  for (int hint = 0; hint < 3; ++hint) hinted.take_hint(exercise_, 4);
  fail_check(hinted);

  const evidence::Room room = reader_.read();
  EXPECT_EQ(totals_of(room), "3 learners: 1 stuck, 1 not compiling, 1 not edited");
  EXPECT_EQ(room.learners.at(0).name, "c-hinted");
  EXPECT_EQ(room.learners.at(0).why_stuck, "3 hints");
  EXPECT_EQ(last_reason(room.learners.at(1)), "expected a ;");
}

TEST_F(SharedFolder, ALaterReadingSeesWhatChangedAndWhoLeft) {
  const Workspace stays = learner("stays");
  const Workspace leaves = learner("leaves");
  fail_check(stays);
  EXPECT_EQ(reader_.read().learners.size(), 2U);
  fail_check(stays);
  leave_class(leaves);
  const evidence::Room room = reader_.read();
  ASSERT_EQ(room.learners.size(), 1U);
  EXPECT_EQ(room.learners[0].attempts, 2);
  EXPECT_EQ(reader_.read().learners.at(0).attempts, 2);
}

TEST_F(SharedFolder, ALearnerCountsOnceAndOnlyForWhatTheCaseHas) {
  for (const char* name : {"one", "two"}) {
    const Workspace workspace = learner(name);
    for (const int line : {21, 21, 9999}) workspace.record_claim(exercise_, {line});
    workspace.record_claim(exercise_, {.line = 1, .file = "../case.toml"});
    for (const char* fix : {"clamp_the_slot", "clamp_the_slot", "a rude word"}) {
      fail_check(workspace, {.tempting_fix = fix});
    }
  }
  const evidence::CaseTally tally = reader_.read().cases.at(0);
  ASSERT_EQ(tally.blamed.size(), 1U);
  EXPECT_EQ(tally.blamed[0].learners, 2);
  EXPECT_EQ(tally.blamed[0].role, evidence::LineRole::symptom);
  ASSERT_EQ(tally.tried.size(), 1U);
  EXPECT_EQ(tally.tried[0].learners, 2);
}

TEST_F(SharedFolder, ABadEntryIsNamedAndSpoilsNoOther) {
  for (const char* name : {"good", "damaged", "huge", "linked", "newer", "pipe"}) learner(name);
  write_file(room_ / "damaged/learner.json", std::string(10'000, '['));
  write_file(room_ / "newer/learner.json", R"({"format": 2})");
  std::filesystem::resize_file(room_ / "huge/journal.jsonl", most_journal_bytes + 1);
  std::filesystem::remove(room_ / "linked/learner.json");
  std::filesystem::create_symlink("../good/learner.json", room_ / "linked/learner.json");
  std::filesystem::remove(room_ / "pipe/journal.jsonl");
  ASSERT_EQ(mkfifo((room_ / "pipe/journal.jsonl").c_str(), 0600), 0);
  std::filesystem::create_directory_symlink("good", room_ / "twin");
  write_file(room_ / "grades.csv", "");

  const evidence::Room room = reader_.read();
  EXPECT_EQ(room.learners.size(), 1U);
  ASSERT_EQ(room.unreadable.size(), 6U);
  EXPECT_THAT(room.unreadable[1].reason, HasSubstr("larger than the limit"));
  EXPECT_THAT(room.unreadable[4].reason, HasSubstr("not an ordinary file"));
}

TEST_F(SharedFolder, NothingIsWrittenThroughALink) {
  const Workspace workspace = learner("ada");
  std::filesystem::create_directory(top_.path() / "outside");
  std::filesystem::create_directory_symlink(top_.path() / "outside",
                                            room_ / "ada" / exercise_.name);
  EXPECT_TRUE(share_with_class(workspace, shipped_cases()));
  EXPECT_TRUE(std::filesystem::is_empty(top_.path() / "outside"));
}

TEST_F(SharedFolder, AFolderThatAnotherUserLeftOpenIsNotTaken) {
  std::filesystem::create_directory(room_ / "ada");
  std::filesystem::permissions(room_ / "ada", std::filesystem::perms::all);
  if (chown((room_ / "ada").c_str(), 61000, 61000) != 0) GTEST_SKIP() << "this needs root";
  EXPECT_THROW(learner("ada"), InputError);
  EXPECT_TRUE(std::filesystem::is_empty(room_ / "ada"));
}

TEST_F(SharedFolder, ACopyOfAWorkspaceIsNoMemberButAMovedOneIs) {
  const Workspace original = learner("ada");
  const Workspace copy(top_.path() / "copy");
  std::filesystem::copy(original.folder(), copy.folder(), std::filesystem::copy_options::recursive);
  EXPECT_FALSE(entry_of(copy));
  std::filesystem::remove_all(original.folder());
  EXPECT_TRUE(entry_of(copy));
}

TEST(LearnerNames, EachIsOneFileNameAndComesBack) {
  for (const char* name : {"..", "../up", "100%", "%41", "J. Zoë <b>", "a\\b"}) {
    const std::string file_name = file_name_for(name);
    EXPECT_EQ(file_name.find_first_of("/\\<"), std::string::npos) << name;
    EXPECT_FALSE(file_name.starts_with('.')) << name;
    EXPECT_EQ(name_in(file_name), name);
  }
  EXPECT_EQ(name_in("%41da"), "%41da");
}

class OneLearner : public ::testing::Test {
 protected:
  void did(Deed::Kind kind, const char* name, std::chrono::minutes when) {
    record_.journal.push_back({kind, name, Moment(when)});
  }
  evidence::RoomLearner at(std::chrono::minutes now) const {
    return standing_of(record_, 1, Moment(now));
  }

  LearnerRecord record_{.summary = {"a", {{"a", {.is_started = true}}}}};
};

TEST_F(OneLearner, MinutesLeaveOutOtherCasesAndTheNight) {
  did(Deed::Kind::start, "a", 0min);
  did(Deed::Kind::join, "a", 1000min);
  did(Deed::Kind::start, "b", 1004min);
  did(Deed::Kind::start, "a", 1030min);
  did(Deed::Kind::hint, "b", 1031min);
  EXPECT_EQ(at(1040min).minutes, 14);
  EXPECT_EQ(at(1040min).standing, Standing::working);
  EXPECT_EQ(at(1041min).why_stuck, "15 minutes");
  EXPECT_EQ(at(1100min).standing, Standing::away);
  EXPECT_EQ(at(0min).minutes, 5);  // a trainer's clock that is behind
}

TEST_F(OneLearner, APassStopsTheClock) {
  did(Deed::Kind::start, "a", 0min);
  did(Deed::Kind::attempt, "a", 20min);
  record_.journal.back().verdict = evidence::Verdict::pass;
  record_.summary.cases["a"].is_solved = true;
  EXPECT_EQ(at(50min).minutes, 20);
  EXPECT_EQ(at(50min).standing, Standing::solved);
}

TEST(Journal, WhatIsNotUnderstoodIsSkippedAndTextIsMadePrintable) {
  const std::vector<Deed> deeds = parse_journal(
      R"({"format":1,"time":5,"kind":"attempt","case":"a","verdict":"fail","reason":"\u001b[2J"}
{"format":1,"time":1e300,"kind":"hint","case":"a","hints":-4}
{"format":2,"time":5,"kind":"hint","case":"a"}
{"format":1,"time":5,"kind":"dance","case":"a"}
{"format":1,"time":5,"kind":"hint","case":7}
{"format":1,"time":5,"kind":"hi)");
  ASSERT_EQ(deeds.size(), 2U);
  EXPECT_EQ(deeds[0].reason, "\\x1b[2J");
  EXPECT_EQ(deeds[1].hints, 0);
}

TEST(Journal, AFullOneStillKnowsWhoReadTheSolutionFirst) {
  const TemporaryFolder folder;
  const std::filesystem::path file = folder.path() / journal_file_name;
  note_in_journal(folder.path(), {Deed::Kind::reveal, "a"});
  std::string text = read_file(file);
  while (text.size() < most_journal_bytes) text.append(100'000, ' ') += '\n';
  write_file(file, text + "{\"torn");
  note_in_journal(folder.path(), {Deed::Kind::hint, "a"});

  EXPECT_LT(std::filesystem::file_size(file), most_journal_bytes);
  const std::vector<Deed> deeds = parse_journal(read_file(file));
  EXPECT_EQ(deeds.size(), 2U);
  EXPECT_EQ(solution_read(deeds, "a"), SolutionRead::first);
}

}  // namespace
}  // namespace casebook::workshop
