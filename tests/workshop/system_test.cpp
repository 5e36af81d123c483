#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <semaphore>

#include "support/error.hpp"
#include "support/files.hpp"
#include "workshop/compile/cache.hpp"
#include "workshop/learner/progress.hpp"
#include "workshop/system/editor.hpp"
#include "workshop/system/environment.hpp"
#include "workshop/system/file_watcher.hpp"
#include "workshop/system/folders.hpp"
#include "workshop/system/parallel.hpp"
#include "workshop/system/process.hpp"

namespace casebook::workshop {
namespace {

namespace fs = std::filesystem;

class Changes {
 public:
  explicit Changes(const fs::path& path) : watcher_({path}, [this] { seen_.release(); }) {}
  bool came() { return seen_.try_acquire_for(std::chrono::seconds(20)); }

 private:
  std::counting_semaphore<> seen_{0};
  FileWatcher watcher_;
};

TEST(Process, KeepsTheStartAndEndOfALongOutput) {
  const ProcessResult result = run_process({.arguments = {"seq", "100000"}, .kept_output = 12});
  EXPECT_TRUE(result.succeeded());
  EXPECT_EQ(result.output, "1\n2\n3\n\n[588883 bytes left out]\n00000\n");
}

TEST(Process, DoesNotWaitForWhatItLeavesRunning) {
  const ProcessResult result = run_process({{"sh", "-c", "sleep 1000 & echo done; exit 4"}});
  EXPECT_EQ(result.output, "done\n");
  EXPECT_EQ(result.describe_ending(), "exited with code 4");
}

TEST(Process, SaysWhatCannotStart) {
  EXPECT_THROW(run_process({{"/absent/program"}}), EnvironmentError);
}

TEST(FileWatcher, SeesEachSaveByRenameAndAFolderThatComesLater) {
  const TemporaryFolder folder;
  const fs::path file = folder.path() / "later/kernel.cu";
  Changes changes(file);
  for (const char* text : {"a", "b", "c"}) {
    write_file(file, text);
    EXPECT_TRUE(changes.came()) << text;
  }
}

TEST(Editor, GetsItsFlagsTheLineAndTheFileAsWords) {
  const TemporaryFolder folder;
  const fs::path editor = folder.path() / "code";
  write_file(editor, "#!/bin/sh\nprintf '[%s]' \"$@\" >\"$0.new\"; mv \"$0.new\" \"$0.log\"\n");
  fs::permissions(editor, fs::perms::owner_all);
  setenv("VISUAL", (editor.string() + " --wait").c_str(), 1);
  Changes changes(folder.path() / "code.log");
  open_in_editor("/a b/$(c).cu", 7);
  ASSERT_TRUE(changes.came());
  EXPECT_EQ(read_file(folder.path() / "code.log"), "[--wait][--goto][/a b/$(c).cu:7]");
}

TEST(Editor, SaysSoWhenItOrItsTerminalFailsAtOnce) {
  const TemporaryFolder folder;
  const auto install = [&](const char* name, const std::string& script) {
    write_file(folder.path() / name, "#!/bin/sh\n" + script + "\n");
    fs::permissions(folder.path() / name, fs::perms::owner_all);
  };
  const auto failure_of = [&](const char* editor) -> std::string {
    setenv("VISUAL", editor, 1);
    try {
      open_in_editor("k.cu");
    } catch (const EnvironmentError& error) {
      return error.what();
    }
    return "";
  };
  const std::string path = environment_variable("PATH");
  setenv("PATH", folder.path().c_str(), 1);
  install("code", "echo 'no sandbox' >&2; exit 4");
  EXPECT_THAT(failure_of("code"),
              ::testing::HasSubstr("editor code exited with code 4: no sandbox"));
  install("vim", "exit 5");
  install("xterm", "shift; \"$@\"; exit 0");
  EXPECT_THAT(failure_of("vim"), ::testing::HasSubstr("editor vim exited with code 5"));
  install("xterm", "echo 'no display'; exit 1");
  EXPECT_THAT(failure_of("vim"),
              ::testing::HasSubstr("terminal xterm exited with code 1: no display"));
  setenv("PATH", path.c_str(), 1);
}

TEST(Cache, MakesOnceAndAgainAfterDamage) {
  const TemporaryFolder folder;
  setenv("XDG_CACHE_HOME", folder.path().c_str(), 1);
  int made = 0;
  const auto make = [&] { return std::to_string(++made); };
  for_each_in_parallel(8, {4}, [&](std::size_t) { EXPECT_EQ(cached("key", make), "1"); });
  for (const fs::path& entry : entries_of(cache_folder() / "objects")) {
    write_file(entry, read_file(entry) + "damage");
  }
  EXPECT_EQ(cached("key", make), "2");
  setenv("XDG_CACHE_HOME", "/dev/null/unwritable", 1);
  EXPECT_EQ(cached("key", make), "3");
}

TEST(Progress, LosesNoConcurrentUpdateAndNoUnknownField) {
  const TemporaryFolder folder;
  const fs::path file = folder.path() / "progress.json";
  write_file(file, R"({"format": 1, "cases": {"a": {"stars": 3}}})");
  for_each_in_parallel(20, {4}, [&](std::size_t) {
    update_progress(file, [](Progress& progress) { ++progress.cases["a"].hints_taken; });
  });
  EXPECT_EQ(read_progress(file).of("a").hints_taken, 20);
  EXPECT_THAT(read_file(file), ::testing::HasSubstr("\"stars\": 3"));
}

}  // namespace
}  // namespace casebook::workshop
