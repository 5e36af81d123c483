// cp.async and mbarrier, as fragments of PTX under every check.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <array>
#include <random>

#include "simulator/checks/checked_kernel.hpp"

namespace casebook::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::StartsWith;

/// Each statement has its own line, from 1. %r1 is the thread's word of `tile`, and %r2 that of the
/// same lane in the other of two warps. %p1 holds in warp 0, and %p2 in thread 0.
std::string on_lines(const std::vector<std::string>& statements) {
  std::string text = R"(
    mad.lo.u32 %r1, %thread, 4, %r19;
    xor.b32 %r2, %thread, 32;
    mad.lo.u32 %r2, %r2, 4, %r19;
    setp.lt.u32 %p1, %thread, 32;
    setp.eq.u32 %p2, %thread, 0;)";
  int line = 0;
  for (const std::string& statement : statements)
    text += fmt::format("\n.loc 1 {} 0\n{}", ++line, statement);
  return text;
}

class AsyncKernel : public CheckedKernel {
 public:
  explicit AsyncKernel(const std::vector<std::string>& statements, Buffer state = Buffer::written)
      : CheckedKernel(on_lines(statements), state, ".shared .align 8 .b64 gate;") {
    auto* const all = reinterpret_cast<std::uint32_t*>(buffer.bytes);
    for (std::uint32_t word = 0; word < word_count; ++word) all[word] = 100 + word;
  }

  std::string title() const { return findings.at(0).site->title; }
  std::string detail() const { return findings.at(0).site->details.at(0); }
};

const std::string copy_own = "cp.async.ca.shared.global [%r1], [%mine], 4;";
const std::string commit_copies = "cp.async.commit_group;";
const std::string wait_for_copies = "cp.async.wait_all;";
const std::string sync_block = "bar.sync 0;";
const std::string load_own = "ld.shared.u32 %r3, [%r1];";
const std::string load_others = "ld.shared.u32 %r3, [%r2];";
const std::string store_own = "st.shared.u32 [%r1], %thread;";
const std::string keep_loaded = "st.global.u32 [%mine+2048], %r3;";
const std::string arrive_at_gate = "mbarrier.arrive.shared.b64 %rd1, [gate];";
const std::string track_copies = "cp.async.mbarrier.arrive.shared.b64 [gate];";
const std::string test_gate = "mbarrier.test_wait.shared.b64 %p3, [gate], %rd1;";
const std::string await_gate = "{ again: " + test_gate + " @!%p3 bra again; }";

std::string let_pend(unsigned groups) { return fmt::format("cp.async.wait_group {};", groups); }

std::string open_gate(unsigned count) {
  return fmt::format("@%p2 mbarrier.init.shared.b64 [gate], {}; bar.sync 0;", count);
}

TEST(AsyncCopy, LandsOnlyAtItsWait) {
  AsyncKernel early({store_own, copy_own, commit_copies, load_own, wait_for_copies, keep_loaded});
  EXPECT_EQ(early.check(), "race@4 ");
  EXPECT_EQ(early.words(1024)[512 + 5], 5U);
  EXPECT_EQ(early.title(), "Race on __shared__ memory: read during an asynchronous copy");

  AsyncKernel in_time({store_own, copy_own, wait_for_copies, load_own, keep_loaded});
  EXPECT_EQ(in_time.check(), "");
  EXPECT_EQ(in_time.words(1024)[512 + 5], 105U);
}

