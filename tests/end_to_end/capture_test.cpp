#include "end_to_end/sandbox.hpp"

namespace casebook::testing {
namespace {

using Capture = CudaSandbox;
using CaptureOnGpu = MockGpuSandbox;

constexpr const char* faulty_program = R"(#include <cstdio>
__global__ void put(int* p) { p[blockIdx.x] = 1; }
int main(int argc, char** argv) {
  std::printf("word = %s\n", argv[1]);
  int* p;
  cudaMalloc(&p, 8);
  put<<<4, 1>>>(p);
  cudaFree(p);
})";

TEST_F(Capture, AFileBecomesAPackWithNoPathOfThisMachine) {
  write("src/bug.cu", faulty_program);
  const Outcome capture =
      run("casebook capture src/bug.cu -o pack --kernel put --block 3,0,0 -- '$(a) b;'");
  EXPECT_TRUE(ends_with(capture, 1, "at put in bug.cu:2 by thread (0,0,0) in block (3,0,0)"));
  EXPECT_TRUE(exists("pack/runs/cpu-simulator.recording"));
  EXPECT_TRUE(ends_with(run("rm -r src; casebook show pack"), 0, "p[blockIdx.x] = 1"));
  EXPECT_TRUE(ends_with(run("casebook show pack --json"), 0, "word = $(a) b;"));
  EXPECT_EQ(run("grep -rF -e \"$TMPDIR\" -e casebook- pack").out, "");
}

TEST_F(Capture, AFileThatDoesNotCompileLeavesNoPack) {
  write("bug.cu", "int main() { oops; }");
  EXPECT_TRUE(ends_with(run("casebook capture bug.cu -o pack"), 1, "bug.cu:1: identifier"));
  EXPECT_FALSE(exists("pack"));
}

TEST_F(Capture, AProgramThatDoesNotLoadTheSimulatorIsNotClean) {
  EXPECT_TRUE(ends_with(run("casebook capture -o pack -- true"), 3, "did not load the simulator"));
  EXPECT_FALSE(exists("pack"));
}

TEST_F(Capture, BadUsage) {
  EXPECT_TRUE(ends_with(run("casebook capture -o pack"), 2, "say what to capture"));
  EXPECT_TRUE(ends_with(run("casebook capture a.cu"), 2, "-o PACK"));
  EXPECT_TRUE(ends_with(run("casebook capture -o pack -- ./absent"), 2, "no program ./absent"));
  EXPECT_TRUE(ends_with(run("casebook capture 1 --kernel k"), 2, "--block"));
  EXPECT_TRUE(ends_with(run("casebook capture 1 --kernel k --block 1,x"), 2, "X,Y,Z"));
  EXPECT_TRUE(
      ends_with(run("casebook capture 1 --kernel k --block 1,2,3 --on gpu"), 2, "--on cpu"));
}

TEST_F(CaptureOnGpu, AProgramRunsUnderAllFourToolsWithItsOutputApart) {
  replay("racecheck", captured_log("race"));
  const Outcome capture = run("casebook capture -o pack --json -- echo --tool '*' 'a  b'");
  EXPECT_TRUE(ends_with(capture, 1, "race"));
  EXPECT_THAT(capture.out, HasSubstr("--tool * a  b\\n"));
  EXPECT_EQ(run("cut -d] -f2 gpu/calls | tr -d '[\n'").out, "memcheckracecheckinitchecksynccheck");
}

TEST_F(CaptureOnGpu, AKernelWithNoFileLeadsToThePythonLineThatLaunchedIt) {
  replay("memcheck", captured_log("cupy"));
  write("faulty.py", "\n\n\n\n\nlaunch(the_kernel)\n");
  EXPECT_TRUE(ends_with(run("casebook capture -o pack --tool memcheck -- true"), 1, "faulty.py:6"));
  EXPECT_TRUE(ends_with(run("casebook show pack"), 0, "launch(the_kernel)"));
}

TEST_F(CaptureOnGpu, OnlyForceReplacesAPack) {
  const std::string command = "casebook capture --tool memcheck -o pack";
  EXPECT_TRUE(ends_with(run(command + " -- echo first"), 0, "no errors"));
  EXPECT_TRUE(ends_with(run(command + " -- echo second"), 2, "--force"));
  EXPECT_TRUE(ends_with(run("casebook show pack --json"), 0, "first"));
  EXPECT_TRUE(ends_with(run(command + " --force -- false"), 1, "exited with code 1"));
}

TEST_F(CaptureOnGpu, AnInterruptionLeavesNoPack) {
  const Outcome capture =
      run("casebook capture -o pack -- sleep 100 & await test -s gpu/calls; kill -INT $!; wait $!");
  EXPECT_TRUE(ends_with(capture, 130, "interrupted"));
  EXPECT_FALSE(exists("pack"));
}

TEST_F(CaptureOnGpu, ACaseRunsUnderEveryToolAndOneThatIsTooSlowSaysSo) {
  replay("memcheck", captured_log("tail"));
  write("gpu/initcheck.hangs", "");
  EXPECT_TRUE(ends_with(run("casebook capture 1 --timeout 3 -o pack"), 1,
                        "did not finish within 3 s, and was stopped"));
  EXPECT_EQ(run("cd pack/runs; echo *.output.txt").out,
            "gpu-initcheck.output.txt gpu-memcheck.output.txt gpu-plain.output.txt "
            "gpu-racecheck.output.txt gpu-synccheck.output.txt\n");
  EXPECT_THAT(read("gpu/calls"), HasSubstr("[synccheck][--print-limit][8]"));
  EXPECT_TRUE(
      ends_with(run("casebook show pack --json | sed -n 1,5p"), 0, R"("tool": "memcheck")"));
  EXPECT_TRUE(ends_with(run("casebook capture 1 --tool synccheck -o one; ls one/runs | wc -l"), 0,
                        "make a page to share 2"));
}

TEST_F(CaptureOnGpu, CasesThatAreCapturedAtOnceTakeTurns) {
  add_second_case();
  run("casebook capture 1 --tool memcheck -o warm");
  write("gpu/slow", "");
  run("for n in 1 2; do casebook capture $n --tool memcheck -o pack$n & done; wait");
  EXPECT_TRUE(exists("pack1/pack.json") && exists("pack2/pack.json"));
  EXPECT_FALSE(exists("gpu/shared"));
}

TEST_F(CaptureOnGpu, ACaseKeepsItsNotesAndTheOtherBackEndsRuns) {
  replay("memcheck", captured_log("tail"));
  write("cases/case01_scale/evidence/notes.toml", "title = 'Mine'\n");
  EXPECT_TRUE(ends_with(run("casebook capture 1 --on cpu"), 1, "in block (1,0,0)"));
  EXPECT_TRUE(ends_with(run("casebook capture 1; casebook capture 1"), 1, "4 errors"));
  EXPECT_TRUE(
      ends_with(run("casebook verify --only evidence"), 0,
                "current: memcheck, racecheck, initcheck, synccheck, plain run, simulator "));
  EXPECT_EQ(read("cases/case01_scale/evidence/notes.toml"), "title = 'Mine'\n");

  edit("cases/case01_scale/kernel.hpp", "Doubles", "Scales");
  EXPECT_TRUE(ends_with(run("casebook capture 1 --on cpu"), 1, "capture there too"));
  EXPECT_TRUE(ends_with(run("casebook verify --only evidence"), 1, "kernel.hpp changed"));
}

}  // namespace
}  // namespace casebook::testing
