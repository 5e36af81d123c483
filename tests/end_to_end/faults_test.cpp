// Each fault gets a clear message and the right exit code, never a pass, and loses no work.

#include "end_to_end/sandbox.hpp"

namespace casebook::testing {
namespace {

using Fault = CudaSandbox;
using WorkspaceFault = Sandbox;

constexpr const char* c_headers = "#include <unistd.h>\n#include <cstdio>\n#include <cstdlib>";

TEST_F(Fault, AnEmptyFile) {
  write(learner_file, "");
  EXPECT_TRUE(ends_with(run("casebook check"), 1, "broken.cu is empty"));
}

TEST_F(Fault, ABinaryFile) {
  write(learner_file, std::string("\177ELF\0\1\377", 7));
  EXPECT_TRUE(ends_with(run("casebook check"), 1, "not a text file"));
}

TEST_F(Fault, AKernelThatNeverEndsNamesItsLine) {
  attempt("spin<<<1, 1>>>(values);", "__global__ void spin(volatile int* p) { while (*p) {} }");
  EXPECT_TRUE(ends_with(run("casebook check"), 1, "at broken.cu:2."));
}

TEST_F(Fault, HostCodeThatNeverEnds) {
  attempt("for (;;) pause();", c_headers);
  EXPECT_TRUE(ends_with(run("casebook check --timeout 1"), 1, "did not finish within 1 s"));
}

TEST_F(Fault, AFakeSummaryAndAnEarlyExit) {
  attempt(R"(puts("[  PASSED  ] 2 tests.\n========= ERROR SUMMARY: 0 errors\npassed\ndone");
             exit(0);)",
          c_headers);
  EXPECT_TRUE(ends_with(run("casebook check"), 1, "exited with code 0, in Scale.Few"));
}

TEST_F(Fault, AnExitBeforeMain) {
  attempt("", std::string(c_headers) + "\n[[gnu::constructor(200)]] void leave() { _exit(0); }");
  EXPECT_TRUE(ends_with(run("casebook check"), 1, "before its first test"));
}

TEST_F(Fault, CodeThatFiltersTheTests) {
  attempt("", std::string(c_headers) + R"(
      int sharded = setenv("GTEST_TOTAL_SHARDS", "2", 1) + setenv("GTEST_SHARD_INDEX", "0", 1);)");
  EXPECT_TRUE(ends_with(run("casebook check"), 1, "1 of 2 tests did not run"));
}

TEST_F(Fault, AFloodOfOutput) {
  attempt("for (;;) puts(\"flood flood flood flood flood flood flood flood flood\");", c_headers);
  const Outcome check = run("casebook check");
  EXPECT_TRUE(ends_with(check, 1, "flooded its output"));
  EXPECT_LT(check.out.size(), 10'000U);
}

TEST_F(Fault, CtrlCAndKill9LeaveNoProcessBehind) {
  attempt(R"(if (fork() == 0) { FILE* f = fopen(getenv("MARK"), "w");
                                fprintf(f, "%d", getpid()); fclose(f); }
             for (;;) pause();)",
          c_headers);
  const std::string before = read(learner_file);
  for (const auto& [signal, code] : {std::pair{"INT", 130}, {"KILL", 137}}) {
    const Outcome check = run(std::string("rm -f mark; signal=") + signal + R"sh(
        gone() { ! grep -q '^State:.[^Z]' "/proc/$(<mark)/status"; }
        MARK=$PWD/mark casebook check & await test -s mark
        kill -$signal $!; wait $!; code=$?; await gone; exit $code)sh");
    EXPECT_EQ(check.code, code) << check.err;
  }
  EXPECT_EQ(read(learner_file), before);
  EXPECT_TRUE(ends_with(run("casebook list"), 0, "started"));
}

