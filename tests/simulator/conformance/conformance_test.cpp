// Runs each scenario on the simulator, and compares it with what a real GPU did.
#include <gmock/gmock.h>

#include <algorithm>
#include <optional>
#include <set>

#include "evidence/logs/read_log.hpp"
#include "evidence/names.hpp"
#include "evidence/simulator_log.hpp"
#include "simulator/conformance/comparison.hpp"
#include "simulator/running/simulated_run.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "testing/paths.hpp"
#include "workshop/system/process.hpp"

namespace casebook::testing {
namespace {

namespace fs = std::filesystem;

constexpr const char* suite = "tests/simulator/conformance";

fs::path built_programs() { return binary_dir() / suite / "programs"; }
fs::path recordings() { return source_dir() / suite / "recorded"; }
std::string up_to_first_dot(const std::string& name) { return name.substr(0, name.find('.')); }

/// A file under recorded/: the program's output, then the sanitizer's log.
struct Recording {
  fs::path file;

  std::string program() const { return file.parent_path().filename(); }
  std::string scenario() const { return up_to_first_dot(file.filename()); }
  fs::path source() const {
    return source_dir() / suite / "programs" / (up_to_first_dot(program()) + ".cu");
  }
  std::string text() const {
    if (file.extension() != ".xz") return read_file(file);
    return workshop::run_process({.arguments = {"xz", "-dc", file}, .kept_output = 16 << 20})
        .output;
  }
};

void PrintTo(const Recording& recording, std::ostream* out) { *out << recording.file.string(); }

std::vector<Recording> all_recordings() {
  std::vector<Recording> found;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(recordings())) {
    if (entry.is_regular_file() && entry.path().parent_path() != recordings()) {
      found.push_back({entry.path()});
    }
  }
  std::sort(found.begin(), found.end(), [](auto& a, auto& b) { return a.file < b.file; });
  return found;
}

/// What a comment `// scenario: kind` says of its line. It can go on with `, simulator only` or
/// with `, KIND on a GPU`.
struct Fault {
  int line;
  std::string kind;
  std::optional<std::string> gpu_kind;
};

std::optional<Fault> marked_fault(const Recording& recording) {
  const std::string marker = "// " + recording.scenario() + ": ";
  const int line = line_holding(recording.source(), marker);
  if (line == 0) return std::nullopt;
  const std::string code = read_file(recording.source());
  std::string_view rest = std::string_view(code).substr(code.find(marker) + marker.size());
  const std::string_view claim = take_line(rest);
  const std::string kind(claim.substr(0, claim.find(',')));
  if (claim == kind) return Fault{line, kind, kind};
  const std::string_view remark = claim.substr(kind.size() + 2);
  if (remark == "simulator only") return Fault{line, kind};
  return Fault{line, kind, std::string(remark.substr(0, remark.find(' ')))};
}

/// The back ends may name either place of a race or a barrier first.
std::vector<int> lines_of(const evidence::Finding& finding) {
  std::vector<int> lines{user_line(finding)};
  for (const evidence::RelatedPlace& place : finding.site->related) {
    if (place.role != evidence::RelatedPlace::Role::other_access || place.frames.empty()) continue;
    lines.push_back(place.frames.front().line);
  }
  return lines;
}

template <typename Field>
void expect_same_where_both_say(const std::optional<Field>& gpu,
                                const std::optional<Field>& simulator) {
  if (gpu && simulator) {
    EXPECT_EQ(*gpu, *simulator);
  }
}

void expect_same_finding(const evidence::Finding& gpu, const evidence::Finding& simulator) {
  if (gpu.kind == evidence::Kind::race) return;
  expect_same_where_both_say(gpu.space, simulator.space);
  expect_same_where_both_say(gpu.access, simulator.access);
  expect_same_where_both_say(gpu.size, simulator.size);
  expect_same_where_both_say(gpu.site->api_error, simulator.site->api_error);
  // The sanitizer gives no line for an assertion, and the callee's first for a stack overflow.
  std::vector<int> gpu_lines;
  for (const evidence::Frame& frame : gpu.site->device_frames) {
    if (frame.line != 0) gpu_lines.push_back(frame.line);
  }
  if (!gpu_lines.empty()) {
    EXPECT_THAT(lines_of(simulator), ::testing::Contains(::testing::AnyOfArray(gpu_lines)));
  }
}

class Conformance : public ::testing::TestWithParam<Recording> {};

TEST_P(Conformance, MatchesTheGpu) {
  const Recording& recording = GetParam();
  const std::set<std::string> with_bad_shapes{"launch_limits", "bad_nodes",
                                              "calls_during_a_capture"};
  if (CASEBOOK_CUDA_MAJOR < 13 && with_bad_shapes.contains(recording.scenario())) {
    GTEST_SKIP() << "It was recorded with CUDA 13, which changed the error for a bad launch shape.";
  }
  const std::string text = recording.text();
  const std::size_t log_start = text.find("========= ");
  ASSERT_NE(log_start, std::string::npos) << text;
  const evidence::Run gpu = evidence::read_log(text.substr(log_start));
  ASSERT_TRUE(gpu.complete);

  const SimulatedRun run = simulate(built_programs() / recording.program(), recording.scenario());
  if (run.status == skipped_status) GTEST_SKIP() << run.output;
  ASSERT_EQ(run.status, 0) << run.errors;
  EXPECT_TRUE(run.log.complete);
  for (const std::string& difference : differences(text.substr(0, log_start), run.output)) {
    ADD_FAILURE() << difference;
  }

  const std::optional<Fault> fault = marked_fault(recording);
  ASSERT_EQ(gpu.findings.empty(), !fault || !fault->gpu_kind) << gpu.log;
  ASSERT_EQ(run.log.findings.empty(), !fault) << ellipsize(run.log.log, 2000);
  if (!fault) return;
  const evidence::Finding& first = run.log.findings.front();
  EXPECT_EQ(evidence::name_of(first.kind), fault->kind);
  EXPECT_THAT(lines_of(first), ::testing::Contains(fault->line));
  if (!fault->gpu_kind) return;
  EXPECT_EQ(evidence::name_of(gpu.findings.front().kind), *fault->gpu_kind);
  expect_same_finding(gpu.findings.front(), first);
}

/// The values of a program that has a fault may depend on the order, but the finding may not.
TEST_P(Conformance, IsTheSameUnderTheHostileSchedule) {
  const Recording& recording = GetParam();
  const auto run_under = [&](const char* schedule) {
    return simulate(built_programs() / recording.program(), recording.scenario(),
                    {{evidence::simulator_log::schedule_variable, schedule}});
  };
  const SimulatedRun hostile = run_under("hostile");
  ASSERT_EQ(hostile.log.schedule, evidence::Schedule::hostile);
  const SimulatedRun lockstep = run_under("lockstep");
  EXPECT_EQ(hostile.status, lockstep.status);
  ASSERT_EQ(hostile.log.findings.empty(), lockstep.log.findings.empty()) << hostile.log.log;
  if (lockstep.log.findings.empty()) {
    EXPECT_EQ(hostile.output, lockstep.output);
    return;
  }
  EXPECT_EQ(hostile.log.findings[0].kind, lockstep.log.findings[0].kind);
  EXPECT_THAT(lines_of(hostile.log.findings[0]),
              ::testing::Contains(user_line(lockstep.log.findings[0])));
}

INSTANTIATE_TEST_SUITE_P(Recorded, Conformance, ::testing::ValuesIn(all_recordings()),
                         [](const ::testing::TestParamInfo<Recording>& test) {
                           std::string name = test.param.program() + "_" + test.param.scenario();
                           std::replace(name.begin(), name.end(), '.', '_');
                           return name;
                         });

TEST(Recordings, CoverEveryScenario) {
  std::vector<std::string> recorded;
  for (const Recording& recording : all_recordings()) {
    recorded.push_back(recording.program() + " " + recording.scenario());
  }
  std::vector<std::string> written;
  for (const fs::directory_entry& entry : fs::directory_iterator(built_programs())) {
    if (entry.path().extension() == ".o") continue;
    const std::string listing = simulate(entry.path(), "").output;
    for (const std::string_view line : split_lines(listing)) {
      written.push_back(entry.path().filename().string() + " " +
                        std::string(line.substr(0, line.find(' '))));
    }
  }
  EXPECT_THAT(recorded, ::testing::UnorderedElementsAreArray(written))
      << "On a machine with a GPU, build the target record_conformance.";
}

}  // namespace
}  // namespace casebook::testing
