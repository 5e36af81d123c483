// What `capture` and `check` make of the order of threads, and of kernels that do not end.
#include "end_to_end/sandbox.hpp"

namespace casebook::testing {
namespace {

class Schedules : public CudaSandbox {
 protected:
  /// A program that runs `body` in one warp, and then returns `status`. Both can use `word`.
  void write_program(const std::string& body, const std::string& status = "0") const {
    write("app.cu", "#include <cstdio>\n__managed__ unsigned word;\n__global__ void work() { " +
                        body + " }\nint main() { work<<<1, 32>>>(); cudaDeviceSynchronize(); " +
                        "printf(\"%x\\n\", word); return " + status + "; }\n");
  }

  static constexpr const char* reads_the_mask =
      "const unsigned mask = __activemask(); if (threadIdx.x == 0) word = mask;";
  static constexpr const char* long_loop =
      "unsigned long long x = 1; while (x != word) x = x * 6364136223846793005 + 1;";
};

TEST_F(Schedules, APackSaysThatTheHostileOneShowedTheFault) {
  write_program(reads_the_mask, "word != ~0U");
  EXPECT_TRUE(ends_with(run("casebook capture app.cu -o pack --on cpu"), 1,
                        "exit code 1, under the hostile schedule"));
  EXPECT_THAT(run("casebook show pack --json").out, HasSubstr(R"("schedule": "hostile")"));
  EXPECT_TRUE(ends_with(run("casebook show pack"), 0, "This run had the hostile schedule"));
  EXPECT_EQ(run("casebook capture app.cu -o calm --schedule lockstep").code, 0);
}

TEST_F(Schedules, OutputThatDiffersGetsAWarning) {
  write_program(reads_the_mask);
  EXPECT_TRUE(ends_with(run("casebook capture app.cu -o pack --on cpu"), 0,
                        "printed something else under the hostile schedule"));
  EXPECT_EQ(read("pack/runs/cpu-simulator.output.txt"), "ffffffff\n");
  EXPECT_TRUE(exists("pack/runs/cpu-simulator-2.output.txt"));
}

TEST_F(Schedules, AProgramRunsOnceWhereTheOrderCannotMatter) {
  write_program("atomicAdd(&word, 1);");
  EXPECT_EQ(run("casebook capture app.cu -o pack --on cpu").code, 0);
  EXPECT_FALSE(exists("pack/runs/cpu-simulator-2.output.txt"));
  EXPECT_EQ(run("casebook capture app.cu -o asked --schedule both").code, 0);
  EXPECT_TRUE(exists("asked/runs/cpu-simulator-2.output.txt"));
}

TEST_F(Schedules, AKernelOfThrustsRunsTwiceOnlyForTheAtomicsOfAFunctor) {
  const auto write_with = [&](const std::string& body) {
    write("app.cu",
          "#include <thrust/device_vector.h>\n#include <thrust/for_each.h>\n"
          "#include <thrust/scan.h>\n__device__ int count;\n"
          "struct Visit { __device__ void operator()(int& key) const { " +
              body +
              " } };\n"
              "int main() { thrust::device_vector<int> keys(9000);\n"
              "thrust::for_each(keys.begin(), keys.end(), Visit());\n"
              "thrust::inclusive_scan(keys.begin(), keys.end(), keys.begin()); }\n");
  };
  write_with("key = 1;");
  EXPECT_EQ(run("casebook capture app.cu -o once --on cpu").code, 0);
  EXPECT_FALSE(exists("once/runs/cpu-simulator-2.jsonl"));
  write_with("key = atomicAdd(&count, 1);");
  EXPECT_EQ(run("casebook capture app.cu -o twice --on cpu").code, 0);
  EXPECT_TRUE(exists("twice/runs/cpu-simulator-2.jsonl"));
}

TEST_F(Schedules, ALongKernelShowsItsProgressAndIsNotJudged) {
  write_program(long_loop);
  const Outcome capture = run("casebook capture app.cu -o pack --on cpu --timeout 4");
  EXPECT_TRUE(ends_with(capture, 3, "the kernel may only be long"));
  EXPECT_THAT(capture.err, HasSubstr("\nlaunch 1 (work): 0 of 1 block done"));
  EXPECT_THAT(read("pack/runs/cpu-simulator.jsonl"), Not(HasSubstr("deadlock")));
}

TEST_F(Schedules, AWaitForTheHostIsEndlessOnlyIfNoThreadCanAnswer) {
  const std::string start =
      "#include <unistd.h>\n#include <thread>\n"
      "__global__ void wait(volatile int* flag) { while (*flag == 0) {} }\n"
      "int main() { int* flag; cudaMallocHost(&flag, 4); *flag = 0;\n";
  const std::string end = "wait<<<1, 1>>>(flag); cudaDeviceSynchronize(); cudaFreeHost(flag); }\n";
  write("app.cu", start + end);
  EXPECT_TRUE(ends_with(run("casebook capture app.cu -o pack --on cpu"), 1, "app.cu:3"));
  write("app.cu", start + "std::thread([=] { usleep(300000); *flag = 1; }).detach();\n" + end);
  run("casebook capture app.cu -o answered --on cpu");
  EXPECT_THAT(read("answered/runs/cpu-simulator.jsonl"),
              ::testing::AllOf(HasSubstr("summary"), Not(HasSubstr("deadlock"))));
}

}  // namespace
}  // namespace casebook::testing
