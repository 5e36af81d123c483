// The fast path must change nothing but the time: each kernel here runs with it and without.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "simulator/checks/checked_kernel.hpp"
#include "simulator/checks/random_kernels.hpp"
#include "simulator/checks/schedule_relevance.hpp"

namespace casebook::testing {
namespace {

struct BlockCounter final : simulator::Observer {
  bool allows_fast_path() const override { return true; }
  void on_block_begin(const simulator::Block&) override { ++blocks; }

  int blocks = 0;
};

struct Shape {
  std::uint32_t threads = 64;
  std::uint32_t blocks = 4;
  CheckedKernel::Buffer buffer = CheckedKernel::Buffer::written;
};

struct Result {
  std::string findings;
  std::vector<std::uint32_t> words;
  std::uint64_t clock;
  std::string
      unwritten;  ///< what a copy of the buffer is told: its first gap, and the bytes written
  bool was_fast;
};

Result run_from(std::uint64_t fast_path_threads, const std::string& fragment, const Shape& shape) {
  BlockCounter counter;
  CheckedKernel kernel(fragment, shape.buffer);
  kernel.machine.add_observer(counter);
  kernel.machine.fast_path_threads = fast_path_threads;
  auto* const words = reinterpret_cast<std::uint32_t*>(kernel.buffer.bytes);
  for (std::uint32_t n = 0; n < PtxKernel::word_count; ++n) words[n] = n * 0x9e37'79b9;
  std::string findings = kernel.check(shape.threads, shape.blocks);
  kernel.findings.clear();
  kernel.host_access(kernel.buffer, evidence::Access::read, 0, kernel.buffer.size);
  std::string unwritten = kernel.findings.empty() ? "" : kernel.story();
  return {std::move(findings), kernel.words(PtxKernel::word_count), kernel.machine.clock,
          std::move(unwritten), counter.blocks == 0};
}

Result run_both_ways(const std::string& fragment, const Shape& shape = {}) {
  SCOPED_TRACE(fmt::format("{} blocks of {} threads:\n{}", shape.blocks, shape.threads, fragment));
  const Result slow = run_from(0, fragment, shape);
  Result fast = run_from(1, fragment, shape);
  EXPECT_FALSE(slow.was_fast);
  EXPECT_EQ(fast.findings, slow.findings);
  EXPECT_TRUE(fast.words == slow.words);
  EXPECT_EQ(fast.clock, slow.clock);
  EXPECT_EQ(fast.unwritten, slow.unwritten);
  return fast;
}

bool is_fast(const std::string& fragment) { return run_both_ways(fragment).was_fast; }
std::string findings_of(const std::string& fragment) { return run_both_ways(fragment).findings; }

const std::string increments =
    "ld.global.u32 %r1, [%mine]; add.u32 %r1, %r1, 1;"
    "st.global.u32 [%mine], %r1;";
const std::string fills_tile = "mad.lo.u32 %r2, %thread, 4, %r19; st.shared.u32 [%r2], %number;";
const std::string reads_neighbour =
    "xor.b32 %r3, %thread, 33; mad.lo.u32 %r3, %r3, 4, %r19;"
    "ld.shared.u32 %r4, [%r3]; st.global.u32 [%mine], %r4;";

TEST(FastPath, TakesOrdinaryKernels) {
  EXPECT_TRUE(is_fast(increments));
  EXPECT_TRUE(is_fast("setp.ge.u32 %p1, %number, 201; @%p1 ret;" + increments));
  EXPECT_TRUE(is_fast(fills_tile + "bar.sync 0;" + reads_neighbour));
  EXPECT_TRUE(
      is_fast("and.b32 %r1, %number, 7; mad.wide.u32 %rd1, %r1, 4, %words;"
              "red.global.add.u32 [%rd1], %number;"));
  EXPECT_TRUE(is_fast("shfl.sync.bfly.b32 %r1, %number, 5, 31, -1; st.global.u32 [%mine], %r1;"));
  EXPECT_TRUE(
      is_fast("cvt.rn.f32.u32 %f1, %number; setp.eq.u32 %p1, %thread, 0;"
              "@%p1 red.global.add.f32 [%words], %f1;"));
}

TEST(FastPath, TakesBackWhatItWroteBeforeAFaultInTheLastBlock) {
  const Result result = run_both_ways(
      increments + "setp.eq.u32 %p1, %number, 255; @%p1 st.global.u32 [%words+4096], 0;");
  EXPECT_EQ(result.findings, "out_of_bounds@0 ");
  EXPECT_EQ(result.words[0], 1);
}

TEST(FastPath, LeavesEachKindOfFaultToTheChecks) {
  EXPECT_EQ(findings_of(fills_tile + reads_neighbour).substr(0, 4), "race");
  EXPECT_EQ(findings_of("ld.global.u32 %r1, [%mine+4]; st.global.u32 [%mine], %r1;").substr(0, 4),
            "race");
  EXPECT_EQ(findings_of("red.global.cta.add.u32 [%words], 1;").substr(0, 4), "race");
  EXPECT_EQ(findings_of(reads_neighbour).substr(0, 13), "uninitialized");
  EXPECT_EQ(findings_of("st.global.u32 [%mine+2], 0;").substr(0, 10), "misaligned");
  EXPECT_EQ(findings_of(".loc 1 1 0\n setp.lt.u32 %p1, %thread, 32; @%p1 bra work; bar.sync 0;"
                        "work: .loc 1 2 0\n setp.gt.u32 %p2, %thread, 99; @%p2 bra end;" +
                        increments + "end:"),
            "barrier@1 ");
  EXPECT_EQ(findings_of("setp.lt.u32 %p1, %thread, 32; @%p1 bra other; bar.sync 0; ret;"
                        "other: bar.sync 0;"),
            "barrier@0 ");
  EXPECT_EQ(findings_of("mov.u32 %r1, 0; shr.u32 %r2, %thread, 5; round: setp.eq.u32 %p1, %r1, %r2;"
                        "@%p1 bra next; bar.sync 0; next: add.u32 %r1, %r1, 1;"
                        "setp.lt.u32 %p2, %r1, 4; @%p2 bra round;"),
            "barrier@0 ");
  EXPECT_EQ(findings_of("again: bra again;"), "deadlock@0 ");
  EXPECT_EQ(run_both_ways(increments, {.buffer = CheckedKernel::Buffer::unwritten})
                .findings.substr(0, 13),
            "uninitialized");
}

TEST(FastPath, AnObserverThatWantsEveryEventGetsThem) {
  simulator::Observer plain;
  BlockCounter counter;
  PtxKernel kernel(increments);
  kernel.machine.add_observer(plain);
  kernel.machine.add_observer(counter);
  kernel.run(256, 4);
  EXPECT_EQ(counter.blocks, 4);
}

TEST(FastPath, AStampOfAnEarlierLaunchIsNoRaceAndDefinesNoSharedMemory) {
  BlockCounter counter;
  CheckedKernel kernel("ld.global.u32 %r5, [%words+4092]; setp.ne.u32 %p1, %r5, 0; @%p1 bra read;" +
                       fills_tile + "read: bar.sync 0;" + reads_neighbour);
  kernel.machine.add_observer(counter);
  kernel.machine.fast_path_threads = 1;
  for (int launch = 0; launch < 3; ++launch) EXPECT_EQ(kernel.check(64, 4), "");
  EXPECT_EQ(counter.blocks, 0);
  kernel.buffer.bytes[4092] = std::byte{1};
  EXPECT_EQ(kernel.check(64, 4).substr(0, 13), "uninitialized");
}

/// `--gtest_repeat=N --gtest_shuffle` tries other kernels.
std::mt19937 seeded_generator() {
  return std::mt19937(GTEST_FLAG_GET(shuffle) ? ::testing::UnitTest::GetInstance()->random_seed()
                                              : 1);
}

TEST(FastPath, ComputesWhatTheMachineDoes) {
  std::mt19937 random = seeded_generator();
  for (int count = 0; count < 400 && !HasFailure(); ++count) {
    const std::uint32_t threads = std::array{64U, 40U, 7U}[count % 3];
    EXPECT_TRUE(run_both_ways(random_arithmetic(random), {threads, 4}).was_fast);
  }
}

TEST(FastPath, FindsWhatTheMachineDoes) {
  std::mt19937 random = seeded_generator();
  int fast = 0;
  int faulty = 0;
  for (int count = 0; count < 1200 && !HasFailure(); ++count) {
    const Result result = run_both_ways(
        random_accesses(random), {std::array{64U, 32U, 40U}[count % 3], count % 5 == 0 ? 1U : 3U,
                                  static_cast<CheckedKernel::Buffer>(count % 4 != 0)});
    fast += result.was_fast ? 1 : 0;
    faulty += result.findings.empty() ? 0 : 1;
  }
  EXPECT_GT(std::min(fast, faulty), 200) << fast << " fast, " << faulty << " faulty";
}

bool order_matters_in(const std::string& fragment) {
  PtxKernel kernel(fragment);
  kernel.run();
  return schedule_can_matter(kernel.machine);
}

TEST(ScheduleRelevance, OnlyAtomicsThatCommuteNeedNoSecondRun) {
  EXPECT_FALSE(order_matters_in(increments));
  EXPECT_FALSE(order_matters_in("atom.add.u32 %r1, [%words], 1; red.add.u32 [%words], 2;"));
  EXPECT_TRUE(order_matters_in("atom.add.u32 %r1, [%words], 1; st.u32 [%mine+4], %r1;"));
  EXPECT_TRUE(order_matters_in("red.add.u32 [%words], 1; red.max.u32 [%words], 2;"));
  EXPECT_TRUE(order_matters_in("red.max.s32 [%words], 1; red.max.u32 [%words], 2;"));
  EXPECT_TRUE(order_matters_in("red.add.f32 [%words], %f1;"));
  EXPECT_TRUE(order_matters_in("atom.exch.b32 %r1, [%words], 1;"));
  EXPECT_TRUE(order_matters_in("red.add.u32 [%words], 1; ld.volatile.u32 %r1, [%words];"));
}

TEST(ScheduleRelevance, APeekSeesTheOrderOfAtomicsThatCommute) {
  EXPECT_TRUE(order_matters_in("red.max.u32 [%words], 1; ld.u32 %r1, [%words];"));
  EXPECT_FALSE(order_matters_in("red.max.u32 [%words], 1;"));
  EXPECT_FALSE(order_matters_in("red.add.u32 [%words], 1; ld.u32 %r1, [%words];"));
}

}  // namespace
}  // namespace casebook::testing