TEST(AsyncCopy, TheStoryNamesTheWaitThatFallsShort) {
  const auto story_of = [](const std::vector<std::string>& statements) {
    AsyncKernel kernel(statements);
    EXPECT_THAT(kernel.check(64), StartsWith("race@"));
    return kernel.story();
  };
  EXPECT_THAT(
      story_of({copy_own, commit_copies, sync_block, load_others, keep_loaded}),
      AllOf(StartsWith("1: Thread (32,0,0) of block (0,0,0) starts an asynchronous copy to "
                       "byte 128 of the __shared__ variable tile"),
            HasSubstr("\n3: This barrier waits for threads, and not for their copies."),
            HasSubstr("its thread must first wait for its group, and then pass a barrier")));
  EXPECT_THAT(story_of({copy_own, commit_copies, commit_copies, let_pend(2), load_own}),
              HasSubstr("\n4: This wait lets the 2 newest groups pend, and the copy's group is "
                        "followed by only 1 newer one. To cover the copy it may let at most 1"));
  EXPECT_THAT(story_of({copy_own, let_pend(0), load_own}),
              HasSubstr("\n2: This wait is only for groups, and the copy is in none yet."));
  EXPECT_THAT(story_of({copy_own, commit_copies, sync_block, let_pend(0), load_others}),
              HasSubstr("\n4: The second thread waits here, but only for its own copies."));
  EXPECT_THAT(story_of({copy_own, wait_for_copies, "@!%p1 " + load_others}),
              HasSubstr("\n2: The first thread waits for its copy here."));
  EXPECT_THAT(story_of({store_own, sync_block, "@%p1 " + load_others, copy_own, wait_for_copies}),
              HasSubstr("\n4: Thread (32,0,0) of block (0,0,0) starts an asynchronous copy"));
}

TEST(AsyncCopy, ABarrierBeforeTheLandingOrdersNothingAfterIt) {
  EXPECT_EQ(AsyncKernel({copy_own, sync_block, wait_for_copies, "@!%p1 " + load_others}).check(64),
            "race@4 ");
  EXPECT_EQ(AsyncKernel({copy_own, wait_for_copies, sync_block, load_others}).check(64, 3), "");
  // Nor does one after its start order the reads before it.
  EXPECT_EQ(AsyncKernel({store_own, sync_block, "@%p1 " + load_others, copy_own, sync_block,
                         wait_for_copies})
                .check(64),
            "race@4 ");
}

TEST(AsyncCopy, ItsSourceIsInUseUntilItLands) {
  const std::string overwrite_own = "st.global.u32 [%mine], 7;";
  AsyncKernel early({copy_own, overwrite_own, wait_for_copies, load_own, keep_loaded});
  EXPECT_EQ(early.check(), "race@2 ");
  EXPECT_EQ(early.words(1024)[512], 7U);
  EXPECT_THAT(early.story(), HasSubstr("The copy may not have read its source yet"));
  EXPECT_EQ(AsyncKernel({copy_own, wait_for_copies, overwrite_own}).check(), "");

  const std::string overwrite_first_warps = "@!%p1 st.global.u32 [%mine+-128], 7;";
  EXPECT_EQ(AsyncKernel({copy_own, sync_block, wait_for_copies, overwrite_first_warps}).check(64),
            "race@4 ");
  EXPECT_EQ(AsyncKernel({copy_own, wait_for_copies, sync_block, overwrite_first_warps}).check(64),
            "");

  const std::string copy_three = "cp.async.ca.shared.global [%r1], [%mine], 4, 3;";
  EXPECT_EQ(AsyncKernel({copy_three, "st.global.u8 [%mine+2], 7;"}).check(), "race@2 ");
  EXPECT_EQ(AsyncKernel({copy_three, "st.global.u8 [%mine+3], 7;"}).check(), "");
}

TEST(AsyncCopy, TwoCopiesToOnePlaceRaceUnlessTheyAreTheSame) {
  const std::string copy_next = "cp.async.ca.shared.global [%r1], [%mine+4], 4;";
  EXPECT_EQ(AsyncKernel({copy_own, commit_copies, copy_next}).check(), "race@3 ");
  EXPECT_EQ(AsyncKernel({copy_own, wait_for_copies, copy_next}).check(), "");
  EXPECT_EQ(AsyncKernel({"cp.async.ca.shared.global [tile], [%mine], 4;"}).check(), "race@1 ");
  EXPECT_EQ(AsyncKernel({"cp.async.ca.shared.global [tile], [%words], 4;", wait_for_copies,
                         sync_block, "ld.shared.u32 %r3, [tile];", keep_loaded})
                .check(64),
            "");
}

TEST(AsyncCopy, WhatABlockLeavesInFlightIsNotTheNextOnes) {
  EXPECT_EQ(AsyncKernel({store_own, load_own, copy_own}).check(64, 3), "");
}

