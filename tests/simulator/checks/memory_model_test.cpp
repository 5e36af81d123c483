// Scopes, `volatile`, and fences on either side of a flag.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "simulator/checks/checked_kernel.hpp"

namespace casebook::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::MatchesRegex;

enum class Apart : bool { warps, blocks };

/// Two threads, of which the first starts on line 1 and the second on line 5. Each line of their
/// code is a line of the source. The data is word 0, the flag word 1, and word 2 takes results.
class TwoThreads : public CheckedKernel {
 public:
  using Lines = std::vector<std::string_view>;

  TwoThreads(Apart apart, const Lines& first, const Lines& second)
      : CheckedKernel(fmt::format(R"(
          mad.lo.u32 %r10, %block, 32, %thread;
          setp.eq.u32 %p8, %r10, 32;
          @%p8 bra second;
          setp.ne.u32 %p9, %r10, 0;
          @%p9 ret;
          {}
          ret;
        second:
          {})",
                                  numbered(first, 1), numbered(second, 5))),
        found(apart == Apart::blocks ? check(1, 2) : check(33, 1)) {}

  std::string found;

 private:
  static std::string numbered(const Lines& lines, int number) {
    std::string code;
    for (const std::string_view line : lines) {
      code += fmt::format(".loc 1 {} 0\n {}\n", number++, line);
    }
    return code;
  }
};

constexpr std::string_view store_data = "st.volatile.global.u32 [%words], 5;";
constexpr std::string_view store_other_data = "st.volatile.global.u32 [%words], 6;";
constexpr std::string_view copy_data =
    "ld.volatile.global.u32 %r2, [%words]; st.global.u32 [%words+8], %r2;";
constexpr std::string_view test_data =
    "ld.volatile.global.u32 %r2, [%words]; setp.eq.u32 %p2, %r2, 9; @%p2 ret;";
constexpr std::string_view set_flag = "atom.global.exch.b32 %r3, [%words+4], 1;";
constexpr std::string_view await_flag =
    "again: ld.volatile.global.u32 %r1, [%words+4]; setp.eq.u32 %p1, %r1, 0; @%p1 bra again;";
constexpr std::string_view device_fence = "membar.gl;";
constexpr std::string_view block_fence = "membar.cta;";

TEST(Scopes, AnAtomicOfBlockScopeRacesWithAnyOfAnotherBlock) {
  constexpr std::string_view narrow = "red.global.cta.add.u32 [%words], 1;";
  constexpr std::string_view wide = "red.global.add.u32 [%words], 1;";
  EXPECT_EQ(TwoThreads(Apart::blocks, {wide}, {wide}).found, "");
  EXPECT_EQ(TwoThreads(Apart::warps, {narrow}, {wide}).found, "");
  EXPECT_EQ(TwoThreads(Apart::warps, {narrow}, {narrow}).found, "");
  EXPECT_EQ(TwoThreads(Apart::blocks, {wide}, {narrow}).found, "race@5 ");
  EXPECT_EQ(TwoThreads(Apart::blocks, {narrow, wide, wide}, {wide}).found, "race@5 ");
  EXPECT_EQ(TwoThreads(Apart::blocks, {wide}, {"ld.relaxed.cta.global.u32 %r1, [%words];"}).found,
            "race@5 ");
  EXPECT_EQ(TwoThreads(Apart::blocks, {narrow, device_fence, set_flag}, {await_flag, narrow}).found,
            "");

  const TwoThreads both(Apart::blocks, {narrow}, {narrow});
  EXPECT_THAT(both.story(), MatchesRegex("1: .* with block scope.\n5: .*scope of the device.*\n"));
}

TEST(Fences, DataNeedsTheWritersFenceAlsoWhenItIsVolatile) {
  for (const std::string_view use : {copy_data, test_data, store_other_data}) {
    const auto found = [&](Apart apart, const TwoThreads::Lines& writer) {
      return TwoThreads(apart, writer, {await_flag, device_fence, use}).found;
    };
    EXPECT_EQ(found(Apart::blocks, {store_data, device_fence, set_flag}), "") << use;
    EXPECT_EQ(found(Apart::warps, {store_data, block_fence, set_flag}), "") << use;
    EXPECT_EQ(found(Apart::blocks, {store_data, block_fence, set_flag}), "race@7 ") << use;
    EXPECT_EQ(found(Apart::blocks, {device_fence, store_data, set_flag}), "race@7 ") << use;
    EXPECT_EQ(found(Apart::blocks, {store_data, set_flag, device_fence}), "race@7 ") << use;
    EXPECT_EQ(found(Apart::warps, {store_data, set_flag}), "race@7 ") << use;
  }
}

