#include <gmock/gmock.h>

#include <set>

#include "evidence/frame_judge.hpp"
#include "evidence/simulator_log.hpp"
#include "simulator/running/simulated_run.hpp"
#include "support/text.hpp"
#include "testing/paths.hpp"
#include "workshop/system/process.hpp"

namespace casebook::testing {
namespace {

namespace switches = evidence::simulator_log;
using evidence::Kind;
using ::testing::HasSubstr;

constexpr const char* runtime_programs = "tests/simulator/runtime/programs";

SimulatedRun run_of(const std::string& program, const std::string& scenario,
                    const std::map<std::string, std::string>& environment = {}) {
  return simulate(binary_dir() / runtime_programs / program, scenario, environment);
}

int line_in(const std::string& program, const std::string& comment) {
  return line_holding(source_dir() / runtime_programs / (program + ".cu"), "// " + comment);
}

void expect_clean(const SimulatedRun& run, const std::string& output) {
  EXPECT_EQ(run.status, 0) << run.errors;
  EXPECT_TRUE(evidence::is_clean(run.log)) << run.log.log;
  EXPECT_EQ(run.output, output);
}

void expect_not_judged(const SimulatedRun& run, const std::string& what, int line) {
  EXPECT_EQ(run.status, 3);
  EXPECT_FALSE(run.log.complete);
  EXPECT_THAT(run.errors, HasSubstr(what));
  const evidence::Unsupported unsupported = run.log.unsupported.value_or(evidence::Unsupported{});
  EXPECT_THAT(unsupported.what, HasSubstr(what));
  EXPECT_EQ(unsupported.where.line, line);
}

/// Each as `name@@version`.
std::set<std::string> exports_of(const std::string& library) {
  const std::string table =
      workshop::run_process({.arguments = {CASEBOOK_NM, "-D", "--defined-only", library}}).output;
  std::set<std::string> names;
  for (const std::string_view line : split_lines(table))
    names.emplace(line.substr(line.rfind(' ')));
  return names;
}

TEST(Runtime, ExportsWhatTheRealOneDoesAndItsHooks) {
  const std::set<std::string> real = exports_of(CASEBOOK_REAL_RUNTIME);
  EXPECT_GT(real.size(), 300U);
  std::set<std::string> own = exports_of(CASEBOOK_STAND_IN_RUNTIME);
  EXPECT_EQ(std::erase_if(own, [](const auto& name) { return contains(name, "InjectionNvtx"); }),
            2U);
  EXPECT_GT(std::erase_if(own, [](const auto& name) { return contains(name, "__ubsan_"); }), 0U);
  EXPECT_EQ(
      std::erase_if(own, [](const auto& name) { return contains(name, "casebook_wrong_output"); }),
      1U);
  EXPECT_EQ(own, real);
}

TEST(Runtime, NamesAnUnsupportedFunctionAndKeepsTheOutputSoFar) {
  const SimulatedRun run = run_of("host", "array");
  expect_not_judged(run, "cudaFreeArray", line_in("host", "the unsupported call"));
  EXPECT_EQ(run.output, "before\n");
}

TEST(Runtime, NamesAnUnsupportedInstruction) {
  expect_not_judged(run_of("host", "texture"), "tex",
                    line_in("host", "the unsupported instruction"));
}

TEST(Runtime, RunsCompressedCode) {
  const SimulatedRun run = run_of("compressed", "");
  EXPECT_TRUE(evidence::is_clean(run.log));
  EXPECT_EQ(run.log.provenance.target, "compute_75");
}

TEST(Runtime, CountsErrorsBeyondThePrintLimit) {
  for (const auto& [limit, printed] : {std::pair{"", 100U}, {"7", 7U}, {"0", 150U}}) {
    const SimulatedRun run =
        run_of("host", "many_errors", {{switches::print_limit_variable, limit}});
    EXPECT_EQ(run.log.findings.size(), printed);
    EXPECT_EQ(run.log.reported_errors, 150U);
  }
}

TEST(Runtime, KeepsItsFindingsWhenTheProgramCrashes) {
  const SimulatedRun run = run_of("host", "error_then_crash");
  EXPECT_EQ(run.log.findings.size(), 1U);
  EXPECT_FALSE(run.log.complete);
}

TEST(Runtime, ReportsAFaultsErrorOnceWhenTheHostWaits) {
  const SimulatedRun run = run_of("host", "calls_after_a_fault");
  EXPECT_EQ(run.output,
            "cudaGetLastError(): cudaSuccess\n"
            "cudaDeviceSynchronize(): cudaErrorIllegalAddress\n"
            "cudaDeviceSynchronize(): cudaErrorIllegalAddress\n"
            "cudaDeviceReset(): cudaSuccess\n"
            "cudaDeviceSynchronize(): cudaSuccess\n");
  ASSERT_EQ(run.log.findings.size(), 2U) << run.log.log;
  EXPECT_EQ(run.log.findings[0].kind, Kind::out_of_bounds);
  EXPECT_EQ(run.log.findings[1].kind, Kind::api_error);
  EXPECT_EQ(user_line(run.log.findings[1]), line_in("host", "reveals the fault"));
}

TEST(Runtime, ShowsAnEndlessLoopAlsoWithinASmallBudget) {
  const SimulatedRun run = run_of("host", "endless", {{switches::budget_variable, "5000"}});
  ASSERT_FALSE(run.log.findings.empty());
  EXPECT_EQ(run.log.findings[0].kind, Kind::deadlock);
  EXPECT_EQ(user_line(run.log.findings[0]), line_in("host", "the endless loop"));
}

TEST(Runtime, OutlivesTheProgramsStaticObjects) {
  expect_clean(run_of("host", "static_destructor"), "cudaFree(values): cudaSuccess\n");
}

TEST(Runtime, LetsOnlyTheFirstProcessEndTheLog) { expect_clean(run_of("host", "forks"), ""); }

TEST(Runtime, ServesManyThreads) {
  expect_clean(run_of("host", "threads"), "values\t50 50 50 50 50 50 50 50 \n");
}

TEST(Runtime, SharesManagedMemoryWithTheHost) { expect_clean(run_of("host", "managed"), "42\n"); }

TEST(Runtime, TakesNoMemoryForWhatOnlyAMemsetTouches) {
  const SimulatedRun run = run_of("host", "untouched_gigabytes");
  ASSERT_TRUE(evidence::is_clean(run.log)) << run.errors << run.log.log;
  EXPECT_LT(std::stoi(run.output), 200) << "MiB at the peak, for 10 GiB";
}

TEST(Runtime, RefusesADestroyedStream) {
  EXPECT_THAT(run_of("host", "stale_stream").output, HasSubstr("cudaErrorInvalidResourceHandle"));
}

TEST(Runtime, RefusesAKernelWithTooMuchSharedMemory) {
  EXPECT_THAT(run_of("host", "too_much_shared_memory").output, HasSubstr("cudaErrorInvalidPtx"));
}

TEST(Runtime, GivesTheSameTimesAndAddressesInEveryRun) {
  expect_clean(run_of("host", "timing"), run_of("host", "timing").output);
}

TEST(Runtime, FindsTheLineOfALaunchInOptimisedCode) {
  const SimulatedRun run = run_of("optimised", "inlined_launch");
  ASSERT_EQ(run.log.findings.size(), 1U);
  const evidence::Site& site = *run.log.findings[0].site;
  const evidence::Frame* const launch = evidence::FrameJudge().telling_host_frame(site);
  ASSERT_GE(&site.host_frames.back() - launch, 2);
  EXPECT_EQ(launch[0].line, line_in("optimised", "the inlined launch"));
  EXPECT_EQ(launch[1].line, line_in("optimised", "the call in a lambda"));
  EXPECT_EQ(site.host_frames.back().function, "main");
}

TEST(Runtime, HonoursPerThreadDefaultStreams) {
  const SimulatedRun run = run_of("optimised", "default_stream_is_private");
  ASSERT_EQ(run.log.findings.size(), 1U);
  EXPECT_EQ(run.log.findings[0].kind, Kind::race);
  EXPECT_EQ(user_line(run.log.findings[0]), line_in("optimised", "races with"));
}

TEST(Runtime, TracesARaceBetweenStreamsThroughBothPiecesOfWork) {
  const SimulatedRun run =
      run_of("optimised", "default_stream_is_private", {{switches::trace_variable, "1"}});
  ASSERT_EQ(run.log.findings.size(), 1U);
  std::vector<int> lines;
  for (const evidence::TraceStep& step : run.log.findings[0].site->trace) {
    lines.push_back(step.where.line);
  }
  EXPECT_THAT(lines, ::testing::ElementsAre(line_in("optimised", "the earlier launch"),
                                            line_in("optimised", "the store"),
                                            line_in("optimised", "races with")));
}

SimulatedRun run_one_block(const std::string& scenario, const std::string& kernel,
                           const std::string& block) {
  return run_of("host", scenario,
                {{switches::kernel_variable, kernel}, {switches::block_variable, block}});
}

TEST(OneBlock, RunsAloneAndSaysSo) {
  const SimulatedRun run = run_one_block("four_blocks", "add", "2,0,0");
  EXPECT_EQ(run.output, "values\t0 0 1 0 \n");
  EXPECT_THAT(run.log.partial,
              ::testing::ElementsAre(HasSubstr("Only block (2,0,0) of tools::add ran")));
  EXPECT_FALSE(evidence::is_clean(run.log));
}

TEST(OneBlock, IsNotBlamedForWhatTheOthersWouldHaveWritten) {
  EXPECT_EQ(run_one_block("fills_fresh_memory", "write_index", "2").log.reported_errors, 0U);
}

TEST(OneBlock, IsNeverCleanIfItDidNotRun) {
  for (const auto& [kernel, complaint] :
       {std::pair{"subtract", "kernel 'subtract'"}, {"add", "block (4,0,0)"}}) {
    const SimulatedRun run = run_one_block("four_blocks", kernel, "4,0,0");
    EXPECT_EQ(run.status, 2);
    EXPECT_THAT(run.errors, HasSubstr(complaint));
    EXPECT_FALSE(evidence::is_clean(run.log));
  }
}

TEST(Switches, AreRefusedByNameWhenMalformed) {
  for (const auto& [variable, value] : {std::pair{switches::block_variable, "1,2,3,4"},
                                        {switches::block_variable, "1,,2"},
                                        {switches::budget_variable, "0"},
                                        {switches::print_limit_variable, "-1"}}) {
    const SimulatedRun run = run_of("host", "four_blocks", {{variable, value}});
    EXPECT_EQ(run.status, 2) << value;
    EXPECT_THAT(run.errors, HasSubstr(variable));
  }
}

TEST(Switches, NameALogThatCannotBeWritten) {
  const SimulatedRun run = run_of("host", "four_blocks", {{switches::log_variable, "missing/log"}});
  EXPECT_EQ(run.status, 3);
  EXPECT_THAT(run.errors, HasSubstr("missing/log"));
}

}  // namespace
}  // namespace casebook::testing
