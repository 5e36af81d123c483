#include "end_to_end/sandbox.hpp"

namespace casebook::testing {
namespace {

std::string suppressions_of(const std::string& record) {
  return "<ComputeSanitizerOutput><record>" + record + "</record></ComputeSanitizerOutput>";
}

using GateOnALog = Sandbox;

TEST_F(GateOnALog, SetsTheExitCodeAndCountsWhatItSuppressed) {
  write("race.log", read_file(fixtures_folder() / "logs/race.log"));
  write("known.xml", suppressions_of("<kind>Analysis</kind>"));
  EXPECT_EQ(run("casebook show race.log").code, 0);
  EXPECT_TRUE(ends_with(run("casebook show race.log --fail-on leak,race"), 1, "1 race"));
  EXPECT_TRUE(ends_with(run("casebook show --fail-on any,-race race.log"), 0, "Passed"));
  EXPECT_TRUE(ends_with(run("head -3 race.log | casebook show - --fail-on leak"), 3, "Not judged"));
  EXPECT_TRUE(ends_with(run("casebook show race.log --fail-on races"), 2, "no kind \"races\""));
  EXPECT_TRUE(ends_with(run("casebook show race.log --suppressions none.xml"), 2, "none.xml"));
  const Outcome known = run("casebook show race.log --json --fail-on any --suppressions known.xml");
  EXPECT_TRUE(ends_with(known, 0, "1 finding suppressed by known.xml"));
  EXPECT_THAT(known.out, HasSubstr(R"("suppressed": 1)"));
  EXPECT_THAT(run("casebook export race.log --format sarif --suppressions known.xml").out,
              HasSubstr(R"("results": [])"));
}

using GateOnACapture = CudaSandbox;

TEST_F(GateOnACapture, LeavesOutLeaksAndKnownErrorsButKeepsThemInThePack) {
  write("app.cu",
        "void probe() { cudaSetDevice(99); }\n"
        "int main() { int* p; cudaMalloc(&p, 4); probe(); }\n");
  write("known.xml", suppressions_of("<kind>Api</kind><hostStack>"
                                     "<frame><module>.*/libcuda.so.*</module></frame>"
                                     "<frame><func>cudaSetDevice</func></frame></hostStack>"));
  const std::string capture = "casebook capture app.cu --on cpu -o pack --force --no-trace ";
  EXPECT_TRUE(ends_with(run(capture + "--suppressions known.xml"), 1, "1 leak"));
  EXPECT_TRUE(ends_with(run(capture + "--suppressions known.xml --no-leak-check"), 0,
                        "1 finding suppressed"));
  EXPECT_TRUE(ends_with(run("casebook show pack --fail-on any"), 1, "1 finding (1 api_error)"));
}

TEST_F(GateOnACapture, AFindingThatPassesDoesNotSpareTheHostileSchedule) {
  write("app.cu",
        "__global__ void count(int* p) { atomicExch(p, 1); }\n"
        "int main() { int* p; cudaMalloc(&p, 4); cudaMemset(p, 0, 4); count<<<2, 32>>>(p); }\n");
  EXPECT_TRUE(ends_with(run("casebook capture app.cu --on cpu -o pack --no-trace --fail-on race"),
                        0, "under the hostile schedule"));
}

}  // namespace
}  // namespace casebook::testing