TEST(Fences, SoDoesTheResultOfAtomics) {
  constexpr std::string_view raise = "red.global.max.u32 [%words], 5;";
  constexpr std::string_view copy = "ld.global.u32 %r2, [%words]; st.global.u32 [%words+8], %r2;";
  EXPECT_EQ(TwoThreads(Apart::blocks, {raise}, {copy}).found, "race@5 ");
  EXPECT_EQ(TwoThreads(Apart::blocks, {copy}, {raise}).found, "race@5 ");
  EXPECT_EQ(TwoThreads(Apart::blocks, {raise, set_flag}, {await_flag, copy}).found, "race@6 ");
  EXPECT_EQ(TwoThreads(Apart::blocks, {raise, device_fence, set_flag}, {await_flag, copy}).found,
            "");
}

TEST(Fences, AReleasePublishesOnlyThroughItsOwnWord) {
  const auto found = [](std::string_view release) {
    return TwoThreads(Apart::blocks, {store_data, release, set_flag}, {await_flag, copy_data})
        .found;
  };
  EXPECT_EQ(found("st.release.gpu.global.u32 [%words+4], 0;"), "");
  EXPECT_EQ(found("st.release.gpu.global.u32 [%words+12], 0;"), "race@6 ");
  EXPECT_EQ(found("membar.gl; st.release.gpu.global.u32 [%words+12], 0;"), "");
}

TEST(Fences, TheStorySaysWhatIsMissing) {
  EXPECT_THAT(TwoThreads(Apart::blocks, {store_data, set_flag}, {await_flag, copy_data}).story(),
              MatchesRegex("1: Thread .* writes .*\n2: .* No fence lies .*\n5: .* learns .*\n"
                           "6: Thread .* reads .* __threadfence.. or a release .*\n"));
  EXPECT_THAT(
      TwoThreads(Apart::blocks, {store_data, block_fence, set_flag}, {await_flag, copy_data})
          .story(),
      MatchesRegex("1: .*\n2: .* this block, .*\n3: .*\n5: .*\n6: .* has block scope.*\n"));
  const TwoThreads released(Apart::blocks, {store_data, "st.release.cta.global.u32 [%words+4], 1;"},
                            {await_flag, copy_data});
  ASSERT_EQ(released.found, "race@5 race@6 ");
  EXPECT_THAT(released.findings[1].site->details.back(),
              HasSubstr("fence before it has block scope"));
  EXPECT_THAT(TwoThreads(Apart::blocks, {set_flag, store_data}, {await_flag, copy_data}).story(),
              MatchesRegex("2: [^\n]*\n6: .*`volatile` .* orders nothing.*\n"))
      << "a flag that is set too early lacks no fence";
}

TEST(Fences, TheReadersIsOnlyARemark) {
  const auto remarks = [](Apart apart, const TwoThreads::Lines& reader) {
    const TwoThreads threads(apart, {store_data, device_fence, set_flag}, reader);
    EXPECT_EQ(threads.found, "");
    return threads.remarks;
  };
  EXPECT_THAT(remarks(Apart::blocks, {await_flag, copy_data, copy_data}),
              ElementsAre(MatchesRegex(".* at kernel.cu:6 .* read at kernel.cu:5, .*")));
  EXPECT_THAT(remarks(Apart::blocks, {await_flag, block_fence, copy_data}),
              ElementsAre(HasSubstr("kernel.cu:7")));
  EXPECT_THAT(remarks(Apart::blocks, {await_flag, device_fence, copy_data}), IsEmpty());
  EXPECT_THAT(remarks(Apart::warps, {await_flag, block_fence, copy_data}), IsEmpty());
  EXPECT_THAT(remarks(Apart::blocks, {"ld.acquire.gpu.global.u32 %r1, [%words+4];", copy_data}),
              IsEmpty());
}

