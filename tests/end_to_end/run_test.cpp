#include "end_to_end/sandbox.hpp"
#include "support/text.hpp"
#include "workshop/compile/toolchain.hpp"

namespace casebook::testing {
namespace {

using RunOnGpu = MockGpuSandbox;
using RunUsage = Sandbox;

class Running : public CudaSandbox {
 protected:
  void start_with_many_faults() const {
    run("casebook start 1");
    write(learner_file, read_file(fixtures_folder() / "programs/one_fault_for_each_count.cu"));
  }

  /// The tools that report something, as in "memcheck ".
  std::string tools_that_see(int count) const {
    const std::string out = run("casebook run --tool all count=" + std::to_string(count)).out;
    std::string tools;
    for (const std::string tool : {"memcheck", "racecheck", "initcheck", "synccheck"}) {
      EXPECT_THAT(out, HasSubstr(tool + " reports "));
      if (!contains(out, tool + " reports nothing")) tools += tool + " ";
    }
    return tools;
  }
};

TEST_F(Running, BeforeStartItRunsTheShippedKernelAndStoresNothing) {
  const Outcome plain = run("casebook run 1");
  EXPECT_TRUE(ends_with(plain, 0, "No tool watched, and the program ran to its end."));
  EXPECT_TRUE(ends_with(plain, 0, "count=40 in place of the reported 1000"));
  const Outcome watched = run("casebook run 1 count=7 --tool memcheck -o pack");
  EXPECT_TRUE(ends_with(watched, 1, "broken.cu:5 by thread (7,0,0) in block (0,0,0)"));
  EXPECT_TRUE(ends_with(watched, 1, "compute-sanitizer --tool memcheck ./repro count=7"));
  EXPECT_FALSE(exists("work"));
  EXPECT_TRUE(ends_with(run("casebook show pack"), 0, "playing a GPU with memcheck"));
  EXPECT_TRUE(ends_with(run("casebook show pack --json"), 0, R"("origin": null, "trace": [])"));
  EXPECT_TRUE(ends_with(run("casebook run 1 count=0"), 2, "count takes a whole number from 1 to"));
}

TEST_F(Running, EachToolSeesOnlyItsOwnKindOfMistake) {
  start_with_many_faults();
  EXPECT_EQ(tools_that_see(101), "memcheck ");
  EXPECT_EQ(tools_that_see(103), "racecheck ");
  EXPECT_EQ(tools_that_see(104), "initcheck ");
  EXPECT_EQ(tools_that_see(105), "synccheck ");
  EXPECT_EQ(tools_that_see(106), "") << "no tool watches global memory for races";

  const Outcome wild = run("casebook run count=102 --json");
  EXPECT_TRUE(ends_with(wild, 1, R"("clean": false)"));
  EXPECT_TRUE(ends_with(wild, 1, R"("findings": [],)"));
  EXPECT_TRUE(ends_with(wild, 1, "block 1, thread 5 reads 21\\nfailed while scaling: an illegal"));
  EXPECT_TRUE(ends_with(wild, 1, R"("./repro count=102"])"));
}

TEST_F(Running, WhatIsTooLargeIsSampledAndNeverClean) {
  environment_["CASEBOOK_SIM_SAMPLE"] = "2000";
  const Outcome sampled = run("casebook run 1 count=100000 --tool racecheck --json");
  EXPECT_TRUE(ends_with(sampled, 3, R"("clean": false)"));
  EXPECT_TRUE(ends_with(sampled, 3, "of 3126 blocks of scale_kernel ran"));
  EXPECT_TRUE(ends_with(run("casebook run 1 count=100000 --tool memcheck"), 1, "block (3125,0,0)"));
}

TEST_F(Running, ATestIsChosenByAPartOfItsName) {
  const Outcome few = run("casebook run 1 --test few --tool memcheck");
  EXPECT_TRUE(ends_with(few, 1, "by thread (3,0,0)"));
  EXPECT_TRUE(ends_with(few, 1, "./test --gtest_filter=Scale.Few"));
  EXPECT_TRUE(ends_with(run("casebook run 1 --test scale"), 2, "any of: Scale.Few Scale.Many"));
}

TEST_F(Running, ItsCommandAndTheWorkspacesMakefileBuildTheRepro) {
  const std::string plain =
      "mkdir \"$TMPDIR/my files\"; cp -r cases \"$TMPDIR/my files\"; "
      "cd \"$TMPDIR/my files\"; export CASEBOOK_CASES=cases "
      "CASEBOOK_WORKSPACE='my work'; PATH=$PATH:$NVCC_FOLDER; ";
  environment_["NVCC_FOLDER"] = workshop::find_nvcc().value_or("").parent_path();
  const Outcome built = run(plain +
                            "casebook start 1 >/dev/null; "
                            "casebook run --debug | grep '^ *nvcc ' | tee /dev/stderr | sh && "
                            "make -s -C 'my work/case01_scale' && "
                            "./repro size=1; 'my work/case01_scale/repro' size=2");
  EXPECT_TRUE(ends_with(built, 2, " -G "));
  EXPECT_TRUE(ends_with(built, 2, "unknown argument 'size=1'"));
  EXPECT_TRUE(ends_with(built, 2, "unknown argument 'size=2'"));
}

TEST_F(RunOnGpu, ItIsTheRealToolAtTheReportedSize) {
  replay("memcheck", captured_log("tail"));
  const Outcome outcome = run("casebook run 1 --tool all -o pack");
  EXPECT_TRUE(ends_with(outcome, 1, "memcheck reports 4 errors."));
  EXPECT_TRUE(ends_with(outcome, 1, "racecheck reports nothing, and the program ran to its end."));
  EXPECT_THAT(read("gpu/calls"), HasSubstr("[./repro]\n"));
  EXPECT_TRUE(ends_with(run("casebook show pack --tool synccheck --log"), 0, "SUMMARY: 0 errors"));
  EXPECT_TRUE(ends_with(run("casebook show pack --tool none"), 2, "it has initcheck, memcheck,"));
}

TEST_F(RunUsage, BadParametersAreRefusedBeforeAnythingIsBuilt) {
  EXPECT_TRUE(
      ends_with(run("casebook run 1 size=3"), 2, "no parameter size. case01 takes count=1000"));
  EXPECT_TRUE(ends_with(run("casebook run 1 count 3"), 2, "'count' is not name=value"));
  EXPECT_TRUE(ends_with(run("casebook run count=1e3"), 2, "count takes a whole number"));
  EXPECT_TRUE(ends_with(run("casebook run count=1 count=2"), 2, "count is given twice"));
  EXPECT_TRUE(ends_with(run("casebook run count=1 --test Few"), 2, "takes no name=value"));
  EXPECT_TRUE(ends_with(run("casebook run --tool valgrind"), 2, "valgrind"));
  EXPECT_EQ(run("casebook complete run case01 c").out, "count=\n");
  EXPECT_EQ(run("casebook complete inspect --shipped case01 c").out, "count=\n");
  EXPECT_EQ(run("casebook complete run --tool memcheck c").out, "case01_scale\n");
}

TEST_F(RunUsage, AnOlderWorkspaceGetsTheKitAndKeepsWhatTheLearnerWrote) {
  run("cp -r \"$FIXTURES/workspace_format_1\" work");
  write("work/case01_scale/Makefile", "mine:\n");
  run("casebook start 1");
  EXPECT_EQ(read("work/case01_scale/repro.cpp"), read("cases/case01_scale/repro.cpp"));
  EXPECT_TRUE(exists("work/case01_scale/harness/cuda_check.hpp"));
  EXPECT_FALSE(exists("work/case01_scale/harness/testing.hpp"));

  edit("cases/case01_scale/repro.cpp", "1000", "2000");
  run("casebook start 1");
  EXPECT_THAT(read("work/case01_scale/repro.cpp"), HasSubstr("2000")) << "an unedited copy follows";
  edit("work/case01_scale/repro.cpp", "2000", "3000");
  run("casebook start 1");
  EXPECT_THAT(read("work/case01_scale/repro.cpp"), HasSubstr("3000"));
  EXPECT_EQ(run("casebook reset 1 >/dev/null; cat work/*/backups/* | grep -c 3000").out, "1\n");
  EXPECT_EQ(read("work/case01_scale/Makefile"), "mine:\n");
}

TEST_F(RunUsage, WhereTheLearnerPicksTheToolNoPageNamesItFirst) {
  environment_["CASEBOOK_CASES"] = std::nullopt;
  const Outcome asked = run("casebook show 10");
  EXPECT_TRUE(ends_with(asked, 0, "Which Tool Would You Run?"));
  EXPECT_THAT(asked.out, Not(HasSubstr("Uninitialized")));
  EXPECT_THAT(asked.out, Not(HasSubstr("SUMMARY")));
  run("casebook start 11");  // The module's lesson, which comes once, names every tool.
  EXPECT_EQ(run("for n in 10 11 12 13; do casebook start $n; done | "
                "grep -ciE '(mem|race|init|sync)check|sanitizer'")
                .out,
            "0\n");
  EXPECT_TRUE(ends_with(run("casebook show 10 --tool racecheck"), 0, "rules out nothing else"));
  EXPECT_TRUE(ends_with(run("casebook show 10 --tool initcheck"), 0, "Uninitialized __global__"));
  EXPECT_TRUE(ends_with(run("casebook show 10 --tool simulator"), 2, "gives the answer away"));
  EXPECT_TRUE(ends_with(run("casebook show 10 --review"), 0, "Uninitialized __global__"));
  EXPECT_TRUE(ends_with(run("casebook show 10 --json | sed -n 1,5p"), 0, R"("tool": "initcheck")"));
}

}  // namespace
}  // namespace casebook::testing
