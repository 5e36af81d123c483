#include <gmock/gmock.h>

#include "simulator/support/ptx_kernel.hpp"

namespace casebook::simulator {
namespace {

using casebook::testing::PtxKernel;

void expect_unsupported(const std::string& instruction, const std::string& what) {
  try {
    PtxKernel(".loc 1 42 1\n" + instruction, ".extern .func cudaLaunchDevice();").run();
    ADD_FAILURE() << instruction << " ran";
  } catch (const Unsupported& unsupported) {
    EXPECT_EQ(unsupported.what(), what);
    EXPECT_THAT(unsupported.frames,
                ::testing::ElementsAre(evidence::Frame{"kernel", "kernel.cu", 42}));
  }
}

TEST(Unsupported, IsNamedWithItsLine) {
  expect_unsupported("tex.1d.v4.f32.s32 {%f0, %f1, %f2, %f3}, [%rd0, {%r0}];",
                     "the PTX instruction tex.1d.v4.f32.s32");
  expect_unsupported("mov.u32 %r0, %pm0;", "the operand %pm0 of the PTX instruction mov.u32");
  expect_unsupported("call cudaLaunchDevice, ();",
                     "a call to the external function cudaLaunchDevice");
}

TEST(Unsupported, NoModifierOrOperandIsIgnored) {
  expect_unsupported("max.NaN.f64 %rd0, %rd1, %rd2;", "the PTX instruction max.NaN.f64");
  expect_unsupported("max.f32 %f0, %f1, %f2, %f3;", "the PTX instruction max.f32");
  expect_unsupported("add.s64 %rd0, %r0, 1;", "the PTX instruction add.s64");
}

TEST(Unsupported, MattersOnlyIfItRuns) {
  PtxKernel kernel("setp.eq.u32 %p0, %thread, 99; @%p0 pmevent 1; st.u32 [%mine], 3;");
  ASSERT_EQ(kernel.run(), Outcome::completed);
  EXPECT_THAT(kernel.words(1), ::testing::ElementsAre(3));
}

}  // namespace
}  // namespace casebook::simulator
