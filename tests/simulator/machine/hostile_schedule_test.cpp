#include <gmock/gmock.h>

#include <algorithm>
#include <numeric>

#include "simulator/support/ptx_kernel.hpp"

namespace casebook::simulator {
namespace {

using evidence::Schedule;
using ::testing::Each;
using ::testing::ElementsAre;

std::vector<std::uint32_t> words_under(Schedule schedule, std::string_view fragment,
                                       std::uint32_t threads, std::uint32_t blocks,
                                       std::size_t count = 1) {
  casebook::testing::PtxKernel kernel(fragment);
  kernel.launch.schedule = schedule;
  EXPECT_EQ(kernel.run(threads, blocks), Outcome::completed);
  return kernel.words(count);
}

void expect_right_by_luck(std::string_view fragment, std::uint32_t threads, std::uint32_t blocks,
                          std::uint32_t right) {
  EXPECT_EQ(words_under(Schedule::lockstep, fragment, threads, blocks)[0], right);
  EXPECT_NE(words_under(Schedule::hostile, fragment, threads, blocks)[0], right);
}

TEST(HostileSchedule, TheActiveMaskSplitsEveryPairOfLanes) {
  constexpr const char* fragment = "activemask.b32 %r0; st.u32 [%mine], %r0;";
  const auto masks = words_under(Schedule::hostile, fragment, 128, 4, 512);
  for (std::size_t thread = 0; thread < masks.size(); ++thread) {
    EXPECT_TRUE(has_lane(masks[thread], thread % warp_size));
    EXPECT_EQ(masks[thread], ~masks[thread ^ 1]);
  }
  EXPECT_EQ(masks, words_under(Schedule::hostile, fragment, 128, 4, 512));
}

TEST(HostileSchedule, LanesAreTogetherAfterASyncwarpUntilTheyDiverge) {
  const std::string start = "activemask.b32 %r1; bar.warp.sync -1;";
  const std::string end = "activemask.b32 %r0; st.u32 [%mine], %r0;";
  EXPECT_THAT(words_under(Schedule::hostile, start + end, 32, 1, 32), Each(all_lanes));
  expect_right_by_luck(
      start + "setp.eq.u32 %p0, %thread, 5; @%p0 bra JOIN; mov.u32 %r2, 0; JOIN:" + end, 32, 1,
      all_lanes);
}

TEST(HostileSchedule, BlocksLoseAnUpdateThatIsNotOneAtomic) {
  expect_right_by_luck(
      "ld.volatile.u32 %r0, [%words]; add.u32 %r0, %r0, 1; st.volatile.u32 [%words], %r0;", 1, 2,
      2);
  expect_right_by_luck(
      "atom.add.u32 %r0, [%words], 0; add.u32 %r0, %r0, 1; atom.exch.b32 _, [%words], %r0;", 1, 200,
      200);
}

TEST(HostileSchedule, NoThreadCanCountOnGoingFirst) {
  constexpr const char* fragment = R"(
    setp.eq.u32 %p0, %number, 0;
    @%p0 atom.exch.b32 _, [%words], 0;
    red.add.u32 [%words], 1;)";
  expect_right_by_luck(fragment, 32, 1, 32);
  expect_right_by_luck(fragment, 1, 8, 8);
}

TEST(HostileSchedule, WarpAggregatedAtomicsStayRight) {
  auto tickets = words_under(Schedule::hostile, R"(
    activemask.b32 %r0;
    mov.u32 %r1, %lanemask_lt;
    and.b32 %r1, %r1, %r0;
    popc.b32 %r1, %r1;
    setp.eq.u32 %p0, %r1, 0;
    popc.b32 %r2, %r0;
    @%p0 atom.add.u32 %r3, [%words+4000], %r2;
    brev.b32 %r4, %r0;
    clz.b32 %r4, %r4;
    shfl.sync.idx.b32 %r3, %r3, %r4, 31, %r0;
    add.u32 %r3, %r3, %r1;
    st.u32 [%mine], %r3;)",
                             100, 7, 700);
  std::sort(tickets.begin(), tickets.end());
  std::vector<std::uint32_t> each_once(700);
  std::iota(each_once.begin(), each_once.end(), 0);
  EXPECT_EQ(tickets, each_once);
}

TEST(HostileSchedule, EveryLaneGetsASpinLock) {
  EXPECT_THAT(words_under(Schedule::hostile, R"(
  SPIN:
    atom.cas.b32 %r0, [%words], 0, 1;
    setp.ne.u32 %p0, %r0, 0;
    @%p0 bra SPIN;
    ld.volatile.u32 %r1, [%words+4];
    add.u32 %r1, %r1, 1;
    st.volatile.u32 [%words+4], %r1;
    atom.exch.b32 _, [%words], 0;)",
                          40, 2, 2),
              ElementsAre(0, 80));
}

TEST(HostileSchedule, AProducerAndAConsumerMeetAtNamedBarriers) {
  EXPECT_THAT(words_under(Schedule::hostile, R"(
    setp.lt.u32 %p0, %thread, 32;
    @!%p0 bra CONSUME;
    red.add.u32 [%words], 1;
    bar.arrive 1, 64;
    bar.sync 2, 64;
    red.add.u32 [%words], 1;
    bar.arrive 1, 64;
    exit;
  CONSUME:
    bar.sync 1, 64;
    bar.arrive 2, 64;
    bar.sync 1, 64;
    red.add.u32 [%words], 1;)",
                          64, 1),
              ElementsAre(96));
}

}  // namespace
}  // namespace casebook::simulator
