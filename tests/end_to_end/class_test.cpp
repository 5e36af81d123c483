#include <unistd.h>

#include <nlohmann/json.hpp>
#include <string>

#include "end_to_end/sandbox.hpp"
#include "workshop/system/file_lock.hpp"

namespace casebook::testing {
namespace {

template <typename Base>
class InAClass : public Base {
 protected:
  InAClass() { this->run("mkdir -m 1777 room; casebook join room --name Ada; casebook start 1"); }

  nlohmann::json room() const {
    return nlohmann::json::parse(this->run("casebook class room --json").out);
  }
};

using Class = InAClass<Sandbox>;
using ClassAtWork = InAClass<CudaSandbox>;

TEST_F(Class, JoinSaysWhatIsSharedAndSharesNoMore) {
  write("work/case01_scale/diary.txt", "");
  EXPECT_TRUE(ends_with(run("casebook join room --name Ada"), 0, "What is shared"));
  EXPECT_EQ(run("cd room/Ada; find * -type f | LC_ALL=C sort").out,
            "case01_scale/broken.cu\ncase01_scale/kernel.hpp\njournal.jsonl\nlearner.json\n");
}

TEST_F(Class, EachDeedReachesTheTrainer) {
  run("echo // mine >> work/*/broken.cu; casebook hint; casebook diagnose --line 5 --because hm");
  EXPECT_EQ(read("room/Ada/case01_scale/broken.cu"), read(learner_file));
  run("casebook solution 1");
  const nlohmann::json ada = room()["learners"][0];
  EXPECT_EQ(ada["case"], "case01_scale");
  EXPECT_EQ(ada["verdict"], nullptr);
  EXPECT_EQ(ada["hints"], 1);
  EXPECT_EQ(ada["diagnosis"]["because"], "hm");
  EXPECT_EQ(ada["read_solution_first"], true);

  const Outcome projected =
      run("casebook class room --case 1; casebook class room --case 1 --json");
  EXPECT_TRUE(ends_with(projected, 0, "1 # line 5 if (i <= count)"));
  EXPECT_THAT(projected.out, Not(HasSubstr("Ada")));
}

TEST_F(Class, LeavingRemovesTheEntryAndEndsTheSharing) {
  EXPECT_TRUE(ends_with(run("casebook join cases --leave"), 2, "your class is at"));
  EXPECT_TRUE(ends_with(run("casebook join --leave"), 0, "You have left"));
  EXPECT_EQ(run("casebook hint >/dev/null; ls -A room").out, "");
  EXPECT_TRUE(ends_with(run("casebook join"), 0, "in no class"));
  EXPECT_TRUE(ends_with(run("casebook class room"), 0, "Nobody has joined yet"));
}

TEST_F(Class, ANameIsTextAndHasOneOwner) {
  EXPECT_TRUE(ends_with(run("casebook join room --name Ada --workspace other"), 2, "is taken"));
  EXPECT_TRUE(ends_with(run("casebook join . --name cases"), 2, "is taken"));
  EXPECT_TRUE(ends_with(run("casebook join room --name $'\\e[2J'"), 2, "cannot be shown"));
  EXPECT_TRUE(ends_with(run("casebook join room --name ' '"), 2, "is empty"));
  EXPECT_TRUE(ends_with(run("casebook join nowhere"), 2, "No such file"));
  EXPECT_EQ(room()["learners"][0]["name"], "Ada");

  run("casebook join room --name '../{} %s'");
  ASSERT_EQ(room()["learners"].size(), 1U);
  EXPECT_TRUE(ends_with(run("casebook class room"), 0, "../{} %s working"));
}

TEST_F(Class, AFolderThatIsGoneCostsANoteAndCatchesUpLater) {
  const Outcome hint = run("rm -r room; casebook hint");
  EXPECT_TRUE(ends_with(hint, 0, "a nudge"));
  EXPECT_THAT(hint.err, HasSubstr("may not see your latest work"));
  EXPECT_TRUE(ends_with(run("casebook class room"), 2, "No such file"));
  run("mkdir room; casebook hint");
  EXPECT_EQ(room()["learners"][0]["hints"], 2);
  EXPECT_TRUE(ends_with(run("rm -r room; casebook join --leave"), 0, "in no class now"));
}

TEST_F(Class, AWriteThatFailsLeavesTheEarlierCopyWhole) {
  const std::string before = read(learner_file);
  write(learner_file, std::string(100'000, '\n'));
  EXPECT_TRUE(ends_with(run("trap '' XFSZ; ulimit -f 50; casebook hint"), 0, "File too large"));
  EXPECT_EQ(read("room/Ada/case01_scale/broken.cu"), before);
}

TEST_F(Class, AFolderThatIsNotStickyGetsAWarning) {
  EXPECT_TRUE(ends_with(run("chmod 777 room; casebook class room"), 0, "chmod +t room"));
}

TEST_F(Class, WatchPrintsALineAtEachChange) {
  EXPECT_TRUE(ends_with(run("casebook class room --watch --json > log & await test -s log\n"
                            "casebook hint; await grep -q '\"hints\":1' log\n"
                            "kill $!; wait $! && head -1 log"),
                        0, "\"hints\":0"));
}

TEST_F(Class, HandInReplacesOnlyItsOwn) {
  EXPECT_TRUE(ends_with(run("casebook hand-in && casebook hand-in"), 0, "Wrote Ada.zip"));
  write("photos.zip", "mine");
  EXPECT_TRUE(ends_with(run("casebook hand-in -o photos.zip"), 2, "is there already"));
  EXPECT_EQ(read("photos.zip"), "mine");
  EXPECT_TRUE(ends_with(run("casebook hand-in -o photos.zip --force"), 0, "Wrote photos.zip"));
  EXPECT_TRUE(ends_with(run("casebook hand-in -o work/*/broken.cu --force"), 2, "ends in .zip"));
  EXPECT_TRUE(ends_with(run("casebook hand-in --workspace new"), 2, "nothing to hand in"));
}

TEST_F(ClassAtWork, EachCheckIsToldAndTheZipIsGraded) {
  run("casebook check");
  EXPECT_EQ(room()["learners"][0]["state"], "not_edited");
  edit(learner_file, "i <= count", "i < count - 1");
  run("casebook check");
  EXPECT_EQ(room()["cases"][0]["tempting_fixes"][0]["title"], "Stop one early");
  edit(learner_file, "count - 1", "LIMIT");
  run("casebook check; casebook check --file cases/*/fixed.cu");
  EXPECT_EQ(room()["learners"][0]["state"], "not_compiling");
  EXPECT_EQ(room()["learners"][0]["attempts"], 3);

  write("work/case01_scale/mine.cuh", "#define LIMIT count\n");
  edit(learner_file, "\n", "\n#include \"mine.cuh\"\n");
  EXPECT_TRUE(
      ends_with(run("casebook solution 1; mv room gone; casebook check"), 0, "may not see"));
  run("mv gone room; casebook start 1; casebook hand-in -o room/zipped.zip");
  EXPECT_EQ(room()["learners"][0]["solved"], nlohmann::json::array({"case01_scale"}));
  EXPECT_TRUE(ends_with(run("casebook grade room"), 0, "Ada 1/1 pass* zipped 1/1 pass*"));
}

TEST_F(ClassAtWork, SharingThatNeverEndsIsGivenUpOn) {
  // Its lock stands in for a network folder that hangs.
  const workshop::FileLock held(folder_ / "work/.class.lock");
  EXPECT_TRUE(ends_with(run("casebook hint"), 0, "its folder does not answer"));
}

TEST_F(ClassAtWork, AClosedFolderIsUnreadableAndNotMissing) {
  // Root can read anything, until it gives that right up.
  const std::string as_a_user =
      geteuid() == 0 ? "setpriv --bounding-set -dac_override,-dac_read_search " : "";
  if (run(as_a_user + "true").code != 0) GTEST_SKIP() << "root cannot give up its rights here";
  run("cp -r room/Ada room/closed; cp -r room/Ada room/inner; chmod 0 room/closed "
      "room/inner/case*");
  const Outcome grade = run(as_a_user + "casebook grade room; cat room/grades.*");
  const Outcome seen = run(as_a_user + "casebook class room");
  run("chmod 700 room/closed room/inner/case*");
  EXPECT_TRUE(ends_with(grade, 0, "closed 0/1 unreadable inner 0/1 unreadable"));
  EXPECT_TRUE(ends_with(grade, 0, "\"closed\",0,unreadable,\"case01: cannot read room/closed"));
  EXPECT_THAT(grade.out, Not(HasSubstr("missing")));
  EXPECT_TRUE(ends_with(seen, 0, "closed is unreadable"));
}

}  // namespace
}  // namespace casebook::testing
