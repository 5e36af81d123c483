#include <cmath>
#include <map>
#include <nlohmann/json.hpp>

#include "sandbox.hpp"
#include "support/text.hpp"
#include "testing/paths.hpp"

namespace casebook::testing {
namespace {

using ::testing::AllOf;

class Inspecting : public CudaSandbox {
 protected:
  void use_shipped_cases() { environment_["CASEBOOK_CASES"] = source_dir() / "cases"; }
};

TEST_F(Inspecting, JsonHasEachStepWithWhatItSet) {
  const Outcome outcome = run(
      R"(casebook inspect "$FIXTURES/programs/stepping.cu" --kernel add_up --thread 3,0,0 --json -- 5)");
  ASSERT_EQ(outcome.code, 0) << outcome.err;
  const auto json = nlohmann::json::parse(outcome.out);
  EXPECT_EQ(json["kernel"], "add_up");
  EXPECT_EQ(json["thread"], nlohmann::json({3, 0, 0}));
  EXPECT_EQ(json["complete"], true);
  std::map<std::string, std::vector<std::string>> values;
  for (const auto& step : json["steps"]) {
    EXPECT_EQ(step["file"], "stepping.cu");
    for (const auto& [name, value] : step["values"].items()) values[name].push_back(value);
  }
  using ::testing::ElementsAre;
  EXPECT_THAT(values["span.first"], ElementsAre("3"));
  EXPECT_THAT(values["span.last"], ElementsAre("5"));
  EXPECT_THAT(values["sum"], ElementsAre("0", "22", "46"));
}

TEST_F(Inspecting, APipeOfCommandsFollowsABadReadIntoAnEarlierLaunch) {
  write("commands",
        "\xEF\xBB\xBFprint i\r\nround 6\r\nnonsense\r\nnext\r\n"
        "print i\r\norigin cells[5]\r\nprint blockIdx.x\r\ninfo cuda kernels");
  const Outcome outcome =
      run(R"(casebook inspect "$FIXTURES/programs/stepping.cu" -- 9 <commands)");
  EXPECT_TRUE(ends_with(outcome, 0, "cells[8]: outside its 8 elements"));
  EXPECT_THAT(outcome.out,
              AllOf(HasSubstr("$1 = 8\n"), HasSubstr("Round 6"),
                    HasSubstr("Thread (1,0,0) of block (1,0,0) wrote cells[5] at stepping.cu:11"),
                    HasSubstr("$3 = 1\n"), HasSubstr("*      0    1  (2,1,1)")));
  EXPECT_THAT(outcome.err, HasSubstr("Undefined command: \"nonsense\""));
}

TEST_F(Inspecting, ACaseTakesTheLearnersCopyAndTheirSizes) {
  ASSERT_EQ(run("casebook start case01").code, 0);
  edit(learner_file, "const int i = ", "const int i = 1 + ");
  EXPECT_TRUE(ends_with(run("echo 'p i - threadIdx.x' | casebook inspect count=40"), 0, "$1 = 33"));
  edit(learner_file, "1 + ", "1 + ;");
  EXPECT_TRUE(ends_with(run("casebook inspect </dev/null"), 1, "does not compile"));
}

TEST_F(Inspecting, AShippedCaseNeedsNoCompilerUntilAnotherBlockIsAskedFor) {
  use_shipped_cases();
  environment_["CASEBOOK_NVCC"] = "/no/such/nvcc";
  const Outcome outcome = run("printf 'cuda block 0\\nprint plane\\n' | casebook inspect case01");
  EXPECT_TRUE(ends_with(outcome, 0, "$1 = 36"));
  EXPECT_THAT(outcome.err, HasSubstr("nvcc"));
  EXPECT_TRUE(
      ends_with(run("casebook inspect case02 </dev/null"), 0, "The fault is gone in this build"));
}

TEST_F(Inspecting, ALaterWindowOfALongRunHasTheValuesFromBefore) {
  environment_["LONG"] = source_dir() / "benchmarks/recorder/block.cu";
  write("commands", "print rounds\norigin cells[255]\n");
  const Outcome outcome = run(R"(casebook inspect "$LONG" --window 2 -- 8000 <commands)");
  EXPECT_TRUE(ends_with(outcome, 0, "This is window 2 of 2."));
  EXPECT_THAT(outcome.out, AllOf(HasSubstr("$1 = 8000\n"), HasSubstr("in an earlier window.")));
}

TEST_F(Inspecting, ARefusedLaunchHasNoSteps) {
  use_shipped_cases();
  EXPECT_TRUE(ends_with(run("casebook inspect case08"), 0, "No kernel ran"));
  EXPECT_TRUE(ends_with(run("casebook inspect case08 --json"), 0, R"("steps":[])"));
}

TEST_F(Inspecting, BadRequestsNameTheirCause) {
  use_shipped_cases();
  EXPECT_TRUE(
      ends_with(run("casebook inspect case12 --thread 32,0,0"), 2, "the block is (32,1,1)"));
  EXPECT_TRUE(ends_with(run("casebook inspect case12 --block x"), 2, "must be a number"));
  EXPECT_TRUE(ends_with(run("casebook inspect case12 sizes=3"), 2, "sizes"));
  EXPECT_TRUE(ends_with(run("casebook inspect case12 --on gpu"), 2, "cuda-gdb"));
  EXPECT_TRUE(
      ends_with(run(R"(casebook inspect "$FIXTURES/logs/race.log")"), 2, "holds no program"));
  EXPECT_TRUE(ends_with(run("casebook inspect case12 </dev/zero"), 2, "at most 4000 characters"));
}

/// By command: the line that it stopped on, and each `name = number` that it printed.
using Facts = std::map<std::string, double>;

std::vector<Facts> facts_by_command(std::string_view transcript) {
  std::vector<Facts> commands;
  for (const std::string_view line : split_lines(transcript)) {
    if (line.starts_with('+')) commands.emplace_back();
    const std::size_t equals = line.find(" = ");
    const bool is_source = !line.empty() && line[0] >= '1' && line[0] <= '9';
    if (commands.empty() || (!is_source && equals == line.npos)) continue;
    const std::string text(is_source ? line : line.substr(equals + 3));
    char* end = nullptr;
    const double number = std::strtod(text.c_str(), &end);
    if (is_source) {
      commands.back()["line"] = number;
    } else if (*end == '\0' && !text.starts_with("0x")) {
      commands.back()[line.starts_with('$') ? "$" : std::string(line.substr(0, equals))] = number;
    }
  }
  return commands;
}

class LikeCudaGdb : public Inspecting, public ::testing::WithParamInterface<const char*> {};

TEST_P(LikeCudaGdb, TheSameCommandsGiveTheSameLinesAndValues) {
  use_shipped_cases();
  const std::string name = GetParam();
  const std::string transcript = read_file(fixtures_folder() / "cuda_gdb" / (name + ".txt"));
  std::string commands;
  for (const std::string_view line : split_lines(transcript)) {
    if (line.starts_with('+')) commands.append("echo +\n").append(line.substr(1)).append("\n");
  }
  write("commands", commands);
  const Outcome outcome =
      run("casebook inspect " + name + " --block 0,0,0 --thread 0,0,0 <commands");
  const std::vector<Facts> ours = facts_by_command(outcome.out);
  const std::vector<Facts> theirs = facts_by_command(transcript);
  ASSERT_EQ(ours.size(), theirs.size()) << outcome.out << outcome.err;

  int compared = 0;
  for (std::size_t command = 0; command < ours.size(); ++command) {
    for (const auto& [what, value] : theirs[command]) {
      const auto found = ours[command].find(what);
      // cuda-gdb also prints the program's own output, and variables that are not yet set.
      ASSERT_TRUE(what != "line" || found != ours[command].end()) << "command " << command;
      if (found == ours[command].end()) continue;
      EXPECT_NEAR(found->second, value, 1e-6 * std::abs(value)) << what << ", command " << command;
      ++compared;
    }
  }
  EXPECT_GE(compared, 14);
  RecordProperty("compared", compared);
}

INSTANTIATE_TEST_SUITE_P(OnAnH100, LikeCudaGdb,
                         ::testing::Values("case02", "case12", "case16", "case17"));

}  // namespace
}  // namespace casebook::testing
