// The checks on what nvcc makes of real source, optimised and under -G.
#include <gmock/gmock.h>

#include "simulator/running/simulated_run.hpp"
#include "testing/paths.hpp"

namespace casebook::testing {
namespace {

TEST(Compiled, CorrectCodeYieldsNoFinding) {
  for (const char* program : {"correct", "correct.debug"}) {
    const SimulatedRun result =
        simulate(binary_dir() / "tests/simulator/checks/programs" / program, "");
    EXPECT_EQ(result.output, "4498500 192 191 4\n") << program;
    EXPECT_TRUE(result.log.complete) << program;
    for (const evidence::Finding& finding : result.log.findings) {
      ADD_FAILURE() << program << ": " << finding.site->title << " on line " << user_line(finding);
    }
  }
}

}  // namespace
}  // namespace casebook::testing
