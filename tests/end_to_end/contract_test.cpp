// What the harness gives a case's tests: large inputs, samples, growth and remarks; and mutants.
#include "end_to_end/sandbox.hpp"

namespace casebook::testing {
namespace {

constexpr const char* test_file = "cases/case01_scale/test.cpp";

/// Doubles two billion values, which are 0x01010101 each.
constexpr const char* large_test = R"(
TEST_F(Scale, LargeAsReported) {
  auto values = harness::DeviceBuffer<int>::uninitialized(2'000'000'000);
  values.fill_bytes(1);
  const harness::Sample sample("two billion", {{1'234'567, 0, 0}},
                               [&] { scale(values.data(), 2'000'000'000); });
}
)";

class Contract : public CudaSandbox {
 protected:
  void add_test(const std::string& test) const { write(test_file, read(test_file) + test); }
};

TEST_F(Contract, ALargeInputIsSampledAndTheVerdictSaysHow) {
  add_test(large_test);
  attempt("");
  const Outcome check = run("casebook check");
  EXPECT_TRUE(ends_with(check, 0, "3 tests passed"));
  EXPECT_TRUE(ends_with(check, 0, "of 62500001 blocks (the first, the last, the reported, and"));
  EXPECT_TRUE(ends_with(run("casebook check --json"), 0, R"("samples":["two billion: )"));
}

TEST_F(Contract, AFaultInTheReportedBlockAloneFails) {
  add_test(large_test);
  attempt("");
  edit(learner_file, "if (i <", "if (blockIdx.x == 1234567) values[-1] = 0; if (i <");
  EXPECT_TRUE(ends_with(run("casebook check"), 1, "in block (1234567,0,0)"));
}

TEST_F(Contract, ASampleFollowsAGridStrideLoopToItsEnd) {
  add_test(large_test);
  attempt("stride<<<256, 256>>>(values, count); return;",
          "__global__ void stride(int* v, int n) { for (long i = blockIdx.x * 256 + threadIdx.x; "
          "i < n; i += 65536) v[i < 1999000000 ? i : -i] *= 2; }");
  EXPECT_TRUE(ends_with(run("casebook check"), 1, "in block (255,0,0)"));
}

TEST_F(Contract, ATestThatCannotJudgeGivesNoPass) {
  add_test(R"(TEST_F(Scale, Large) { harness::cannot_judge("The sample ended early."); })");
  attempt("");
  EXPECT_TRUE(ends_with(run("casebook check"), 3, "NOT JUDGED The sample ended early."));
}

TEST_F(Contract, LargeTestsWaitForTheCheapOnes) {
  add_test(large_test);
  const Outcome check = run("casebook check");
  EXPECT_TRUE(ends_with(check, 1, "not run Scale.LargeAsReported"));
  EXPECT_THAT(check.err, Not(HasSubstr("large inputs")));
}

TEST_F(Contract, NothingIsJudgedThatDependsOnBlocksLeftOut) {
  add_test(large_test);
  // In a whole run every index is valid. In a sample most keep a value that leads far outside.
  attempt(
      "int* table; cudaMalloc(&table, 4ULL * count); cudaMemset(table, 0x7f, 4ULL * count);"
      "fill<<<count / 32 + 1, 32>>>(table, count); use<<<1, 1>>>(table, count, values);"
      "cudaFree(table);",
      "__global__ void fill(int* t, int n) { int i = blockIdx.x * 32 + threadIdx.x; if (i < n) "
      "t[i] = 0; }"
      "__global__ void use(int* t, int n, int* v) { v[t[n / 3]] = v[0]; }");
  EXPECT_TRUE(ends_with(run("casebook check"), 0, "2 of 3 launches needed what was left out"));
}

TEST_F(Contract, ASampleComparesWhatItWrote) {
  add_test(R"(
TEST_F(Scale, LargeFill) {
  const auto out = harness::DeviceBuffer<int>::poisoned(2'000'000'000);
  const harness::Sample sample("a fill", {}, [&] { number(out.data(), 2'000'000'000); });
  harness::expect_right(sample.compare(out, [](std::size_t i) { return int(i); },
                                       [](std::size_t i) { return harness::text("value ", i); }));
})");
  edit(test_file, "using Scale", "void number(int* out, int count);\nusing Scale");
  attempt(
      "",
      "__global__ void count_up(int* out) { int i = blockIdx.x * 32 + threadIdx.x; out[i] = i; }"
      "void number(int* out, int count) { count_up<<<count / 32, 32>>>(out); }");
  EXPECT_TRUE(ends_with(run("casebook check"), 0, "PASS"));
  edit(learner_file, "out[i] = i;", "out[i] = float(i);");
  EXPECT_TRUE(ends_with(run("casebook check"), 1, "values differ from the CPU reference"));
}

TEST_F(Contract, WhatGrowsFromCallToCallFailsThoughItIsFreedAtTheEnd) {
  add_test(R"(
TEST_F(Scale, HoldsNoMore) {
  const harness::DeviceBuffer<int> values(std::vector<int>(3, 0));
  harness::expect_no_growth("3 values", [&] { scale(values.data(), 3); });
})");
  const std::string keeper =
      "struct { void* all[99]; int n; } kept; struct End { ~End() { while (kept.n) "
      "cudaFree(kept.all[--kept.n]); } };";
  const std::string take = "{ cudaMalloc(&kept.all[kept.n++], 8); static End end; }";
  attempt("if (kept.n == 0) " + take, keeper);
  EXPECT_TRUE(ends_with(run("casebook check"), 0, "PASS"));
  attempt(take + "cudaEvent_t e; cudaEventCreate(&e); cudaStream_t s; cudaStreamCreate(&s);",
          keeper);
  const Outcome check = run("casebook check");
  for (const std::string what : {"bytes of CUDA memory", "streams", "events"}) {
    EXPECT_TRUE(ends_with(check, 1, "3 values: the " + what + " in use grow from call to call"));
  }
}

TEST_F(Contract, ATestSeesCallsAndLaunchesAndCanRemarkOnAPass) {
  add_test(R"(
TEST_F(Scale, Waits) {
  const harness::DeviceBuffer<int> values(std::vector<int>(40, 0));
  const harness::Calls calls = harness::calls_made_by([&] { scale(values.data(), 40); });
  ASSERT_EQ(calls.launches.size(), 1U);
  EXPECT_EQ(calls.launches[0].blocks(), 2);
  if (calls.count("cudaDeviceSynchronize") != 0) harness::remark("It waits for the whole device.");
})");
  attempt("");
  EXPECT_TRUE(ends_with(run("casebook check --json"), 0, R"("remarks":[])"));
  attempt("cudaDeviceSynchronize();");
  EXPECT_TRUE(ends_with(run("casebook check"), 0, "Remark It waits for the whole device."));
}

TEST_F(Contract, ASurvivingMutantNeedsATestOrAReason) {
  EXPECT_TRUE(ends_with(run("casebook verify --mutants 1"), 0, "2 mutants: 2 killed"));
  edit("cases/case01_scale/fixed.cu", "{ scale_kernel<<<",
       "{ cudaDeviceSynchronize(); scale_kernel<<<");
  EXPECT_TRUE(
      ends_with(run("casebook verify --mutants 1 --only wait"), 1, "SURVIVED line 8: drop a wait"));

  const std::string record =
      "[[harmless]]\nline = 8\nwhy = 'The stream orders it.'\nbecomes = 'void scale(int* values, "
      "int count) { cudaError_t(); scale_kernel<<<count / 32 + 1, 32>>>(values, count); }'\n";
  write("solutions/case01_scale/mutants.toml", record);
  EXPECT_TRUE(ends_with(run("casebook verify --mutants --json"), 0, R"("fate": "harmless")"));
  edit("solutions/case01_scale/mutants.toml", "line = 8", "line = 7");
  EXPECT_TRUE(ends_with(run("casebook verify --mutants"), 1, "on line 7, which is no mutant"));
}

TEST_F(Contract, TestsThatFailTheFixKillNoMutant) {
  add_test("TEST_F(Scale, Never) { FAIL(); }");
  EXPECT_TRUE(ends_with(run("casebook verify --mutants"), 1, "fixed.cu does not pass"));
}

using ContractOnGpu = MockGpuSandbox;

TEST_F(ContractOnGpu, NoMutantAndNoFixThatIsWrongByTheRulesAloneGoesToIt) {
  EXPECT_TRUE(ends_with(run("casebook verify --mutants --on gpu"), 2, "only on the simulator"));
  edit("cases/case01_scale/case.toml", "[expect.gpu]",
       "[expect]\nwrong_by_rules_alone = ['stop-early']\n[expect.gpu]");
  EXPECT_TRUE(ends_with(run("casebook verify --only wrong/"), 0, "wrong by the rules alone"));
  EXPECT_THAT(read("gpu/calls"), Not(HasSubstr("./test")));
  EXPECT_TRUE(ends_with(run("casebook verify --only wrong/ --on cpu"), 0, "stop-early fails"));
}

TEST_F(ContractOnGpu, AFixThatIsWrongOnlyWithANewerToolkitIsNotRun) {
  edit("cases/case01_scale/case.toml", "[expect.gpu]",
       "[[expect.wrong_from]]\npatch = 'stop-early'\ncuda = 99\n[expect.gpu]");
  EXPECT_TRUE(ends_with(run("casebook verify --only wrong/ --on cpu"), 0, "only from CUDA 99"));
  edit("cases/case01_scale/case.toml", "cuda = 99", "cuda = 12");
  EXPECT_TRUE(ends_with(run("casebook verify --only wrong/ --on cpu"), 0, "stop-early fails"));
}

TEST_F(ContractOnGpu, EveryCaseIsCheckedForLeaks) {
  edit("cases/case01_scale/case.toml", R"("memcheck", "racecheck")", R"("racecheck")");
  EXPECT_TRUE(ends_with(run("casebook check"), 0, "PASS"));
  EXPECT_THAT(read("gpu/calls"), HasSubstr("[--leak-check][full]"));
}

TEST_F(ContractOnGpu, LargeInputsThatDoNotFitGoToTheSimulator) {
  write(test_file, read(test_file) + "TEST_F(Scale, Large) { expect_doubled(999); }");
  replay("large",
         "========= COMPUTE-SANITIZER\n"
         "========= Program hit cudaErrorMemoryAllocation (error 2) due to \"out of memory\" on "
         "CUDA API call to cudaMalloc.\n=========\n========= ERROR SUMMARY: 1 error\n");
  EXPECT_TRUE(ends_with(run("casebook check"), 1, "Out-of-bounds read at broken.cu:5"));
  attempt("");
  EXPECT_TRUE(ends_with(run("casebook check"), 0, "so the simulator ran them"));
}

}  // namespace
}  // namespace casebook::testing
