#include <algorithm>

#include "end_to_end/sandbox.hpp"

namespace casebook::testing {
namespace {

using Check = CudaSandbox;
using CheckOnGpu = MockGpuSandbox;

TEST_F(Check, TheBrokenKernelFailsAtItsLine) {
  const Outcome check = run("casebook check");
  EXPECT_TRUE(ends_with(check, 1, "FAIL Out-of-bounds read at broken.cu:5."));
  EXPECT_THAT(check.out, HasSubstr("work/case01_scale/broken.cu:5"));
  EXPECT_THAT(check.out, HasSubstr("if (i <= count)"));
  EXPECT_THAT(check.out, HasSubstr("casebook hint"));
  EXPECT_THAT(check.out, Not(HasSubstr("compiling")));
}

TEST_F(Check, AFixPassesShowsItsPrintsAndSolvesTheCase) {
  add_second_case();
  attempt("printf(\"count is %d\\x1b[2J\\n\", count);", "#include <cstdio>");
  // Whatever the environment says, every test runs.
  const Outcome check = run("GTEST_FILTER=-* GTEST_TOTAL_SHARDS=9 casebook check -o mine");
  EXPECT_TRUE(ends_with(check, 0, "PASS 2 tests passed"));
  EXPECT_THAT(check.out, HasSubstr("count is 40\\x1b[2J"));
  EXPECT_THAT(check.out, HasSubstr("casebook start case02"));
  EXPECT_TRUE(ends_with(run("casebook list"), 0, "1 of 2 cases solved"));
  EXPECT_TRUE(ends_with(run("casebook show mine --json"), 0, "count is 3"));
}

TEST_F(Check, AnotherFileWithCrlfAndItsOwnHeaderPassesButSolvesNothing) {
  write("else where/mine.h", "#define GUARD <\n");
  const Outcome check =
      run("sed 's/i < /i GUARD /; 1a #include \"mine.h\"' cases/case01_scale/fixed.cu |"
          "  sed 's/$/\\r/' >'else where/$(touch x) `y`.cu'\n"
          "casebook check 1 --json --file else*/*.cu");
  EXPECT_TRUE(ends_with(check, 0, R"("verdict":"pass")"));
  EXPECT_THAT(check.out, HasSubstr(R"("backend":"cpu")"));
  EXPECT_THAT(check.out, HasSubstr(R"({"name":"Scale.Few","status":"passed")"));
  EXPECT_THAT(check.out, HasSubstr(R"("findings":[])"));
  EXPECT_TRUE(ends_with(run("casebook list"), 0, "0 of 1 case solved"));
}

TEST_F(Check, CompilerErrorsPointIntoTheLearnersFile) {
  attempt("undeclared();");
  EXPECT_TRUE(ends_with(run("casebook check"), 1,
                        "work/case01_scale/broken.cu:8: identifier \"undeclared\" is undefined"));
}

TEST_F(Check, ManyWrongValuesLeaveTheVerdictOnTheScreen) {
  write("cases/case01_scale/test.cpp",
        read("cases/case01_scale/test.cpp") +
            R"(TEST_F(Scale, Noisy) { FAIL() << "first" << std::string(99, '\n') << "last"; })");
  attempt("");
  const Outcome check = run("casebook check");
  EXPECT_TRUE(ends_with(check, 1, "... and more"));
  EXPECT_LE(std::count(check.out.begin(), check.out.end(), '\n'), 24);
}

TEST_F(Check, ALeakFailsThoughEveryTestPasses) {
  attempt("void* lost; cudaMalloc(&lost, 4);");
  const Outcome check = run("casebook check --json");
  EXPECT_TRUE(ends_with(check, 1, R"("kind":"leak")"));
  EXPECT_THAT(check.out, HasSubstr(R"("line":8)"));
}

TEST_F(Check, WhatTheSimulatorLacksIsNotJudged) {
  attempt("cudaFreeArray(nullptr);");
  EXPECT_TRUE(ends_with(run("casebook check"), 3, "cudaFreeArray"));
}

TEST_F(Check, WatchSurvivesASaveByRename) {
  const Outcome watch =
      run("casebook watch --json >verdicts & await grep -q '\"fail\"' verdicts\n"
          "cp cases/case01_scale/fixed.cu new; mv new work/case01_scale/broken.cu\n"
          "await grep -q '\"pass\"' verdicts; kill -INT $!; wait $! && wc -l <verdicts");
  EXPECT_EQ(watch.code, 0);
  EXPECT_EQ(watch.out, "2\n");
}

TEST_F(Check, DoctorTriesAWholeCheck) {
  EXPECT_TRUE(ends_with(run("casebook doctor"), 0, "the fix of case01 passes on the CPU"));
  EXPECT_TRUE(ends_with(run("CASEBOOK_NVCC=absent casebook doctor"), 3, "PROBLEM nvcc"));
}

TEST_F(Check, AskingForAMissingGpuExitsWith3) {
  const Outcome check = run("casebook check --on gpu --json");
  EXPECT_TRUE(ends_with(check, 3, R"("verdict":"not_judged")"));
  EXPECT_THAT(check.out, HasSubstr("No devices were found"));
}

TEST_F(CheckOnGpu, RunsEachToolAndCountsARacecheckWarning) {
  replay("racecheck",
         "========= COMPUTE-SANITIZER\n"
         "========= Warning: Race reported between Write access at k()+0xc0 in broken.cu:4\n"
         "=========     and Read access at k()+0xd0 in broken.cu:5 [256 hazards]\n=========\n"
         "========= RACECHECK SUMMARY: 1 hazard displayed (0 errors, 1 warning)\n");
  const Outcome check = run("casebook check --json");
  EXPECT_TRUE(ends_with(check, 1, R"("kind":"race")"));
  EXPECT_THAT(check.out, HasSubstr(R"("backend":"gpu")"));
  EXPECT_THAT(read("gpu/calls"), HasSubstr("[--leak-check][full]"));
}

TEST_F(CheckOnGpu, ALostDeviceJudgesNothingAndProvesNoWrongFix) {
  write("gpu/lost", "");
  EXPECT_TRUE(ends_with(run("casebook check"), 3, "The GPU cannot be used"));
  EXPECT_TRUE(ends_with(run("casebook verify --only wrong/"), 3, " 0 ok"));
}

TEST_F(CheckOnGpu, ParallelJobsTakeTurnsOnTheDevice) {
  write("gpu/slow", "");
  EXPECT_TRUE(ends_with(run("casebook verify --jobs 4"), 1, "should fail"));
  EXPECT_FALSE(exists("gpu/shared"));
}

TEST_F(CheckOnGpu, TooLittleMemoryIsNotTheLearnersFault) {
  replay("memcheck",
         "========= COMPUTE-SANITIZER\n"
         "========= Program hit cudaErrorMemoryAllocation (error 2) due to \"out of memory\" on "
         "CUDA API call to cudaMalloc.\n=========\n========= ERROR SUMMARY: 1 error\n");
  const Outcome check = run("casebook check");
  EXPECT_TRUE(ends_with(check, 3, "The GPU has too little free memory"));
  EXPECT_THAT(check.out, HasSubstr("--on cpu"));
}

TEST_F(CheckOnGpu, AutoTakesTheSimulatorWhereTheSanitizerDoesNotWork) {
  replay("probe",
         "========= COMPUTE-SANITIZER\n========= Error: Device not supported.\n"
         "========= ERROR SUMMARY: 1 error\n");
  EXPECT_TRUE(ends_with(run("casebook check"), 1, "on the CPU simulator"));
  EXPECT_TRUE(ends_with(run("casebook check --on gpu"), 3, "Device not supported"));
}

}  // namespace
}  // namespace casebook::testing
