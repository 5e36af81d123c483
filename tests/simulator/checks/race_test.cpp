#include <fmt/format.h>
#include <gmock/gmock.h>

#include <random>

#include "simulator/checks/checked_kernel.hpp"

namespace casebook::testing {
namespace {

using ::testing::HasSubstr;

/// Each thread writes its shared word on line 1, and reads that of thread ^ `partner` on line 3.
std::string exchange(unsigned partner, std::string_view between, std::string_view mode = "") {
  return fmt::format(R"(
    mad.lo.u32 %r1, %thread, 4, %r19;
    xor.b32 %r2, %thread, {0};
    mad.lo.u32 %r2, %r2, 4, %r19;
    .loc 1 1 0
    st{2}.shared.u32 [%r1], %thread;
    .loc 1 2 0
    {1}
    .loc 1 3 0
    ld{2}.shared.u32 %r3, [%r2];)",
                     partner, between, mode);
}

constexpr std::string_view sync_half_warps = R"(
    and.b32 %r4, %thread, 16;
    shl.b32 %r4, 0xffff, %r4;
    bar.warp.sync %r4;)";

TEST(SharedRace, OnlyBarriersAndWarpSyncsThatHoldBothThreadsOrderThem) {
  EXPECT_EQ(CheckedKernel(exchange(0, "")).check(64), "");
  EXPECT_EQ(CheckedKernel(exchange(1, "")).check(64), "race@3 ");
  EXPECT_EQ(CheckedKernel(exchange(1, "membar.cta;", ".volatile")).check(64), "race@3 ");
  EXPECT_EQ(CheckedKernel(exchange(1, "shfl.sync.idx.b32 %r5, 1, 0, 31, -1;")).check(), "race@3 ");
  EXPECT_EQ(CheckedKernel(exchange(1, "bar.warp.sync -1;")).check(64), "");
  EXPECT_EQ(CheckedKernel(exchange(32, "bar.warp.sync -1;")).check(64), "race@1 ");
  EXPECT_EQ(CheckedKernel(exchange(15, sync_half_warps)).check(), "");
  EXPECT_EQ(CheckedKernel(exchange(16, sync_half_warps)).check(), "race@3 ");
  EXPECT_EQ(CheckedKernel(exchange(32, "bar.sync 0;")).check(64, 3), "");
}

TEST(SharedRace, ACountedBarrierOrdersOnlyItsWarps) {
  constexpr std::string_view in_pairs = "shr.u32 %r4, %thread, 6; bar.sync %r4, 64;";
  EXPECT_EQ(CheckedKernel(exchange(32, in_pairs)).check(128), "");
  EXPECT_THAT(CheckedKernel(exchange(64, in_pairs)).check(128), HasSubstr("race@"));
}

TEST(SharedRace, GivesBothAccessesAndWhatLiesBetween) {
  CheckedKernel kernel(".loc 1 9 0\n bar.sync 0;" + exchange(16, sync_half_warps));
  ASSERT_EQ(kernel.check(), "race@3 ");
  const evidence::RelatedPlace& other = kernel.findings[0].site->related.at(0);
  EXPECT_EQ(other.thread, (evidence::Index3{16, 0, 0}));
  EXPECT_EQ(other.access, evidence::Access::write);
  EXPECT_THAT(kernel.story(),
              ::testing::MatchesRegex("9: This is the last barrier.*\n"
                                      "1: Thread .16,0,0. .* writes byte 64 of .* tile .*\n"
                                      "2: This __syncwarp.*\n3: Thread .0,0,0. .* reads.*\n"));
  EXPECT_EQ(kernel.check(), "") << "the same pair of lines is one finding";
}

TEST(SharedRace, AtomicsRaceWithPlainAccessesOnly) {
  constexpr std::string_view add = ".loc 1 2 0\n atom.shared.add.u32 %r1, [%r19], 1;";
  EXPECT_EQ(CheckedKernel(add).check(64), "");
  EXPECT_EQ(CheckedKernel(fmt::format("{} .loc 1 3 0\n ld.shared.u32 %r2, [%r19];", add)).check(),
            "race@3 ");
  EXPECT_EQ(CheckedKernel(fmt::format("setp.eq.u32 %p1, %thread, 0; .loc 1 1 0\n"
                                      "@%p1 st.shared.u32 [%r19], 0; {}",
                                      add))
                .check(),
            "race@2 ");
}

