// Limits, and a workspace that changes or cannot be written while a command needs it.
#include <unistd.h>

#include "end_to_end/sandbox.hpp"

namespace casebook::testing {
namespace {

using Bounds = Sandbox;
using BoundsOfACheck = CudaSandbox;

constexpr const char* header_copy = "work/case01_scale/kernel.hpp";
constexpr const char* update_header = "echo '// Updated.' >>cases/case01_scale/kernel.hpp\n";
/// Leaves the workspace as the first release wrote it, some time ago.
constexpr const char* start_in_format_1 =
    "cp -r \"$FIXTURES/workspace_format_1\" work; cp cases/case01_scale/kernel.hpp work/case01*\n";

std::string repeated(const std::string& text, int times) {
  std::string result;
  while (times-- > 0) result += text;
  return result;
}

TEST_F(BoundsOfACheck, MemoryThatGrowsWithoutEndFailsAtTheLimit) {
  // It ends by itself at 1 GiB, so that a broken limit cannot take the machine down.
  attempt("for (int i = 0; i < 1024; ++i) { memset(malloc(1 << 20), 1, 1 << 20); usleep(500); }",
          "#include <unistd.h>");
  EXPECT_TRUE(ends_with(run("casebook check --memory-limit 200"), 1,
                        "passed its memory limit of 200 MiB, in Scale."));
  edit("cases/case01_scale/case.toml", "[check]", "[check]\nmemory_mib = 300");
  EXPECT_TRUE(ends_with(run("mkdir room; cp -r work room/a; casebook grade room; cat room/*.xml"),
                        0, "memory limit of 300 MiB"));
}

TEST_F(BoundsOfACheck, AResetDuringItLeavesTheCaseUnsolved) {
  attempt(
      R"(system("touch \"$SIGNS/running\"; until [ -e \"$SIGNS/go\" ]; do sleep 0.05; done");)");
  EXPECT_TRUE(ends_with(run("SIGNS=$PWD casebook check & await test -e running\n"
                            "casebook reset 1; touch go; wait $!"),
                        0, "was reset during this check"));
  EXPECT_TRUE(ends_with(run("casebook list"), 0, "0 of 1 case solved"));
  EXPECT_TRUE(ends_with(run("cp cases/*/fixed.cu work/case01_scale/broken.cu\n"
                            "casebook check && casebook list"),
                        0, "1 of 1 case solved"));
}

TEST_F(BoundsOfACheck, OnATerminalCaptureAsksBeforeItReplacesCurrentEvidence) {
  if (run("command -v script").code != 0) GTEST_SKIP() << "there is no `script` to make a terminal";
  const auto answering = [&](const std::string& answer) {
    return run("echo " + answer + " | script -qec 'casebook capture 1' /dev/null");
  };
  EXPECT_THAT(answering("n").out, Not(HasSubstr("[y/N]")));
  const std::string log = "cases/case01_scale/evidence/runs/cpu-simulator.output.txt";
  write(log, "kept");
  EXPECT_TRUE(ends_with(answering("n"), 2, "casebook check case01 -o PACK"));
  EXPECT_EQ(read(log), "kept");
  EXPECT_TRUE(ends_with(answering("y"), 1, "Captured on"));
  EXPECT_NE(read(log), "kept");
}

TEST_F(Bounds, AnUneditedHeaderFollowsItsCaseAndAnEditedOneStays) {
  EXPECT_EQ(run(std::string("casebook start 1\n") + update_header + "casebook start 1").err, "");
  EXPECT_THAT(read(header_copy), HasSubstr("Updated"));
  EXPECT_FALSE(exists("work/case01_scale/backups"));
  write(header_copy, "mine");
  EXPECT_TRUE(ends_with(run(std::string(update_header) + "casebook start 1"), 0,
                        "Your kernel.hpp differs"));
  EXPECT_EQ(read(header_copy), "mine");
  run("casebook reset 1");
  EXPECT_EQ(read("work/case01_scale/backups/kernel.1.hpp"), "mine");
}

TEST_F(Bounds, AReleasedHeaderIsKnownByItsHashInAWorkspaceOfFormat1) {
  const std::string setup = std::string("rm -rf work\n") + start_in_format_1;
  run(setup + "(cd cases; sha256sum */kernel.hpp >released.sha256)\n" + update_header);
  EXPECT_THAT(run("touch work/*/*; casebook start 1").err, Not(HasSubstr("kernel.hpp")));
  EXPECT_THAT(read(header_copy), HasSubstr("Updated"));
  EXPECT_FALSE(exists("work/case01_scale/backups"));
  run(setup + "echo mine >" + header_copy + "\n" + update_header + "casebook start 1");
  EXPECT_EQ(read(header_copy), "mine\n");
}

TEST_F(Bounds, AnOldHeaderWithNoHashFollowsAndIsKeptAsABackup) {
  const std::string before = read("cases/case01_scale/kernel.hpp");
  run(std::string(start_in_format_1) + "touch -d yesterday work/*/*\n" + update_header +
      "casebook start 1");
  EXPECT_THAT(read(header_copy), HasSubstr("Updated"));
  EXPECT_EQ(read("work/case01_scale/backups/kernel.1.hpp"), before);
}

TEST_F(Bounds, HintAndSolutionWorkOnAReadOnlyWorkspace) {
  // Root may write anywhere, until it gives up that right.
  const std::string casebook =
      geteuid() == 0 ? "setpriv --bounding-set=-dac_override --inh-caps=-dac_override casebook "
                     : "casebook ";
  if (run(casebook + "start 1").code != 0) GTEST_SKIP() << "root cannot give up its rights here";
  run("chmod -R a-w work");
  const Outcome hint = run(casebook + "hint");
  EXPECT_TRUE(ends_with(hint, 0, "Hint 1 of 3 a nudge"));
  EXPECT_TRUE(ends_with(hint, 0, "could not be recorded"));
  EXPECT_TRUE(ends_with(hint, 0, "hint case01 --up-to 2"));
  EXPECT_TRUE(ends_with(run(casebook + "hint --up-to 2"), 0, "Hint 2 of 3 the place"));
  EXPECT_TRUE(ends_with(run(casebook + "solution 1"), 0, "show case01 --review --page 4"));
  EXPECT_EQ(run(update_header + casebook + "start 1").code, 0);
  run("chmod -R u+w work");
}

TEST_F(Bounds, DeepNestingIsRefusedInEveryFile) {
  const std::string key = repeated("a.", 40'000) + "a";
  const std::string lists = repeated("[", 10'000) + repeated("]", 10'000);
  const auto expect_refused = [&](const std::string& file, const std::string& text,
                                  const std::string& command) {
    write(file, text);
    EXPECT_TRUE(ends_with(run("casebook " + command), 2, "nested too deeply")) << file;
    EXPECT_EQ(read(file), text);
  };
  run("casebook import \"$FIXTURES/logs/race.log\" -o pack");
  for (const std::string& notes :
       {key + " = 1", "[" + key + "]", "x = {" + key + " = 1}", repeated("'#'. ", 40'000) + "a = 1",
        "title = '''a''''\nheadline = \"\\\"\" # '\n" + key + " = 1"}) {
    expect_refused("pack/notes.toml", notes, "show pack");
  }
  expect_refused("pack/pack.json", R"({"format": 1, "x": )" + lists + "}", "show pack");
  expect_refused("log", R"({"casebook_simulator": "start", "x": )" + lists + "}\n", "show log");
  expect_refused("cases/case01_scale/case.toml", key + " = 1", "start 1");
  run("cp \"$FIXTURES\"/cases/*/case.toml cases/case01_scale");
  expect_refused("work/progress.json", R"({"format": 1, "cases": {}, "x": )" + lists + "}",
                 "start 1");
}

TEST_F(Bounds, DotsInTextAreNoNesting) {
  const std::string dots = repeated("a.", 100);
  run("casebook import \"$FIXTURES/logs/race.log\" -o pack");
  write("pack/notes.toml", "# " + dots + "\ntitle = '" + dots + "'\nheadline = \"\\\"" + dots +
                               "\"\nexplanation = \"\"\"\n\"" + dots + "\"\"\"\"\n");
  EXPECT_EQ(run("casebook show pack").code, 0);
}

}  // namespace
}  // namespace casebook::testing
