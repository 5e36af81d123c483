#include <gmock/gmock.h>

#include <string>

#include "simulator/runtime/scenario_program.hpp"

namespace casebook::testing {
namespace {

using evidence::Kind;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

constexpr ScenarioProgram registered{"registered"};

void expect_partial(const std::string& scenario, const std::string& output = "") {
  SCOPED_TRACE(scenario);
  const SimulatedRun run = registered.run(scenario);
  EXPECT_EQ(run.status, 0) << run.errors;
  EXPECT_TRUE(run.log.complete);
  EXPECT_THAT(kinds_in(run), IsEmpty());
  EXPECT_THAT(run.log.partial, ElementsAre(HasSubstr("cudaHostRegister")));
  EXPECT_EQ(run.output, output);
}

TEST(RegisteredMemory, RacesWithACopyOnEveryPageThatIsItsOwn) {
  for (const char* scenario : {"middle_of_a_small_one", "start_of_a_large_one",
                               "end_of_a_large_one", "start_of_a_second_large_one"})
    registered.expect_finding(scenario, Kind::race, "reads too soon");
  registered.expect_finding("written_under_a_short_copy", Kind::race, "overwrites the source");
}

TEST(RegisteredMemory, RacesWithAKernelOrAMemset) {
  registered.expect_finding("read_under_a_kernel", Kind::race, "reads the kernel's result");
  registered.expect_finding("whole_pages", Kind::race, "writes under a memset");
}

TEST(RegisteredMemory, IsNotOrderedByAPause) {
  registered.expect_finding("read_after_a_long_pause", Kind::race, "reads after a pause");
}

TEST(RegisteredMemory, IsCleanWhereTheHostKeepsOff) {
  registered.expect_run("large_one_in_halves", {}, "1 -1 -1\n");
  registered.expect_run("copies_that_block", {}, "cells\t0 0 0 0 \n");
  registered.expect_run("read_once_unregistered", {}, "0\n");
  registered.expect_run("spins_on_a_large_one", {});
  registered.expect_run("freed_after_a_wait", {});
}

TEST(RegisteredMemory, MakesTheRunPartialWhereItCannotBeWatched) {
  expect_partial("start_of_a_small_one", "-1\n");
  expect_partial("small_one_in_halves", "1 -1 -1\n");
  expect_partial("spins_on_a_small_one");
  expect_partial("freed_under_a_copy");
}

TEST(RegisteredMemory, HidesNoOtherCrash) { registered.expect_plain_crash("null_pointer"); }

}  // namespace
}  // namespace casebook::testing
