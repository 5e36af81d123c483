#include <fmt/format.h>
#include <gmock/gmock.h>

#include "simulator/machine/block_sample.hpp"
#include "simulator/support/ptx_kernel.hpp"

namespace casebook::simulator {
namespace {

class Endless : public ::testing::TestWithParam<evidence::Schedule> {
 protected:
  casebook::testing::PtxKernel& make(std::string_view fragment) {
    kernel_.emplace(fragment, ".shared .align 4 .b8 tile[4];");
    kernel_->launch.schedule = GetParam();
    kernel_->launch.budget = 20'000'000;
    return *kernel_;
  }

  static constexpr const char* spin = R"(
  SPIN:
    add.u32 %r1, %r1, 1;
    ld.volatile.u32 %r0, [%words];
    setp.eq.u32 %p0, %r0, 0;
    @%p0 bra SPIN;
    st.u32 [%mine], %r1;)";

 private:
  std::optional<casebook::testing::PtxKernel> kernel_;
};

TEST_P(Endless, ASpinOnAFlagThatNobodySetsIsShownThoughItCountsItsTries) {
  EXPECT_EQ(make(spin).run(1, 1), Outcome::stalled);
  EXPECT_EQ(make(spin).run(64, 1000), Outcome::stalled);
}

TEST_P(Endless, AnIndexThatNeverAdvancesIsShownThoughTheLoopWrites) {
  EXPECT_EQ(make(R"(
    mov.u32 %r0, 0;
  AGAIN:
    ld.u32 %r1, [%mine];
    add.u32 %r1, %r1, 3;
    st.u32 [%mine], %r1;
    setp.lt.u32 %p0, %r0, 10;
    @%p0 bra AGAIN;)")
                .run(64, 4),
            Outcome::stalled);
}

TEST_P(Endless, WarpsWithCyclesOfDifferentLengthsAreShown) {
  EXPECT_EQ(make(R"(
    shr.u32 %r1, %thread, 5;
    add.u32 %r1, %r1, 100;
    mov.u32 %r0, 0;
  AGAIN:
    add.u32 %r0, %r0, 1;
    rem.u32 %r0, %r0, %r1;
    setp.lt.u32 %p0, %r0, 300;
    @%p0 bra AGAIN;)")
                .run(256),
            Outcome::stalled);
}

TEST_P(Endless, ANarrowCounterInAWideRegisterIsShownOnlyIfItCannotArrive) {
  const auto count_to = [&](const std::string& narrowing, const char* limit) {
    return make("AGAIN: add.u32 %r0, %r0, 1;" + narrowing + "setp.lt.u32 %p0, %r1, " + limit +
                "; @%p0 bra AGAIN;")
        .run();
  };
  EXPECT_EQ(count_to("and.b32 %r1, %r0, 255;", "300"), Outcome::stalled);
  EXPECT_EQ(count_to("cvt.u32.u8 %r1, %r0;", "300"), Outcome::stalled);
  EXPECT_EQ(count_to("and.b32 %r1, %r0, 0x40000;", "1"), Outcome::completed);
}

TEST_P(Endless, ALoopWithBarriersAndASharedFlagIsShown) {
  EXPECT_EQ(make(R"(
    setp.eq.u32 %p1, %thread, 0;
  AGAIN:
    @%p1 st.shared.u32 [tile], 0;
    bar.sync 0;
    @%p1 st.shared.u32 [tile], 1;
    bar.sync 0;
    ld.shared.u32 %r0, [tile];
    bar.sync 0;
    setp.ne.u32 %p0, %r0, 0;
    @%p0 bra AGAIN;)")
                .run(96),
            Outcome::stalled);
}

TEST_P(Endless, ALongLoopFinishesWhereverItKeepsItsCount) {
  for (const std::string count : {"[%mine]", "[%rd1]", "[%rd2]"}) {
    auto& kernel = make(fmt::format(R"(
      .local .align 4 .b8 frame[4];
      cvta.local.u64 %rd1, frame;
      cvta.shared.u64 %rd2, tile;
      st.u32 {0}, 0;
    AGAIN:
      ld.u32 %r0, {0};
      add.u32 %r0, %r0, 1;
      st.u32 {0}, %r0;
      setp.lt.u32 %p0, %r0, 50000;
      mov.u32 %r1, 0;
      @%p0 bra AGAIN;
      st.u32 [%words+4], %r0;)",
                                    count));
    EXPECT_EQ(kernel.run(1), Outcome::completed) << count;
    EXPECT_EQ(kernel.words(2)[1], 50000U) << count;
  }
}

