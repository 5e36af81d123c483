// Values from unwritten shared or local memory, or from a lane outside a shuffle.
#include <gmock/gmock.h>

#include <string>

#include "simulator/checks/checked_kernel.hpp"

namespace casebook::testing {
namespace {

using ::testing::HasSubstr;

/// Line 2 loads %r1 from unwritten memory; the fragment is line 3, and then %r2 is the result.
std::string after_unwritten_load(const std::string& fragment, const std::string& preamble = "") {
  return CheckedKernel(".loc 1 2 0\n ld.shared.u32 %r1, [%r19];\n .loc 1 3 0\n" + fragment +
                           "st.global.u32 [%mine], %r2;",
                       CheckedKernel::Buffer::written, preamble)
      .check();
}

TEST(UndefinedValues, AreFoundWhenTheyDecideSomething) {
  for (const char* use : {
           "mov.u32 %r2, %r1;",
           "add.u32 %r2, %r1, 1;",
           "and.b32 %r2, %r1, 0x100;",
           "xor.b32 %r2, %r1, %thread;",
           "mul.f32 %r2, %r1, 0f00000000;",
           "setp.eq.u32 %p1, %r1, 5; selp.u32 %r2, 1, 2, %p1;",
           "setp.gt.s32 %p1, %r1, 5; @%p1 bra END; END: mov.u32 %r2, 0;",
           "setp.lt.u32 %p1, %r1, 5; @%p1 bra END; END: mov.u32 %r2, 0;",
           ("and.b32 %r3, %r1, 4; cvt.u64.u32 %rd1, %r3; add.u64 %rd1, %rd1, %words;"
            "ld.global.u32 %r4, [%rd1+512];"),
           "shfl.sync.bfly.b32 %r2, %r1, 1, 31, -1;",
           "setp.ne.u32 %p1, %r1, 0; vote.sync.ballot.b32 %r2, %p1, -1;",
           "red.global.add.u32 [%words+512], %r1;",
           "{ .local .align 4 .b8 own[4]; st.local.u32 [own], %r1; ld.local.u32 %r2, [own]; }",
       }) {
    EXPECT_EQ(after_unwritten_load(use), "uninitialized@2 ") << use;
  }
}

TEST(UndefinedValues, AreNoFindingWhenTheyAreDropped) {
  for (const char* drop : {
           "add.u32 %r3, %r1, 1;",
           "mov.u32 %r1, 4; mov.u32 %r2, %r1;",
           "and.b32 %r2, %r1, 0;",
           "or.b32 %r2, %r1, -1;",
           "mul.lo.u32 %r2, %r1, 0;",
           "shl.b32 %r3, %r1, 16; add.u32 %r3, %r3, 7; and.b32 %r2, %r3, 0xffff;",
           "bfi.b32 %r3, %thread, %r1, 8, 8; bfe.u32 %r2, %r3, 8, 8;",
           "prmt.b32 %r2, %r1, %thread, 0x7654;",
           "mov.b64 %rd1, {%thread, %r1}; cvt.u32.u64 %r2, %rd1;",
           "setp.lt.u32 %p1, %thread, 99; selp.u32 %r2, 1, %r1, %p1;",
           "setp.gt.u32 %p1, %thread, 99; @%p1 mov.u32 %r2, %r1;",
           ("setp.gt.u32 %p1, %thread, 99; setp.eq.u32 %p2, %r1, 5; and.pred %p3, %p1, %p2;"
            "selp.u32 %r2, 1, 2, %p3;"),
           "and.b32 %r3, %r1, 0xff; setp.gt.u32 %p1, %r3, 255; selp.u32 %r2, 1, 2, %p1;",
           "or.b32 %r3, %r1, 1; setp.eq.u32 %p1, %r3, 0; selp.u32 %r2, 1, 2, %p1;",
           ("setp.eq.u32 %p1, %thread, 0; selp.u32 %r3, 1, %r1, %p1;"
            "shfl.sync.idx.b32 %r2, %r3, 0, 31, -1;"),
       }) {
    EXPECT_EQ(after_unwritten_load(drop), "") << drop;
  }
}

TEST(UndefinedValues, PassThroughCalls) {
  const std::string first = R"(
    .func (.param .b32 result) first(.param .b32 a, .param .b32 b) {
      .reg .b32 %a;
      ld.param.b32 %a, [a];
      st.param.b32 [result], %a;
      ret;
    })";
  const auto call = [](const std::string& a, const std::string& b) {
    return "{ .param .b32 a; .param .b32 b; .param .b32 r; st.param.b32 [a], " + a +
           "; st.param.b32 [b], " + b + "; call (r), first, (a, b); ld.param.b32 %r2, [r]; }";
  };
  EXPECT_EQ(after_unwritten_load(call("%r1", "%thread"), first), "uninitialized@2 ");
  EXPECT_EQ(after_unwritten_load(call("%r1", "%r1") + call("%thread", "%r1"), first), "");
}

TEST(UndefinedValues, EachBlockStartsUnwritten) {
  CheckedKernel kernel(R"(
    .loc 1 1 0
    setp.eq.u32 %p1, %block, 0;
    mad.lo.u32 %r1, %thread, 4, %r19;
    @%p1 st.shared.u32 [%r1], 1;
    .loc 1 2 0
    ld.shared.u32 %r2, [%r1];
    .loc 1 3 0
    st.global.u32 [%mine], %r2;)");
  EXPECT_EQ(kernel.check(32, 1), "");
  ASSERT_EQ(kernel.check(32, 2), "uninitialized@2 ");
  EXPECT_THAT(kernel.story(),
              HasSubstr("2: Thread (0,0,0) of block (1,0,0) reads byte 0 of the __shared__ "
                        "variable tile (1024 bytes), which nothing has written."));
  EXPECT_THAT(kernel.story(),
              HasSubstr("3: Here, in thread (0,0,0), that value is written to global memory."));
}

TEST(UndefinedValues, AReadBeforeAnotherWarpsWriteIsOnlyARace) {
  CheckedKernel kernel(R"(
    .loc 1 1 0
    mad.lo.u32 %r1, %thread, 4, %r19;
    st.shared.u32 [%r1], 1;
    .loc 1 2 0
    xor.b32 %r1, %r1, 128;
    ld.shared.u32 %r2, [%r1];
    st.global.u32 [%mine], %r2;)");
  EXPECT_EQ(kernel.check(64), "race@1 ");
}

TEST(UndefinedValues, AShuffleNamesItsSourceLane) {
  CheckedKernel kernel(R"(
    .loc 1 1 0
    setp.ge.u32 %p1, %thread, 8;
    @%p1 ret;
    .loc 1 2 0
    shfl.sync.down.b32 %r2, %thread, 1, 31, 0xff;
    .loc 1 3 0
    st.global.u32 [%mine], %r2;)");
  ASSERT_EQ(kernel.check(), "barrier@2 ");
  EXPECT_THAT(kernel.story(),
              HasSubstr("2: Lane 7 shuffles from lane 8, which the mask 0x000000ff leaves out."));
}

}  // namespace
}  // namespace casebook::testing