TEST(AsyncCopy, BothAddressesAndTheSizeAreChecked) {
  const auto check = [](const std::string& operands) {
    return AsyncKernel({"cp.async.cg.shared.global " + operands + ';', wait_for_copies}).check(1);
  };
  EXPECT_EQ(check("[tile+1008], [%words+4080], 16"), "");
  EXPECT_EQ(check("[tile+1024], [%words], 16"), "out_of_bounds@1 ");
  EXPECT_EQ(check("[tile], [%words+4096], 16, 1"), "out_of_bounds@1 ");
  EXPECT_EQ(check("[tile], [%words+4096], 16, 0"), "");
  EXPECT_EQ(check("[tile], [%words+4096], 16, %p2"), "");
  EXPECT_EQ(check("[tile+8], [%words], 16"), "misaligned@1 ");
  EXPECT_EQ(check("[tile], [%words+8], 16, 8"), "misaligned@1 ");
  EXPECT_EQ(check("[tile], [%words], 16, 17"), "other@1 ");
}

TEST(AsyncCopy, TheChecksOfUnwrittenMemorySeeIt) {
  EXPECT_EQ(AsyncKernel({copy_own}, CheckedKernel::Buffer::unwritten).check(1), "uninitialized@1 ");
  EXPECT_EQ(AsyncKernel({"@%p1 " + copy_own, wait_for_copies, load_own, keep_loaded}).check(64),
            "uninitialized@3 ");
  EXPECT_EQ(AsyncKernel({"ld.shared.u32 %r3, [tile+512];", "and.b32 %r3, %r3, 3;",
                         "cp.async.ca.shared.global [%r1], [%mine], 4, %r3;"})
                .check(),
            "uninitialized@1 ");
}

/// Two warps run the same random steps on three buffers. Every step is safe but perhaps the last.
TEST(AsyncCopy, RandomPipelinesRaceExactlyWhenAPlainModelSays) {
  struct Stage {
    std::optional<unsigned> group;  ///< of the copy in flight
    bool is_unpublished = false;    ///< it has landed since the last barrier
    bool is_being_read = false;     ///< by the other warp, since the last barrier
  };
  std::mt19937 random(7);
  int races = 0;
  for (int round = 0; round < 200; ++round) {
    std::vector<std::string> steps{
        "st.shared.u32 [%r1], 0; st.shared.u32 [%r1+256], 0; st.shared.u32 [%r1+512], 0;",
        sync_block};
    std::array<Stage, 3> stages{};
    unsigned groups = 0;
    bool is_racy = false;
    while (steps.size() < 14 && !is_racy) {
      const std::size_t number = random() % stages.size();
      Stage& stage = stages[number];
      const auto access = [&](bool is_unsafe, const std::string& step) {
        if (is_unsafe && random() % 6 != 0) return false;
        is_racy = is_unsafe;
        steps.push_back(step);
        return true;
      };
      const auto kind = random() % 6;
      if (kind == 0 && access(stage.group || stage.is_being_read,
                              fmt::format("cp.async.ca.shared.global [%r1+{}], [%mine+{}], 4;",
                                          256 * number, 256 * steps.size()))) {
        stage.group = groups;
      } else if (kind == 1) {
        access(stage.group.has_value(), fmt::format("ld.shared.u32 %r3, [%r1+{}];", 256 * number));
      } else if (kind == 2) {
        stage.is_being_read |= access(stage.group || stage.is_unpublished,
                                      fmt::format("ld.shared.u32 %r3, [%r2+{}];", 256 * number));
      } else if (kind == 3) {
        steps.push_back(commit_copies);
        ++groups;
      } else if (kind == 4) {
        const auto allowed = static_cast<unsigned>(number);
        steps.push_back(let_pend(allowed));
        for (Stage& each : stages) {
          if (each.group && groups - *each.group > allowed) each = {.is_unpublished = true};
        }
      } else if (kind == 5) {
        steps.push_back(sync_block);
        for (Stage& each : stages) each = {each.group};
      }
    }
    races += is_racy ? 1 : 0;
    EXPECT_EQ(AsyncKernel(steps).check(64).empty(), !is_racy) << on_lines(steps);
  }
  EXPECT_THAT(races, AllOf(::testing::Gt(30), ::testing::Lt(170)));
}

