#include <unistd.h>

#include "end_to_end/sandbox.hpp"

namespace casebook::testing {
namespace {

using SharedGpu = MockGpuSandbox;
using SharedTests = CudaSandbox;

constexpr const char* spinning_kernel =
    "__global__ void spin(volatile int* p) { while (*p != -5); }";

TEST_F(SharedGpu, ProcessesWithTheirOwnCachesTakeTurnsAndSaySo) {
  write("gpu/slow", "");
  const Outcome all = run(R"(for n in 1 2 3; do
    XDG_CACHE_HOME=$PWD/cache$n casebook capture --tool memcheck -o pack$n -- true &
  done; wait)");
  EXPECT_TRUE(ends_with(all, 0, "waiting for the GPU"));
  EXPECT_TRUE(ends_with(all, 0, "got the GPU, and running under memcheck"));
  EXPECT_TRUE(exists("pack1/pack.json") && exists("pack2/pack.json") && exists("pack3/pack.json"));
  EXPECT_FALSE(exists("gpu/shared"));
}

TEST_F(SharedGpu, NeitherAKilledHolderNorASuspendedWaiterHoldsUpTheRest) {
  write("gpu/racecheck.hangs", "");
  const Outcome last = run(R"(
    casebook capture --tool racecheck -o first -- true & holder=$!
    await grep -q racecheck gpu/calls
    casebook capture --tool memcheck -o second -- true 2>second.err & waiter=$!
    await grep -q waiting second.err; kill -STOP $waiter
    casebook capture --tool memcheck --timeout 1 -o third -- true 2>third.err & last=$!
    await grep -q 'has it, 1 more ahead' third.err; sleep 1.5
    kill -9 $holder; wait $last; status=$?
    kill -CONT $waiter; wait $waiter && exit $status)");
  EXPECT_EQ(last.code, 0) << last.err << read("third.err");
  EXPECT_TRUE(exists("second/pack.json") && exists("third/pack.json"));
}

TEST_F(SharedGpu, SoDoDifferentUsersWhateverTheirUmask) {
  if (geteuid() != 0 || run("command -v setpriv").code != 0) {
    GTEST_SKIP() << "only root, with setpriv, can be two users";
  }
  write("gpu/slow", "");
  const Outcome both = run(R"sh(
    cp "$(command -v casebook)" tools; touch gpu/calls
    chmod -R a+rwX "$TMPDIR"; chmod +t .; umask 077
    for id in 61001 61002; do
      setpriv --reuid $id --regid $id --clear-groups \
        tools/casebook capture --tool memcheck -o pack$id -- true &
    done; wait)sh");
  EXPECT_TRUE(ends_with(both, 0, "waiting for the GPU: user 6100"));
  EXPECT_TRUE(exists("pack61001/pack.json") && exists("pack61002/pack.json"));
  EXPECT_FALSE(exists("gpu/shared"));
}

TEST_F(SharedGpu, WithNoLockNothingRunsOnIt) {
  EXPECT_TRUE(ends_with(run("CASEBOOK_GPU_LOCK=absent/lock casebook capture -o pack -- true"), 3,
                        "absent/lock cannot be locked"));
  EXPECT_FALSE(exists("gpu/calls"));
}

TEST_F(SharedGpu, ADeadlockIsJudgedOnTheSimulatorAlone) {
  attempt("spin<<<1, 1>>>(values);", spinning_kernel);
  const Outcome check = run("casebook check --on gpu");
  EXPECT_TRUE(ends_with(check, 1, "it was not sent to the GPU"));
  EXPECT_TRUE(ends_with(check, 1, "never ends"));

  write("cases/case01_scale/broken.cu", read(learner_file));
  write("cases/case01_scale/fixed.cu", read(learner_file));
  const Outcome verify = run("casebook verify --on gpu --only broken --only fixed");
  EXPECT_TRUE(ends_with(verify, 1, "ok broken fails not sent to the GPU"));
  EXPECT_TRUE(ends_with(verify, 1, "should pass: not sent to the GPU"));
  EXPECT_THAT(read("gpu/calls"), Not(HasSubstr("./test")));
}

TEST_F(SharedGpu, NorDoesCodeThatOutlastsItsTimeGoThere) {
  attempt("for (;;) pause();", "#include <unistd.h>");
  EXPECT_TRUE(ends_with(run("casebook check --timeout 2"), 1, "it was not sent to the GPU"));
  EXPECT_THAT(read("gpu/calls"), Not(HasSubstr("./test")));
}

TEST_F(SharedGpu, LargeInputsAreTriedBeforeTheyGo) {
  const std::string tests = "cases/case01_scale/test.cpp";
  write(tests, read(tests) + "TEST_F(Scale, Large) { expect_doubled(999); }");
  replay("large", "");
  attempt("if (count == 999) spin<<<1, 1>>>(values);", spinning_kernel);
  EXPECT_TRUE(ends_with(run("casebook check"), 1, "it was not sent to the GPU"));
  EXPECT_EQ(run("grep -c ./test gpu/calls").out, "2\n") << "one cheap run for each tool";
}

TEST_F(SharedGpu, AnInstallationCanMakeTheSimulatorTheDefault) {
  environment_["CASEBOOK_SETTINGS"] = folder_ / "casebook.toml";
  write("casebook.toml", "on = 'cpu'\n");
  EXPECT_TRUE(ends_with(run("casebook check --json"), 1, R"("backend":"cpu")"));
  EXPECT_FALSE(exists("gpu/calls"));
  EXPECT_TRUE(ends_with(run("casebook check --json --on auto"), 0, R"("backend":"gpu")"));
}

TEST_F(SharedTests, AfterPrecompileANewUserCompilesOnlyTheirOwnFile) {
  environment_["CASEBOOK_SETTINGS"] = folder_ / "casebook.toml";
  write("casebook.toml", "shared_cache = 'shared/tests'\n");
  EXPECT_TRUE(ends_with(run("umask 077; casebook precompile"), 0, "Compiled 1 case"));
  EXPECT_EQ(run("find shared ! -perm -o+r -o -perm /go+w").out, "");

  environment_["XDG_CACHE_HOME"] = folder_ / "newcomer";
  const Outcome check = run("casebook check");
  EXPECT_TRUE(ends_with(check, 1, "compiling broken.cu"));
  EXPECT_THAT(check.err, Not(HasSubstr(".cpp")));
  EXPECT_THAT(run("casebook run").err, Not(HasSubstr("compiling")));

  run("for file in shared/tests/*/*; do echo damaged >>$file; done");
  EXPECT_TRUE(ends_with(run("casebook run"), 0, "compiling repro.cpp"));
  write("casebook.toml", "shared_cache = 'casebook.toml/below'\n");
  EXPECT_TRUE(ends_with(run("casebook precompile"), 3, "cannot write in"));
}

}  // namespace
}  // namespace casebook::testing
