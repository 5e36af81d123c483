#include <gmock/gmock.h>

#include "simulator/machine/flow_order.hpp"
#include "simulator/support/ptx_kernel.hpp"

namespace casebook::simulator {
namespace {

using casebook::testing::PtxKernel;
using ::testing::Each;
using ::testing::ElementsAre;

TEST(FlowOrder, PutsARareBranchBeforeTheJoinAndAnExitAfterItsLoop) {
  EXPECT_THAT(flow_order({{1, 2}, {}, {1}}), ElementsAre(0, 2, 1));
  EXPECT_THAT(flow_order({{1}, {3, 2}, {}, {1}}), ElementsAre(0, 1, 3, 2));
}

TEST(Schedule, LanesMeetAgainAfterABranchAtTheEndOfTheFunction) {
  PtxKernel kernel(R"(
    setp.eq.u32 %p0, %thread, 5;
    @%p0 bra RARE;
  JOIN:
    activemask.b32 %r0;
    st.u32 [%mine], %r0;
    ret;
  RARE:
    bra JOIN;)");
  ASSERT_EQ(kernel.run(), Outcome::completed);
  EXPECT_THAT(kernel.words(32), Each(all_lanes));
}

TEST(Schedule, LanesMeetAgainAfterRecursionsOfDifferentDepths) {
  PtxKernel kernel(R"(
    { .param .b32 n; .param .b32 sum; st.param.b32 [n], %thread;
      call (sum), triangle, (n); ld.param.b32 %r0, [sum]; }
    activemask.b32 %r1;
    and.b32 %r0, %r0, %r1;
    st.u32 [%mine], %r0;)",
                   R"(
    .func (.param .b32 result) triangle(.param .b32 count) {
      .reg .b32 a, b; .reg .pred done;
      ld.param.b32 a, [count];
      setp.eq.u32 done, a, 0;
      @done bra END;
      sub.u32 b, a, 1;
      { .param .b32 n; .param .b32 sum; st.param.b32 [n], b;
        call (sum), triangle, (n); ld.param.b32 b, [sum]; }
      add.u32 a, a, b;
    END:
      st.param.b32 [result], a;
    })");
  ASSERT_EQ(kernel.run(5), Outcome::completed);
  EXPECT_THAT(kernel.words(5), ElementsAre(0, 1, 3, 6, 10));
}

TEST(Schedule, ShufflesOnTwoBranchesMeet) {
  PtxKernel kernel(R"(
    setp.lt.u32 %p0, %thread, 2;
    @%p0 bra LOW;
    shfl.sync.bfly.b32 %r0, 70, 2, 31, 0xf;
    bra END;
  LOW:
    shfl.sync.bfly.b32 %r0, %thread, 2, 31, 0xf;
  END:
    st.u32 [%mine], %r0;)");
  ASSERT_EQ(kernel.run(4), Outcome::completed);
  EXPECT_THAT(kernel.words(4), ElementsAre(70, 70, 0, 1));
}

TEST(Schedule, EveryLaneGetsASpinLock) {
  PtxKernel kernel(R"(
  SPIN:
    atom.cas.b32 %r0, [%words], 0, 1;
    setp.ne.u32 %p0, %r0, 0;
    @%p0 bra SPIN;
    ld.u32 %r1, [%words+4];
    add.u32 %r1, %r1, 1;
    st.u32 [%words+4], %r1;
    atom.exch.b32 _, [%words], 0;)");
  ASSERT_EQ(kernel.run(64, 3), Outcome::completed);
  EXPECT_THAT(kernel.words(2), ElementsAre(0, 192));
}

TEST(Schedule, ABlockCanWaitForLaterOnes) {
  PtxKernel kernel(R"(
    red.add.u32 [%words], 1;
  WAIT:
    ld.volatile.u32 %r0, [%words];
    setp.lt.u32 %p0, %r0, 8;
    @%p0 bra WAIT;)");
  EXPECT_EQ(kernel.run(1, 8), Outcome::completed);
  EXPECT_THAT(kernel.words(1), ElementsAre(8));
}

TEST(Schedule, ABarrierCountsTheThreadsThatHaveNotExited) {
  PtxKernel kernel(R"(
    setp.ge.u32 %p0, %thread, 40;
    @%p0 exit;
    bar.red.popc.u32 %r0, 0, !%p0;
    st.u32 [%mine], %r0;)");
  ASSERT_EQ(kernel.run(96), Outcome::completed);
  EXPECT_THAT(kernel.words(40), Each(40));
}

TEST(Schedule, ACountedBarrierLeavesOtherWarpsOut) {
  PtxKernel kernel(R"(
    shr.u32 %r0, %thread, 5;
    setp.eq.u32 %p0, %r0, 0;
    setp.eq.u32 %p2, %r0, 2;
    @%p2 st.u32 [%words+512], 7;
    @%p2 bar.arrive 1, 64;
    @%p0 bar.sync 1, 64;
    @%p0 ld.u32 %r1, [%words+512];
    @%p0 st.u32 [%mine], %r1;
    bar.sync 0;)");
  ASSERT_EQ(kernel.run(96), Outcome::completed);
  EXPECT_THAT(kernel.words(32), Each(7));
}

TEST(Schedule, EndlessLoopsAndDeadlocksStall) {
  EXPECT_EQ(PtxKernel("AGAIN: bra AGAIN;").run(), Outcome::stalled);
  EXPECT_EQ(PtxKernel("setp.eq.u32 %p0, %thread, 0; @%p0 bar.warp.sync -1; bar.sync 0;").run(),
            Outcome::stalled);
}

TEST(Schedule, OneBlockRunsAlone) {
  PtxKernel kernel("st.u32 [%mine], 1;");
  kernel.launch.only_block = Index3{2, 0, 0};
  ASSERT_EQ(kernel.run(1, 4), Outcome::completed);
  EXPECT_THAT(kernel.words(4), ElementsAre(0, 0, 1, 0));
}

}  // namespace
}  // namespace casebook::simulator