class Mbarrier : public ::testing::TestWithParam<evidence::Schedule> {
 protected:
  static std::string check(const std::vector<std::string>& statements) {
    AsyncKernel kernel(statements);
    kernel.launch.schedule = GetParam();
    return kernel.check(64, 2);
  }
};

TEST_P(Mbarrier, OrdersWhatComesBeforeArrivalsForThoseThatWait) {
  EXPECT_EQ(check({open_gate(64), store_own, arrive_at_gate, await_gate, load_others}), "");
  EXPECT_THAT(check({open_gate(64), arrive_at_gate, store_own, await_gate, load_others}),
              StartsWith("race@"));
  EXPECT_THAT(check({open_gate(64), store_own, arrive_at_gate, load_others}), StartsWith("race@"));
  EXPECT_THAT(check({open_gate(32), store_own, "@%p1 " + arrive_at_gate, "mov.b64 %rd1, 0;",
                     await_gate, "@%p1 " + load_others}),
              StartsWith("race@"));
}

TEST_P(Mbarrier, WaitsOnlyForTheCopiesThatItTracks) {
  EXPECT_EQ(check({open_gate(64), copy_own, track_copies, arrive_at_gate, await_gate, load_others,
                   keep_loaded}),
            "");
  EXPECT_EQ(check({open_gate(64), track_copies, copy_own, arrive_at_gate, await_gate, load_others}),
            "race@6 ");
  EXPECT_EQ(check({open_gate(64), copy_own, track_copies, arrive_at_gate, sync_block, load_own}),
            "race@6 ");
  // A test whose answer is ignored is no wait.
  EXPECT_EQ(check({open_gate(64), copy_own, track_copies, arrive_at_gate, sync_block, test_gate,
                   load_own}),
            "race@7 ");
}

TEST_P(Mbarrier, ALandingPassesOnNothingElseOfItsThread) {
  EXPECT_THAT(
      check({open_gate(64), copy_own, track_copies, arrive_at_gate,
             "st.shared.u32 [%r1+256], %thread;", await_gate, "ld.shared.u32 %r3, [%r2+256];"}),
      StartsWith("race@"));
}

TEST_P(Mbarrier, ItsInitialisationNeedsABarrier) {
  EXPECT_THAT(check({"@%p2 mbarrier.init.shared.b64 [gate], 64;", arrive_at_gate}),
              ::testing::AnyOf(StartsWith("race@2"), StartsWith("barrier@2")));
  EXPECT_EQ(check({"mbarrier.init.shared.b64 [gate], 64;", sync_block, arrive_at_gate}), "");
}

TEST_P(Mbarrier, APhaseThatNeverEndsIsADeadlock) {
  AsyncKernel kernel(
      {open_gate(64), "setp.ge.u32 %p4, %thread, 50; @%p4 exit;", arrive_at_gate, await_gate});
  kernel.launch.schedule = GetParam();
  EXPECT_EQ(kernel.check(64), "deadlock@4 ");
  EXPECT_EQ(kernel.story(),
            "1: The mbarrier at byte 0 of the __shared__ variable gate (8 bytes) is set up to "
            "expect 64 arrivals in each phase.\n"
            "3: Threads 0-49 have arrived in phase 0.\n"
            "4: Threads 0-49 wait here for the end of phase 0, which lacks 14 arrivals. Exited "
            "with no arrival in it: threads 50-63.\n");
}

TEST_P(Mbarrier, AWaitThatAClockEndsIsNoDeadlock) {
  const auto wait_for = [](std::string_view otherwise) {
    return fmt::format(R"({{
      mov.u64 %rd2, %globaltimer;
      again: {}
      @%p3 exit;
      mov.u64 %rd3, %globaltimer;
      sub.u64 %rd3, %rd3, %rd2;
      setp.lt.u64 %p4, %rd3, 60000000000;
      @%p4 bra again;
      {} }})",
                       test_gate, otherwise);
  };
  EXPECT_EQ(check({open_gate(65), arrive_at_gate, wait_for("")}), "");
  EXPECT_EQ(check({open_gate(65), arrive_at_gate, wait_for("nanosleep.u32 1000; bra again;")}),
            "deadlock@3 ");
}

