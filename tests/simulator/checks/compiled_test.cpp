// The checks and the trace on what nvcc makes of real source, optimised and under -G.
#include <gmock/gmock.h>

#include "evidence/names.hpp"
#include "evidence/simulator_log.hpp"
#include "simulator/running/simulated_run.hpp"
#include "testing/paths.hpp"

namespace casebook::testing {
namespace {

using ::testing::HasSubstr;

class Compiled : public ::testing::TestWithParam<const char*> {
 protected:
  static SimulatedRun run(const std::string& program, const std::string& scenario, bool traced) {
    return simulate(binary_dir() / "tests/simulator/checks/programs" / (program + GetParam()),
                    scenario, {{evidence::simulator_log::trace_variable, traced ? "1" : "0"}});
  }

  static evidence::Trace trace_of(const std::string& scenario) {
    const SimulatedRun result = run("addresses", scenario, true);
    return result.log.findings.empty() ? evidence::Trace() : result.log.findings[0].site->trace;
  }

  static std::string text_of(const std::string& scenario) {
    std::string text;
    for (const evidence::TraceStep& step : trace_of(scenario)) text += step.text + '\n';
    return text;
  }

  /// "wrap@8", or "none"
  static std::string origin_of(const std::string& scenario) {
    const evidence::Trace trace = trace_of(scenario);
    EXPECT_THAT(trace.size(), ::testing::AllOf(::testing::Ge(3), ::testing::Le(8))) << scenario;
    for (const evidence::TraceStep& step : trace) {
      if (step.mark) return origin(evidence::name_of(*step.mark), step.where.line);
    }
    return "none";
  }

  static std::string origin(std::string_view kind, int line) {
    return std::string(kind) + '@' + std::to_string(line);
  }

  static int line_marked(const std::string& comment) {
    return line_holding(source_dir() / "tests/simulator/checks/programs/addresses.cu",
                        "// " + comment);
  }
};

TEST_P(Compiled, CorrectCodeYieldsNoFinding) {
  const SimulatedRun result = run("correct", "", false);
  EXPECT_EQ(result.output, "4498500 192 191 4\n");
  EXPECT_TRUE(result.log.complete);
  for (const evidence::Finding& finding : result.log.findings) {
    ADD_FAILURE() << finding.site->title << " on line " << user_line(finding);
  }
}

TEST_P(Compiled, TheTraceMarksTheLineThatLostBits) {
  const std::pair<const char*, const char*> scenarios[] = {{"product_wraps", "wrap"},
                                                           {"constant_product_wraps", "wrap"},
                                                           {"unsigned_product_wraps", "wrap"},
                                                           {"sum_wraps_in_long_loop", "wrap"},
                                                           {"wrap_before_division", "wrap"},
                                                           {"wrap_through_local_memory", "wrap"},
                                                           {"parameter_narrows", "narrowing"},
                                                           {"argument_narrows", "narrowing"},
                                                           {"float_saturates", "saturation"},
                                                           {"dangling", "dead_frame"},
                                                           {"freed", "freed"}};
  for (const auto& [scenario, kind] : scenarios) {
    EXPECT_EQ(origin_of(scenario), origin(kind, line_marked(scenario))) << scenario;
  }
}

TEST_P(Compiled, TheTraceBlamesNothingInnocent) {
  for (const char* scenario :
       {"off_by_one", "before_the_start", "negative_offset", "hash_with_wide_mask",
        "hash_with_short_shift", "hash_with_large_modulus", "division_by_constant",
        "unrelated_wrap", "packed_pair", "loaded_index", "long_walk", "shared_overrun",
        "local_overrun", "misaligned_address", "null_pointer"}) {
    EXPECT_EQ(origin_of(scenario), "none") << scenario;
  }
}

TEST_P(Compiled, StepsGiveNamesAndRealValues) {
  EXPECT_THAT(text_of("product_wraps"),
              HasSubstr("row * pitch = 35 * 67108607 = 2348801245, which does not fit a signed "
                        "32-bit integer. It wraps: offset is -1946166051."));
  EXPECT_THAT(text_of("sum_wraps_in_long_loop"), HasSubstr("= 2150000000, which does not fit"));
  EXPECT_THAT(text_of("wrap_before_division"), HasSubstr("it would have been byte 3996, inside"));
  EXPECT_THAT(text_of("division_by_constant"), HasSubstr("column = flat % 7 = 900 % 7 = 4."));
  EXPECT_THAT(text_of("before_the_start"), HasSubstr("threadIdx.x - 1 = 0 - 1 = 4294967295."));
  EXPECT_THAT(text_of("loaded_index"),
              HasSubstr("loads position = 5000000 from byte 0 of an allocation of 4096 bytes, made "
                        "at addresses.cu:" +
                        std::to_string(line_marked("allocates positions"))));
}

TEST_P(Compiled, ARunThatIsNotTracedHasNoSteps) {
  EXPECT_THAT(run("addresses", "product_wraps", false).log.findings.at(0).site->trace,
              ::testing::IsEmpty());
}

INSTANTIATE_TEST_SUITE_P(Builds, Compiled, ::testing::Values("", ".debug"), [](const auto& build) {
  return build.index == 0 ? "Optimised" : "Debug";
});

}  // namespace
}  // namespace casebook::testing