TEST_P(Endless, ALoopThatOnlyMemoryOrAClockMovesOnFinishes) {
  EXPECT_EQ(make(R"(
  AGAIN:
    red.add.u32 [%words], 1;
    ld.u8 %r0, [%words+2];
    setp.eq.u32 %p0, %r0, 0;
    @%p0 bra AGAIN;)")
                .run(1),
            Outcome::completed);
  EXPECT_EQ(make(R"(
  AGAIN:
    mov.u32 %r0, %clock_hi;
    setp.eq.u32 %p0, %r0, 0;
    nanosleep.u32 40000;
    @%p0 bra AGAIN;)")
                .run(1),
            Outcome::completed);
}

TEST_P(Endless, AWaitForALongWorkerFinishes) {
  const std::string worker = R"(
    @!%p1 bra SPIN;
    mov.u32 %r2, 0;
  WORK:
    add.u32 %r2, %r2, 1;
    setp.lt.u32 %p2, %r2, 200000;
    @%p2 bra WORK;
    st.volatile.u32 [%words], 1;
    exit;)";
  const std::string wait =
      "SPIN: ld.volatile.u32 %r0, [%words]; setp.eq.u32 %p0, %r0, 0; @%p0 bra SPIN;";
  EXPECT_EQ(make("setp.eq.u32 %p1, %block, 5;" + worker + wait).run(1, 6), Outcome::completed);
  EXPECT_EQ(make("setp.eq.u32 %p1, %thread, 32;" + worker + wait).run(33), Outcome::completed);
}

TEST_P(Endless, ThreadsThatLockstepKeepsWaitingGetToEndALoop) {
  const std::string fragment = R"(
    @%p1 bra SET;
  WAIT:
    ld.u32 %r0, [%words];
    setp.eq.u32 %p0, %r0, 0;
    @%p0 bra WAIT;
  SET:
    st.u32 [%words], 1;)";
  EXPECT_EQ(make("setp.eq.u32 %p1, %thread, 7;" + fragment).run(), Outcome::completed);
  EXPECT_EQ(make("setp.eq.u32 %p1, %block, 2;" + fragment).run(32, 3), Outcome::completed);
}

TEST_P(Endless, AWaitForABlockThatWasLeftOutIsNoFinding) {
  auto& alone = make(spin);
  alone.launch.only_block = Index3{1, 0, 0};
  EXPECT_THROW(alone.run(1, 2), Unsupported);

  auto& sampled = make(spin);
  BlockSample sample({1000, 1, 1}, {}, 400'000);
  sampled.launch.sample = &sample;
  EXPECT_EQ(sampled.run(1, 1000), Outcome::completed);
  EXPECT_EQ(sample.blocks_cut(), sample.blocks_run());
}

TEST_P(Endless, TheBudgetStopsALongLaunchWithoutJudgingIt) {
  auto& kernel = make("AGAIN: add.u32 %r0, %r0, 1; setp.ne.u32 %p0, %r0, 0; @%p0 bra AGAIN;");
  kernel.launch.budget = 5000;
  EXPECT_THROW(kernel.run(), Unsupported);
}

INSTANTIATE_TEST_SUITE_P(Schedules, Endless,
                         ::testing::Values(evidence::Schedule::lockstep,
                                           evidence::Schedule::hostile),
                         [](const auto& test) { return test.index == 0 ? "lockstep" : "hostile"; });

}  // namespace
}  // namespace casebook::simulator
