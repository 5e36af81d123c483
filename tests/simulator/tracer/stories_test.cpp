// Stories that cross threads, launches and the host, from each kind of start.
#include <gmock/gmock.h>

#include "evidence/simulator_log.hpp"
#include "simulator/tracer/told.hpp"

namespace casebook::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

class Story : public ::testing::Test {
 protected:
  Told told(const std::string& scenario) const { return told_by(program_.path(), scenario); }

  const MarkedProgram program_{"stories"};
  const std::map<std::string, std::string> floats_{{evidence::simulator_log::floats_variable, "1"}};
};

TEST_F(Story, GoesThroughSharedMemoryToTheThreadThatWroteIt) {
  const Told story = told("through_shared");
  EXPECT_EQ(story.origin(), program_.origin("wrap", "another thread wraps")) << story.text;
  EXPECT_THAT(story.text, HasSubstr("In thread (63,0,0)"));
}

TEST_F(Story, GoesThroughAShuffle) {
  const Told story = told("through_shuffle");
  EXPECT_EQ(story.origin(), program_.origin("narrowing", "another lane narrows")) << story.text;
  EXPECT_THAT(story.text, HasSubstr("In thread (31,0,0)"));
}

TEST_F(Story, GoesIntoAnEarlierLaunch) {
  const Told story = told("through_launch");
  EXPECT_EQ(story.origin(), program_.origin("wrap", "an earlier kernel wraps")) << story.text;
  EXPECT_THAT(story.text, HasSubstr("In thread (8,0,0) of block (3,0,0)"));
}

TEST_F(Story, OfAnUnwrittenSlotHasTheTestThatKeptTheWriteFromRunning) {
  const Told story = told("idle_warp");
  EXPECT_TRUE(story.passes_through(program_.line("keeps the second warp out"))) << story.text;
  EXPECT_THAT(story.text, AllOf(HasSubstr("is false: 32 < 20"), HasSubstr("skips the write")));
  EXPECT_EQ(story.origin(), "none");
}

TEST_F(Story, OfAnUnwrittenCounterHasTheShortMemset) {
  const Told story = told("short_memset");
  EXPECT_TRUE(story.passes_through(program_.line("clears too little"))) << story.text;
  EXPECT_THAT(story.text, HasSubstr("cudaMemset writes bytes 0 to 31 of"));
}

TEST_F(Story, OfAnAssertionHasItsOperands) {
  const Told story = told("asserts");
  EXPECT_TRUE(story.passes_through(program_.line("sets the slot"))) << story.text;
  EXPECT_THAT(story.text, HasSubstr("90 < 90"));
}

TEST_F(Story, OfAFailedCopySetsItsPointerAgainstItsAllocation) {
  const Told story = told("long_copy");
  EXPECT_TRUE(story.passes_through(program_.line("allocates the table"))) << story.text;
  EXPECT_THAT(story.text, HasSubstr("From there it has 96, and the call needs 400."));
}

TEST_F(Story, OfACopyInTheWrongDirectionHasBothPointers) {
  EXPECT_THAT(told("swapped_copy").text, AllOf(HasSubstr("The source is not device memory."),
                                               HasSubstr("is byte 0 of an allocation of 4096")));
}

TEST_F(Story, GoesPastAtomicsToTheValueThatTheyBeganWith) {
  const Told story = told("cursor");
  EXPECT_TRUE(story.passes_through(program_.line("starts the cursor late"))) << story.text;
}

TEST_F(Story, GoesThroughEveryKindOfLoad) {
  const Told story = told("relay");
  EXPECT_TRUE(story.passes_through(program_.line("starts the cursor late"))) << story.text;
}

TEST_F(Story, QuotesAHostLineThatMayNotHaveRunWithItsCondition) {
  EXPECT_THAT(told("untaken").text, AllOf(HasSubstr("`if (argv[1][0] == 0) capacity = 16`"),
                                          HasSubstr("`capacity = 90`")));
}

TEST(FloatsOfAnOptimisedBuild, AreNeverCalledClean) {
  const SimulatedRun run = simulate(MarkedProgram{"addresses", ""}.path(), "off_by_one",
                                    {{evidence::simulator_log::floats_variable, "1"}});
  EXPECT_THAT(run.log.partial, ::testing::ElementsAre(HasSubstr("Build with -G")));
}

TEST_F(Story, OfAnOverrunReachesTheLineThatChoseTheSize) {
  const Told asked = told("size_query");
  EXPECT_TRUE(asked.passes_through(program_.line("counts too few"))) << asked.text;
  const Told taken = told("allocator");
  EXPECT_TRUE(taken.passes_through(program_.line("calls the allocator"))) << taken.text;
}

TEST_F(Story, NamesAHostPointer) {
  const Told story = told("host_pointer");
  EXPECT_EQ(story.origin(), program_.origin("host_pointer", "hands it over")) << story.text;
  EXPECT_THAT(story.text, ::testing::Not(HasSubstr("allocat")));
}

TEST_F(Story, SuggestsASizeThatWrappedOnTheHost) {
  const Told story = told("slabs");
  EXPECT_THAT(story.text, HasSubstr("2^32 bytes short of 4299161600"));
  EXPECT_EQ(story.origin(), "none");
}

TEST_F(Story, OfANaNOrAnInfinityHasTheOperationThatMadeIt) {
  const Told nan = told_by(program_.path(), "normalise", floats_);
  EXPECT_EQ(nan.origin(), program_.origin("not_finite", "makes a NaN")) << nan.text;
  EXPECT_THAT(nan.text, HasSubstr("-inf - (-inf) = "));
  const Told infinity = told_by(program_.path(), "logarithm", floats_);
  EXPECT_EQ(infinity.origin(), program_.origin("not_finite", "makes an infinity"));
  EXPECT_THAT(infinity.text, HasSubstr("logf(0) = -inf"));
}

TEST_F(Story, AMaskThatWasPassedInIsNoFault) {
  EXPECT_TRUE(evidence::is_clean(simulate(program_.path(), "apply_mask", floats_).log));
}

TEST_F(Story, OfALineIsThatOfTheThreadAskedFor) {
  const Told story = program_.ask(
      "average", {.line = program_.line("divides"), .thread = evidence::Index3{3, 0, 0}});
  EXPECT_THAT(story.text, AllOf(HasSubstr("sum / count = 9 / 2 = 4."), HasSubstr("from 6 to 9"),
                                HasSubstr("count = last - first = 7 - 5 = 2.")));
}

TEST_F(Story, OfALineThatDoesNotRunHasTheTestThatSkippedIt) {
  const Told story =
      program_.ask("average", {.line = program_.line("adds"), .thread = evidence::Index3{9, 0, 0}});
  EXPECT_TRUE(story.passes_through(program_.line("lets four threads in"))) << story.text;
  EXPECT_THAT(story.text, HasSubstr("is false: 9 < 4"));
}

TEST_F(Story, OfADivisionByZeroLeadsToTheDivisor) {
  const Told story = program_.ask("average_of_none", {.division_by_zero = true});
  EXPECT_EQ(story.origin(), program_.origin("division_by_zero", "divides")) << story.text;
  EXPECT_TRUE(story.passes_through(program_.line("counts nothing"))) << story.text;
}

}  // namespace
}  // namespace casebook::testing