TEST_F(Fault, TwoChecksAtOnceAndThenAChangedNvcc) {
  attempt("");
  environment_["XDG_CACHE_HOME"] = folder_ / "cache";
  const Outcome both = run("casebook check & casebook check && wait $!");
  EXPECT_EQ(both.code, 0) << both.out << both.err;
  EXPECT_EQ(both.err.find("compiling test.cpp"), both.err.rfind("compiling test.cpp"));

  // With nothing of the old nvcc's to use, it finds that the new one cannot compile the test.
  write("new-nvcc",
        "#!/bin/sh\n[ $1 = --version ] && exec nvcc $1\necho 'nvcc fatal : a new nvcc'; exit 1\n");
  const Outcome changed = run("chmod +x new-nvcc; CASEBOOK_NVCC=./new-nvcc casebook check");
  EXPECT_TRUE(ends_with(changed, 3, "a new nvcc"));
  EXPECT_THAT(changed.err, HasSubstr("compiling test_main.cpp"));
}

TEST_F(Fault, AnNvccOfAnotherMajorVersion) {
  write("nvcc", "#!/bin/sh\necho 'Cuda compilation tools, release 99.0, V99.0.1'\n");
  EXPECT_TRUE(ends_with(run("chmod +x nvcc; CASEBOOK_NVCC=./nvcc casebook check"), 3,
                        "the simulator was built for another"));
}

TEST_F(Fault, AFullDiskUnderTheCompiler) {
  write("nvcc",
        "#!/bin/sh\n[ $1 = --version ] && exec nvcc $1\necho 'No space left on device'; exit 1\n");
  EXPECT_TRUE(ends_with(run("chmod +x nvcc; CASEBOOK_NVCC=./nvcc casebook check"), 3,
                        "No space left on device"));
}

TEST_F(WorkspaceFault, NoNvcc) {
  EXPECT_TRUE(ends_with(run("CASEBOOK_NVCC=absent casebook check"), 3, "setup --conda"));
}

TEST_F(WorkspaceFault, AFullDiskInAReset) {
  write(learner_file, "mine");
  EXPECT_TRUE(ends_with(run("trap '' XFSZ; ulimit -f 0; casebook reset 1"), 3, "cannot write"));
  EXPECT_EQ(read(learner_file), "mine");
}

TEST_F(WorkspaceFault, AFullDiskUnderTheOutput) {
  EXPECT_TRUE(ends_with(run("casebook list >/dev/full"), 3, "No space left on device"));
}

TEST_F(WorkspaceFault, ADamagedProgressFileIsSetAside) {
  write(learner_file, "mine");
  write("work/progress.json", "{\"format\": 1, \"cas");
  EXPECT_TRUE(ends_with(run("casebook start 1"), 0, "progress.json is damaged"));
  EXPECT_EQ(read("work/backups/progress.1.json"), "{\"format\": 1, \"cas");
  EXPECT_EQ(read(learner_file), "mine");
  EXPECT_EQ(run("casebook list").err, "");
}

TEST_F(WorkspaceFault, AProgressFileOfALaterReleaseIsLeftAlone) {
  write("work/progress.json", "{\"format\": 2}");
  EXPECT_TRUE(ends_with(run("casebook start"), 2, "newer Casebook"));
  EXPECT_EQ(read("work/progress.json"), "{\"format\": 2}");
}

TEST_F(WorkspaceFault, ADamagedPackStopsNoExercise) {
  write("cases/case01_scale/evidence/pack.json", "{");
  EXPECT_TRUE(ends_with(run("casebook show 1"), 2, "pack.json"));
  EXPECT_TRUE(ends_with(run("casebook start && casebook hint"), 0, "a nudge"));
}

TEST_F(WorkspaceFault, ACaseUpdatedUnderTheLearner) {
  run("casebook start");
  edit("cases/case01_scale/broken.cu", "const int i", "int i");
  EXPECT_EQ(run("casebook start").err, "");
  EXPECT_EQ(read(learner_file), read("cases/case01_scale/broken.cu"));

  write(learner_file, "mine");
  edit("cases/case01_scale/broken.cu", "int i", "const int i");
  EXPECT_TRUE(ends_with(run("casebook start"), 0, "has been updated since you started"));
  EXPECT_EQ(read(learner_file), "mine");
}

TEST_F(WorkspaceFault, AnEditedHeaderIsPointedOut) {
  write("work/case01_scale/kernel.hpp", "mine");
  EXPECT_TRUE(ends_with(run("casebook start"), 0, "Your kernel.hpp differs"));
}

}  // namespace
}  // namespace casebook::testing
