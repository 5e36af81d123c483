// The faults of matrix instructions that a GPU may hang on or let pass, and the forms that are
// refused.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "simulator/checks/checked_kernel.hpp"
#include "simulator/machine/slack.hpp"

namespace casebook::simulator {
namespace {

using casebook::testing::CheckedKernel;
using ::testing::Each;
using ::testing::HasSubstr;

/// Each element of the product is 16, and lands in the lane's word.
const std::string product_of_ones = R"(
  mov.b32 %r0, 0x01010101;
  mma.sync.aligned.m8n8k16.row.col.s32.s8.s8.s32 {%r1, %r2}, {%r0}, {%r0}, {0, 0};
  st.u32 [%mine], %r1;)";

std::string tile_load(const std::string& operands, const std::string& space = "") {
  return "wmma.load.a.sync.aligned.row.m16n16k16" + space + ".bf16 {%r0, %r1, %r2, %r3}, " +
         operands + ";";
}

std::string details_of(const CheckedKernel& kernel) {
  std::string text = kernel.findings.at(0).site->title;
  for (const std::string& line : kernel.findings[0].site->details) text += '\n' + line;
  return text;
}

TEST(MatrixWarp, LanesThatHaveExitedAreMissed) {
  CheckedKernel kernel("setp.ge.u32 %p0, %thread, 20; @%p0 bra END; .loc 1 5 0" + product_of_ones +
                       "END: ret;");
  ASSERT_EQ(kernel.check(), "barrier@5 ");
  EXPECT_THAT(details_of(kernel), HasSubstr("Exited, or beyond the end of the block: threads 20"));
}

TEST(MatrixWarp, ABlockMustFillItsLastWarp) {
  CheckedKernel kernel(".loc 1 5 0" + product_of_ones);
  EXPECT_EQ(kernel.check(64), "");
  ASSERT_EQ(kernel.check(48), "barrier@5 ");
  EXPECT_EQ(kernel.findings[0].thread, (evidence::Index3{32, 0, 0}));
}

TEST(MatrixWarp, LanesThatWaitElsewhereAreMissed) {
  for (const std::string& elsewhere : {std::string("bar.sync 0;"), product_of_ones}) {
    CheckedKernel kernel(
        fmt::format("setp.ge.u32 %p0, %thread, 16; @%p0 bra OTHER; .loc 1 5 0{}ret; OTHER:{}",
                    product_of_ones, elsewhere));
    ASSERT_EQ(kernel.check(), "barrier@5 ") << elsewhere;
    EXPECT_THAT(details_of(kernel), HasSubstr("Waiting elsewhere"));
  }
}

TEST(MatrixWarp, AGuardCountsAsABranch) {
  const std::string load = "@%p0 " + tile_load("[%words]");
  EXPECT_EQ(CheckedKernel("setp.lt.u32 %p0, %thread, 32; .loc 1 5 0\n" + load).check(64), "");
  EXPECT_EQ(CheckedKernel("setp.lt.u32 %p0, %thread, 8; .loc 1 5 0\n" + load).check(),
            "barrier@5 ");
}

TEST(MatrixWarp, LanesThatTheScheduleHasPartedMeetAgain) {
  CheckedKernel kernel("activemask.b32 %r5;" + product_of_ones);
  kernel.launch.schedule = evidence::Schedule::hostile;
  EXPECT_EQ(kernel.check(), "");
  EXPECT_THAT(kernel.words(32), Each(16));
}

TEST(MatrixWarp, ALabelAfterAWrittenOutLoadKeepsItsPlace) {
  CheckedKernel kernel("AGAIN:" + tile_load("[%words]") + R"(
    add.u32 %r9, %r9, 1; setp.lt.u32 %p0, %r9, 3; @%p0 bra AGAIN; bra END;
    mov.u32 %r9, 0;
    END: bar.warp.sync -1; st.u32 [%mine], %r9;)");
  EXPECT_EQ(kernel.check(), "");
  EXPECT_THAT(kernel.words(32), Each(3));
}

TEST(MatrixTile, ItsPointerAndStrideAreTheWarps) {
  CheckedKernel pointer("mad.wide.u32 %rd0, %thread, 32, %words; .loc 1 5 0\n" +
                        tile_load("[%rd0]"));
  ASSERT_EQ(pointer.check(), "other@5 ");
  EXPECT_THAT(details_of(pointer), HasSubstr("different pointers"));
  CheckedKernel stride("and.b32 %r5, %thread, 16; .loc 1 5 0\n" + tile_load("[%words], %r5"));
  ASSERT_EQ(stride.check(), "other@5 ");
  EXPECT_THAT(details_of(stride), HasSubstr("Lane 16 passes 16, and another passes 0."));
}

TEST(MatrixTile, ItsPointerAndStrideAreAligned) {
  const auto checked = [](const std::string& load) {
    return CheckedKernel(".loc 1 5 0\n" + load).check();
  };
  EXPECT_EQ(checked(tile_load("[%words+32], 24")), "");
  EXPECT_EQ(checked(tile_load("[%words+16], 24")), "misaligned@5 ");
  EXPECT_EQ(checked(tile_load("[%words], 20")), "misaligned@5 ");
  EXPECT_EQ(checked(tile_load("[%r19+16], 16", ".shared")), "");
  EXPECT_EQ(checked(tile_load("[tile+8], 16", ".shared")), "misaligned@5 ");
}

TEST(MatrixTile, APlayedGpuChecksOnlyTheAccesses) {
  CheckedKernel kernel(tile_load("[%words+4], 18"));
  Slack slack(evidence::Tool::memcheck);
  kernel.launch.slack = &slack;
  EXPECT_EQ(kernel.check(), "");
}

TEST(MatrixTile, ItStaysWithinItsSharedVariable) {
  EXPECT_THAT(CheckedKernel(".loc 1 5 0\n" + tile_load("[%r19+528]", ".shared")).check(),
              ::testing::StartsWith("out_of_bounds@5 "));
}

TEST(MatrixTile, ItIsNotInLocalMemory) {
  CheckedKernel kernel(".local .align 32 .b8 own[512]; cvta.local.u64 %rd0, own; .loc 1 5 0\n" +
                       tile_load("[%rd0]"));
  ASSERT_EQ(kernel.check(), "other@5 ");
  EXPECT_EQ(kernel.findings[0].site->title, "Matrix tile in local memory");
}

TEST(MatrixTile, TwoWarpsThatStoreOneTileRace) {
  EXPECT_EQ(CheckedKernel(".loc 1 5 0\n wmma.store.d.sync.aligned.row.m8n8k32.s32 [%words], "
                          "{%thread, %thread};")
                .check(64),
            "race@5 ");
}

TEST(MatrixValues, AnIntegerZeroSettlesAnUnwrittenFactor) {
  const auto checked = [](const std::string& other_factor) {
    return CheckedKernel(R"(
      and.b32 %r1, %thread, 7; mad.lo.u32 %r1, %r1, 16, %r19;
      .loc 1 5 0
      ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%r0}, [%r1];
      .loc 1 6 0
      mma.sync.aligned.m8n8k16.row.col.s32.s8.s8.s32 {%r1, %r2}, {%r0}, {)" +
                         other_factor + "}, {0, 0}; st.u32 [%mine], %r1;")
        .check();
  };
  EXPECT_EQ(checked("0"), "");
  EXPECT_EQ(checked("1"), "uninitialized@5 ");
}