TEST(GlobalRace, StoresOfOneValueAreBenign) {
  EXPECT_EQ(CheckedKernel("st.global.u32 [%words], 7;").check(64, 2), "");
  EXPECT_EQ(CheckedKernel("st.global.u32 [%words], %thread;").check(), "race@0 ");
  EXPECT_EQ(CheckedKernel("st.global.u32 [%words], %block;").check(64, 2), "race@0 ");
  EXPECT_EQ(CheckedKernel("st.volatile.global.u32 [%words], 7;").check(64, 2), "");
  EXPECT_EQ(CheckedKernel("st.volatile.global.u32 [%words], %thread;").check(64, 2), "race@0 ");
}

TEST(GlobalRace, NeighbouringBytesDoNotConflict) {
  CheckedKernel kernel(R"(
    ld.global.u32 %r1, [%mine+2048];
    st.global.u32 [%mine+2048], %r1;
    mad.wide.u32 %rd1, %number, 1, %words;
    st.global.u8 [%rd1], %thread;)");
  EXPECT_EQ(kernel.check(64, 2), "");
}

TEST(GlobalRace, ALateWriteMeetsEachReadOfAnEarlierLoop) {
  const auto write_after_loop = [](unsigned word) {
    return CheckedKernel(fmt::format(R"(
      setp.eq.u32 %p1, %block, 1;
      @%p1 bra writer;
      mad.wide.u32 %rd1, %thread, 8, %words;
      mov.u32 %r1, 0;
    again:
      .loc 1 1 0
      ld.global.u32 %r2, [%rd1];
      add.u64 %rd1, %rd1, 256;
      add.u32 %r1, %r1, 1;
      setp.lt.u32 %p2, %r1, 10;
      @%p2 bra again;
      ret;
    writer:
      .loc 1 2 0
      st.global.u32 [%words+{}], 1;)",
                                     4 * word))
        .check(32, 2);
  };
  std::mt19937 random(1);
  for (int trial = 0; trial < 40; ++trial) {
    const auto word = static_cast<unsigned>(random() % PtxKernel::word_count);
    EXPECT_EQ(write_after_loop(word), word % 2 == 0 && word < 640 ? "race@2 " : "") << word;
  }
}

/// Block 1 writes data and sets the flag in word 1; block 0 waits for `flag`, then reads the data.
std::string message(std::string_view publish, unsigned flag = 1) {
  return fmt::format(R"(
    setp.eq.u32 %p1, %block, 0;
    @%p1 bra waits;
    st.volatile.global.u32 [%words+8], 1;
    .loc 1 1 0
    st.global.u32 [%words], 5;
    {} [%words+4], 1;
    ret;
  waits:
    ld.volatile.global.u32 %r1, [%words+{}];
    setp.eq.u32 %p2, %r1, 0;
    @%p2 bra waits;
    .loc 1 2 0
    ld.global.u32 %r2, [%words];)",
                     publish, 4 * flag);
}

TEST(GlobalRace, AFlagOrdersDataOnlyAfterAFenceThatReachesTheReader) {
  EXPECT_EQ(CheckedKernel(message("membar.gl; st.volatile.global.u32")).check(1, 2), "");
  EXPECT_EQ(CheckedKernel(message("st.release.gpu.global.u32")).check(1, 2), "");
  EXPECT_EQ(CheckedKernel(message("st.volatile.global.u32")).check(1, 2), "race@2 ");
  EXPECT_EQ(CheckedKernel(message("membar.cta; st.volatile.global.u32")).check(1, 2), "race@2 ");
  EXPECT_EQ(CheckedKernel(message("membar.gl; st.volatile.global.u32", 2)).check(1, 2), "race@2 ");
}

TEST(GlobalRace, ALookBackFlagOrdersEarlierReads) {
  CheckedKernel kernel(R"(
    setp.eq.u32 %p1, %block, 0;
    @%p1 ld.global.u32 %r1, [%words];
    @%p1 st.relaxed.gpu.global.u32 [%words+4], 1;
    @!%p1 ld.relaxed.gpu.global.u32 %r2, [%words+4];
    @!%p1 st.global.u32 [%words], 2;)");
  EXPECT_EQ(kernel.check(1, 2), "");
}

TEST(GlobalRace, ALaunchOrdersAllBeforeIt) {
  CheckedKernel kernel(R"(
    mov.u32 %r1, %nctaid.x;
    sub.u32 %r1, %r1, 1;
    setp.eq.u32 %p1, %number, %r1;
    @%p1 st.global.u32 [%words], %r1;)");
  EXPECT_EQ(kernel.check(1, 1), "");
  EXPECT_EQ(kernel.check(1, 5), "");
}

}  // namespace
}  // namespace casebook::testing
