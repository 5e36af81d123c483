// A run that leaves something out is never clean, and everything that shows it says so.
#include "end_to_end/sandbox.hpp"

namespace casebook::testing {
namespace {

class Partial : public CudaSandbox {
 protected:
  /// Builds tests/end_to_end/fixtures/programs/gaps.cu as ./gaps.
  Outcome build_gaps() const {
    return run(
        "cd \"$TMPDIR\"; cp \"$FIXTURES/programs/gaps.cu\" .\n"
        "nvcc -g -lineinfo -cudart shared -no-compress -arch=compute_75 -Xlinker "
        "--enable-new-dtags "
        "gaps.cu -o gaps -ldl && cp gaps \"$OLDPWD\"");
  }

  Outcome capture(const std::string& scenario, const std::string& flags = "") const {
    return run("casebook capture --on cpu --force -o pack " + flags + " -- ./gaps " + scenario);
  }

  void expect_everywhere(const std::string& words) const {
    for (const std::string command :
         {"show pack --page 1", "show pack --page 2", "show pack --page 3", "show pack --page 4",
          "show pack --json", "export pack --format html", "export pack --format markdown",
          "export pack --format sarif"}) {
      EXPECT_TRUE(ends_with(run("casebook " + command + " 2>/dev/null"), 0, words)) << command;
    }
    EXPECT_TRUE(ends_with(run("casebook show pack --json"), 0, R"("clean": false)"));
    EXPECT_TRUE(ends_with(run("casebook export pack --format sarif"), 0,
                          R"("executionSuccessful": false)"));
  }
};

using PartialOnGpu = MockGpuSandbox;

// One test, since the build takes longer than all of its runs.
TEST_F(Partial, WhatTheSimulatorLeavesOutIsSaid) {
  if (run("command -v nvcc").code != 0) GTEST_SKIP() << "nvcc is not on the PATH";
  ASSERT_TRUE(ends_with(build_gaps(), 0, ""));
  EXPECT_TRUE(ends_with(capture("nothing"), 0, "no errors"));

  EXPECT_TRUE(
      ends_with(capture("overrun", "--kernel fill --block 0,0,0"), 3, "the run was partial"));
  expect_everywhere("Only block");
  EXPECT_TRUE(
      ends_with(capture("overrun", "--kernel fill --block 4,0,0"), 2, "the last grid was (4,1,1)"));
  EXPECT_TRUE(ends_with(capture("overrun", "--kernel absent --block 0,0,0"), 2, "never launched"));
  EXPECT_EQ(capture("overrun").code, 1);
  EXPECT_TRUE(
      ends_with(run("casebook show pack --page 2"), 0, "stopped at the first faulting warp"));
  EXPECT_EQ(run("casebook capture --on cpu -o both -- sh -c './gaps overrun; ./gaps nothing'").code,
            1);

  EXPECT_TRUE(ends_with(capture("load libcuda.so.1"), 3, "the CUDA driver"));
  expect_everywhere("the CUDA driver");
  write("blas.c", "#include <dlfcn.h>\nvoid cublasCreate_v2() { dlopen(\"libcuda.so.1\", 1); }");
  ASSERT_EQ(run("cc -shared -fPIC blas.c -o libcublas.so.0").code, 0);
  EXPECT_TRUE(ends_with(capture("load ./libcublas.so.0"), 3, "the run was partial"));
  expect_everywhere("binary CUDA library");
  EXPECT_TRUE(ends_with(capture("load ./libcublas.so.0 cublasCreate_v2"), 3,
                        "cublasCreate_v2 of the binary library libcublas.so.0"));

  EXPECT_TRUE(ends_with(capture("early_start"), 3, "does not check that overlap"));
  EXPECT_TRUE(ends_with(capture("attribute"), 3, "attribute cudaDevAttrPciBusId"));
  EXPECT_TRUE(ends_with(capture("l2"), 3, "attribute cudaDevAttrMaxPersistingL2CacheSize"));
  EXPECT_TRUE(ends_with(capture("quick_exit"), 3, "no exit handlers"));
  EXPECT_EQ(capture("sleep", "--timeout 1").code, 3);
  expect_everywhere("did not finish within 1 s");
  EXPECT_EQ(capture("fields").code, 0);
  EXPECT_THAT(read("pack/runs/cpu-simulator.output.txt"), HasSubstr("bus -1, casebook.device0"));
  EXPECT_TRUE(ends_with(capture("read_only"), 3, "cudaHostRegisterReadOnly"));
  EXPECT_TRUE(ends_with(capture("wide_tile"), 3, "block_tile_memory, which needs sm_80"));
  EXPECT_TRUE(ends_with(capture("pool_leak"), 1, "1 error"));
}

TEST_F(Partial, CodeForANewerArchitectureIsNotJudged) {
  write("in/fast.h", "#if __CUDA_ARCH__ >= 900\n__device__ int fast() { return 1; }\n#endif\n");
  write("app.cu", "#include \"in/fast.h\"\nint main() { cudaFree(nullptr); }\n");
  EXPECT_EQ(run("casebook capture app.cu -o pack").code, 3);
  expect_everywhere("has code for");
  EXPECT_EQ(run("casebook capture app.cu -o new --nvcc-flag=-arch=compute_90").code, 0);
}

TEST_F(Partial, AFixIsAlsoTestedAsBuiltForEachArchitectureThatItSinglesOut) {
  attempt("");
  edit(learner_file, "  if (i < count) values[i] *= 2;",
       "#if __CUDA_ARCH__ >= 900\n  if (i < count) values[i] += values[i] + 0 * count;\n"
       "#elif __CUDA_ARCH__ >= 800\n  if (i < count) values[i] *= __reduce_max_sync(1U << i % 32, "
       "2);\n"
       "#else\n  if (i < count) values[i] *= 2;\n#endif");
  const Outcome right = run("casebook check");
  EXPECT_TRUE(ends_with(right, 0, "a build for sm_75 leaves out. A build for sm_80 passes too"));
  EXPECT_TRUE(ends_with(right, 0, "A build for sm_90 passes too"));
  edit(learner_file, "0 * count", "count");
  EXPECT_TRUE(ends_with(run("casebook check"), 1, "It shows only in a build for sm_90"));
}

TEST_F(Partial, CodeForAnOlderArchitectureIsNoGap) {
  attempt("", "#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 600\n__device__ int slow;\n#endif");
  EXPECT_TRUE(ends_with(run("casebook check"), 0, "PASS"));
}

TEST_F(Partial, AFixThatNeedsANewerArchitectureIsToldWhich) {
  attempt("", "__global__ void sum(int* p) { *p = __reduce_add_sync(~0U, *p); }");
  EXPECT_TRUE(ends_with(run("casebook check"), 1, "needs sm_80, and the case is built for sm_75"));
  attempt("", R"(__global__ void wait() { asm volatile("cp.async.wait_all;"); })");
  EXPECT_TRUE(ends_with(run("casebook check"), 3, "needs sm_80, and the build is for sm_75"));
}

TEST_F(PartialOnGpu, SoIsARunThatTheSanitizerFilters) {
  EXPECT_TRUE(ends_with(
      run("casebook capture -o pack --sanitizer-flag=--launch-count --sanitizer-flag=1 -- true"), 3,
      "checked only some launches"));
}

}  // namespace
}  // namespace casebook::testing