INSTANTIATE_TEST_SUITE_P(Schedules, Mbarrier,
                         ::testing::Values(evidence::Schedule::lockstep,
                                           evidence::Schedule::hostile),
                         [](const auto& test) { return test.index == 0 ? "Lockstep" : "Hostile"; });

// A wait under -G makes this many calls, while the function that waits keeps its frame.
TEST(LongCall, KeepsItsFrameWhenTheSlotsComeRound) {
  CheckedKernel kernel("call outer, ();", CheckedKernel::Buffer::written, R"(
    .func inner(.param .u64 pointer) {
      .local .b32 own;
      .reg .b64 %pointer;
      .reg .b32 %value;
      ld.param.u64 %pointer, [pointer];
      ld.u32 %value, [%pointer+60];
      ret;
    }
    .func outer() {
      .local .align 4 .b8 kept[64];
      .param .u64 argument;
      .reg .b64 %pointer;
      .reg .b32 %round;
      .reg .pred %more;
      st.local.u32 [kept+60], 1;
      cvta.local.u64 %pointer, kept;
      st.param.u64 [argument], %pointer;
      mov.u32 %round, 0;
      again: call inner, (argument);
      add.u32 %round, %round, 1;
      setp.lt.u32 %more, %round, 270000;
      @%more bra again;
      ret;
    })");
  kernel.launch.budget.reset();
  EXPECT_EQ(kernel.check(1), "");
}

TEST(MbarrierMisuse, EndsTheLaunchAndIsNamed) {
  const auto complaint = [](const std::string& before, const std::string& mistake) {
    AsyncKernel kernel({before, mistake});
    EXPECT_EQ(kernel.check(1), "barrier@2 ") << mistake;
    return kernel.findings.empty() ? "" : kernel.detail();
  };
  EXPECT_THAT(complaint("", arrive_at_gate), HasSubstr("Nothing has initialised it"));
  EXPECT_THAT(complaint(open_gate(1) + "mbarrier.inval.shared.b64 [gate];", test_gate),
              HasSubstr("has been invalidated"));
  EXPECT_THAT(complaint(open_gate(1) + "st.shared.u32 [gate], 9;", track_copies),
              HasSubstr("has overwritten"));
  EXPECT_THAT(complaint("", open_gate(0)), HasSubstr("The count is 0"));
  EXPECT_THAT(complaint("", open_gate(1 << 20)), HasSubstr("The count is 1048576"));
  EXPECT_THAT(complaint("", "mbarrier.init.b64 [%words], 1;"), HasSubstr("in shared memory"));
  EXPECT_THAT(complaint(open_gate(2), "mbarrier.arrive.noComplete.shared.b64 %rd1, [gate], 2;"),
              HasSubstr("lacks only 2 arrivals"));
  EXPECT_THAT(
      complaint(open_gate(1) + "mbarrier.arrive_drop.shared.b64 _, [gate];", arrive_at_gate),
      HasSubstr("dropped out"));
  EXPECT_EQ(AsyncKernel({"mbarrier.init.shared.b64 [tile+4], 1;"}).check(1), "misaligned@1 ");
}

TEST(MbarrierMisuse, TheFormsOfLaterArchitecturesAreRefusedByName) {
  for (const std::string form :
       {"mbarrier.try_wait.shared.b64 %p3, [gate], %rd1;",
        "mbarrier.arrive.shared.b64 %rd1, [gate], 2;",
        "mbarrier.arrive.expect_tx.shared.b64 %rd1, [gate], 16;",
        "mbarrier.expect_tx.shared.b64 [gate], 16;",
        "mbarrier.arrive.relaxed.cta.shared.b64 %rd1, [gate];",
        "mbarrier.arrive.release.cluster.shared::cluster.b64 _, [gate];",
        "cp.async.bulk.commit_group ;", "cp.async.bulk.wait_group 0;",
        "cp.async.bulk.global.shared::cta.bulk_group [%words], [tile], 16;"}) {
    EXPECT_THAT(
        [&] {
          AsyncKernel({open_gate(2), form}).check(1);
        },
        ::testing::ThrowsMessage<simulator::Unsupported>(
            HasSubstr(form.substr(0, form.find(' ')))));
  }
}

}  // namespace
}  // namespace casebook::testing