TEST(MatrixValues, ASparseProductUsesOnlyWhatItsMetadataChooses) {
  // %r2 is unwritten. With 0x4, each row takes the first two of four halves, which even lanes hold.
  const auto checked = [](const std::string& metadata) {
    return CheckedKernel(R"(
      .loc 1 5 0
      ld.shared.u32 %r2, [%r19];
      .loc 1 6 0
      and.b32 %r1, %thread, 1; setp.eq.u32 %p0, %r1, 0; selp.b32 %r1, 0, %r2, %p0;
      mma.sp.sync.aligned.m16n8k16.row.col.f16.f16.f16.f16 {%r3, %r4}, {0, 0}, {%r1, %r1}, {0, 0}, )" +
                         metadata + ", 0; st.u32 [%mine], %r3;")
        .check();
  };
  EXPECT_EQ(checked("0x44444444"), "");
  EXPECT_EQ(checked("0x4444444e"), "uninitialized@5 ");
  EXPECT_EQ(checked("%r2"), "uninitialized@5 ");
}

TEST(MatrixForms, ThoseOfLaterGpusAreRefusedByName) {
  const std::string four = "{%r0, %r1, %r2, %r3}", two = "{%r0, %r1}";
  const std::string product = four + ", " + four + ", " + two + ", " + four;
  const std::vector<std::pair<std::string, std::string>> forms{
      {"mma.sp.sync.aligned.m16n8k64.row.col.f32.e4m3.e4m3.f32", product + ", %r4, 0"},
      {"mma.sync.aligned.m16n8k32.row.col.f32.e4m3.e4m3.f32", product},
      {"mma.sync.aligned.m16n8k16.col.col.f32.f16.f16.f32", product},
      {"stmatrix.sync.aligned.m8n8.x4.shared.b16", "[%r19], " + four},
      {"ldmatrix.sync.aligned.m16n16.x1.trans.shared.b8", two + ", [%r19]"},
      {"wmma.load.a.sync.aligned.row.m16n16k32.bf16", four + ", [%words]"},
      {"add.rn.bf16", "%h0, %h1, %h2"},
      {"setp.lt.bf16", "%p0, %h1, %h2"},
  };
  for (const auto& form : forms) {
    EXPECT_THAT([&] { CheckedKernel(form.first + " " + form.second + ";").check(); },
                ::testing::ThrowsMessage<Unsupported>("the PTX instruction " + form.first));
  }
}

}  // namespace
}  // namespace casebook::simulator
