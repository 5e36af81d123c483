// Programs as people build them: in several files, for an architecture, or by their own tools.
#include "end_to_end/sandbox.hpp"

namespace casebook::testing {
namespace {

using Recipes = CudaSandbox;
using Builds = CudaSandbox;
using BuildsOnGpu = MockGpuSandbox;

/// 3 * (0 + ... + 127) + 128 * (100 + 5 + 2000) + 2 * 128
constexpr const char* project_sum = "294080";
constexpr const char* out_of_memory_log =
    "========= COMPUTE-SANITIZER\n"
    "========= Program hit cudaErrorMemoryAllocation (error 2) due to \"out of memory\" on CUDA "
    "API call to cudaMalloc.\n=========\n========= ERROR SUMMARY: 1 error\n";

TEST_F(Recipes, APackOfSeveralLinkedFilesCanBeRunAgainWithoutThem) {
  const Outcome capture =
      run("cp -r \"$FIXTURES/programs/project\" .; cd project; mv include 'my $headers'; cd src\n"
          "casebook capture main.cu kernels/scale.cu report.cpp -I '../my $headers' -rdc "
          "-D 'TITLE=\"a, $(b)\"' -o ../../pack -- overrun");
  EXPECT_TRUE(ends_with(capture, 1, "at scaled in scale.cu:12 by thread (0,0,0) in block (2,0,0)"));
  EXPECT_THAT(read("pack/runs/cpu-simulator.output.txt"), HasSubstr("a, $(b) = 0"));
  EXPECT_TRUE(exists("pack/source/my $headers/scale.cuh"));
  EXPECT_TRUE(ends_with(run("casebook show pack --json"), 0, R"("target":"compute_80")"));
  EXPECT_EQ(run("grep -rF -e \"$TMPDIR\" -e casebook- pack").out, "");
  EXPECT_TRUE(ends_with(run("rm -r project; casebook inspect pack --block 1,0,0 --json"), 0,
                        R"("index":"64")"));
}

TEST_F(Builds, AProgramThatTheUserBuiltRunsOrIsToldTheOneSettingToChange) {
  if (run("command -v nvcc").code != 0) GTEST_SKIP() << "nvcc is not on the PATH";
  ASSERT_TRUE(ends_with(run(R"(cd "$TMPDIR"; cp -r "$FIXTURES/programs/project/." .
    nvcc -dc -arch=sm_80 -Xfatbin -compress-all -Iinclude '-DTITLE="sum"' src/*.c* src/*/*.cu &&
    nvcc -arch=sm_80 *.o -o static &&
    nvcc -arch=sm_80 *.o -o shared -cudart shared -Xlinker --enable-new-dtags &&
    echo '__global__ void k() {} int main() { k<<<1, 1>>>(); }' >k.cu &&
    nvcc -gencode arch=compute_80,code=sm_80 k.cu -o real -cudart shared -Xlinker --enable-new-dtags &&
    cp static shared real "$OLDPWD")"),
                        0, ""));
  const std::string capture = "casebook capture --on cpu --force -o pack -- ";
  EXPECT_TRUE(ends_with(run(capture + "./shared"), 0, "built for compute_80"));
  EXPECT_THAT(read("pack/runs/cpu-simulator.output.txt"), HasSubstr(project_sum));
  EXPECT_TRUE(ends_with(run(capture + "./shared overrun"), 1, "Build with `-lineinfo`"));
  EXPECT_TRUE(ends_with(run(capture + "./static"), 3, "Link with `-cudart shared`"));
  EXPECT_TRUE(ends_with(run(capture + "sh -c './shared; ./static; true'"), 3, "static CUDA"));
  EXPECT_TRUE(ends_with(run(capture + "./real"), 3, "set CMAKE_CUDA_ARCHITECTURES to 80"));
}

TEST_F(Builds, AnErrorIsShownInTheFileThatHasIt) {
  write("a.cpp", "int helper() { return oops; }");
  write("b.cu", "int main() {}");
  EXPECT_TRUE(
      ends_with(run("casebook capture a.cpp b.cu -o pack"), 1, "1 | int helper() { return oops"));
}

TEST_F(Recipes, WhatCannotBeHonouredIsRefusedByName) {
  write("a.cu", "int main() {}");
  for (const auto& [words, message] : std::vector<std::pair<std::string, std::string>>{
           {"a.cu --arch sm_81", "cannot build for sm_81"},
           {"a.cu -arch=ampere", "\"ampere\" is not an architecture"},
           {"a.cu --arch sm_80 -arch=sm_75", "keep one of them"},
           {"a.cu -dlto", "cannot honour -dlto"},
           {"a.cu -I absent", "-I absent: there is no such folder"},
           {"a.cu ./a.cu", "./a.cu is named twice"},
           {"a.cu a.h", "a.h is not a source file"},
           {"1 -DN=4", "-DN=4 is for source files"},
           {"--arch sm_80 -- true", "true is built already"}}) {
    EXPECT_TRUE(ends_with(run("casebook capture -o pack " + words), 2, message)) << words;
  }
}

TEST_F(BuildsOnGpu, AFileIsBuiltForThatGpu) {
  write(
      "a.cu",
      "#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ != 900\n#error another\n#endif\nint main() {}");
  EXPECT_TRUE(
      ends_with(run("casebook capture a.cu --tool memcheck -o pack"), 0, "built for sm_90"));
  EXPECT_TRUE(ends_with(run("casebook show pack --page 1"), 0, "sm_90"));
  EXPECT_THAT(read("gpu/calls"), HasSubstr("[--target-processes][all]"));
}

TEST_F(BuildsOnGpu, ACaseThatNeedsANewerGpuRunsOnTheSimulatorAndSaysWhy) {
  write("gpu/architecture", "75");
  const std::string settings = "cases/case01_scale/case.toml";
  write(settings, read(settings) + "\n[build]\narchitecture = \"sm_80\"\n");
  attempt("", "#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ != 800\n#error another\n#endif");
  const std::string reason = "case01 needs sm_80, and the Mock GPU is sm_75";
  EXPECT_TRUE(ends_with(run("casebook check"), 0, reason + ", so it ran on the simulator"));
  EXPECT_TRUE(ends_with(run("casebook check --on gpu"), 3, reason));
  write("a.cu", "int main() {}");
  EXPECT_TRUE(
      ends_with(run("casebook capture a.cu --arch sm_80 -o pack"), 2, "cannot run code for sm_80"));
}

TEST_F(BuildsOnGpu, AskingForTooMuchMemoryIsAFindingUnlessOthersHoldIt) {
  replay("memcheck", out_of_memory_log);
  write("gpu/memory", "20, 8000\n");
  EXPECT_TRUE(ends_with(run("casebook capture -o pack -- true"), 1, "has free (7980 MiB)"));
  write("gpu/memory", "7000, 8000\n");
  EXPECT_TRUE(ends_with(run("casebook capture -o busy -- true"), 3, "other programs hold 7000"));
  attempt("void* p; cudaMalloc(&p, -4L * count);");
  EXPECT_TRUE(ends_with(run("casebook check"), 1, "cudaErrorMemoryAllocation"));
}

TEST_F(BuildsOnGpu, TheSanitizerBesideNvccComesFirst) {
  replay("memcheck", "========= COMPUTE-SANITIZER\n========= ERROR SUMMARY: 0 errors\n");
  EXPECT_TRUE(ends_with(run(R"(mkdir toolkit; cp tools/nvidia-smi toolkit/nvcc
    mv tools/compute-sanitizer toolkit; ln -s /bin/false tools/compute-sanitizer
    CASEBOOK_SANITIZER= CASEBOOK_NVCC=$PWD/toolkit/nvcc casebook capture -o pack -- true)"),
                        0, "no errors"));
}

TEST_F(BuildsOnGpu, UnderWslARefusalNamesTheScriptThatEndsIt) {
  replay("memcheck",
         "========= COMPUTE-SANITIZER\n========= Error: Device not supported.\n"
         "========= ERROR SUMMARY: 1 error\n");
  EXPECT_TRUE(ends_with(run("WSL_DISTRO_NAME=Ubuntu casebook capture -o pack -- true"), 3,
                        "run EnableDebuggerInterface.bat"));
}

}  // namespace
}  // namespace casebook::testing