TEST(Volatile, OrdersNothingByItself) {
  constexpr std::string_view swap = "atom.global.exch.b32 %r3, [%words], 1;";
  EXPECT_EQ(TwoThreads(Apart::blocks, {store_data}, {copy_data}).found, "race@5 ");
  EXPECT_EQ(TwoThreads(Apart::blocks, {copy_data}, {store_data}).found, "race@5 ");
  EXPECT_EQ(TwoThreads(Apart::warps, {store_data}, {store_other_data}).found, "race@5 ");
  EXPECT_EQ(TwoThreads(Apart::blocks, {swap}, {store_data}).found, "race@5 ");
  EXPECT_EQ(TwoThreads(Apart::blocks, {device_fence, set_flag, copy_data}, {await_flag, store_data})
                .found,
            "race@6 ");
  EXPECT_EQ(TwoThreads(Apart::warps, {copy_data, set_flag}, {await_flag, store_data}).found, "");
}

TEST(Volatile, MayBeAFlag) {
  EXPECT_EQ(TwoThreads(Apart::blocks, {store_data}, {test_data}).found, "");
  EXPECT_EQ(TwoThreads(Apart::blocks, {test_data}, {store_data}).found, "");
  EXPECT_EQ(TwoThreads(Apart::blocks, {store_data}, {test_data, store_other_data}).found, "");
  EXPECT_EQ(TwoThreads(Apart::blocks, {"red.global.add.u32 [%words], 1;"}, {copy_data}).found, "");
}

TEST(Volatile, AFlagThatAWorkLoopTestsIsNotDataOfItsQueue) {
  CheckedKernel kernel(R"(
  next:
    atom.global.add.u32 %r1, [%words+4], 1;
    setp.ge.u32 %p1, %r1, 500;
    @%p1 ret;
    ld.volatile.global.u32 %r2, [%words];
    setp.ne.u32 %p2, %r2, 0;
    @%p2 bra next;
    setp.eq.u32 %p3, %r1, 70;
    @%p3 st.volatile.global.u32 [%words], 1;
    bra next;)");
  EXPECT_EQ(kernel.check(64, 2), "");
}

TEST(Volatile, InSharedMemoryOnlyALoopThatPollsMakesAFlag) {
  const auto found = [](std::string_view step) {
    const std::string reader = fmt::format(
        "mov.u32 %r4, %r19; again: ld.volatile.shared.u32 %r1, [%r4]; {}"
        "setp.eq.u32 %p1, %r1, 0; @%p1 bra again;",
        step);
    return TwoThreads(Apart::warps, {"st.volatile.shared.u32 [%r19], 1;"}, {reader}).found;
  };
  EXPECT_EQ(found(""), "");
  EXPECT_EQ(found("add.u32 %r4, %r4, 4;"), "race@5 ") << "a search";
}

TEST(Volatile, ALostUpdateIsARace) {
  constexpr std::string_view increment =
      "ld.volatile.global.u32 %r1, [%words]; add.u32 %r1, %r1, 1;"
      "st.volatile.global.u32 [%words], %r1;";
  EXPECT_THAT(CheckedKernel(increment).check(32, 1), HasSubstr("race@"));
  CheckedKernel fenced(fmt::format("membar.gl; {} membar.gl;", increment));
  EXPECT_THAT(fenced.check(1, 2), HasSubstr("race@"));
  EXPECT_THAT(fenced.story(), HasSubstr("an update can be lost"));
}

TEST(Counters, WhoeverDrawsTheLastTicketMayResetIt) {
  const auto reset_by = [](unsigned ticket) {
    return CheckedKernel(fmt::format(R"(
      atom.global.add.u32 %r1, [%words], 1;
      setp.eq.u32 %p1, %r1, {};
      @%p1 st.global.u32 [%words], 0;)",
                                     ticket))
        .check(64, 3);
  };
  EXPECT_EQ(reset_by(191), "");
  EXPECT_EQ(reset_by(100), "race@0 ");
  EXPECT_EQ(reset_by(190), "race@0 ") << "the next lane of its own warp draws after it";
}

}  // namespace
}  // namespace casebook::testing
