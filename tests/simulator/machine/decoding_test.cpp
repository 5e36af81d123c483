// What observers learn of an instruction's modifiers and operands.
#include <gmock/gmock.h>

#include <string>
#include <tuple>

#include "simulator/machine/decode.hpp"
#include "simulator/support/ptx_kernel.hpp"

namespace casebook::simulator {
namespace {

Instruction decoded(const std::string& text) {
  const casebook::testing::PtxKernel kernel(text + ';', ".global .u32 counter;");
  Function& function = *kernel.launch.kernel;
  decode(function);
  // Decoding adds a return at the end.
  const Instruction instruction = function.code.end()[-2];
  EXPECT_NE(instruction.opcode, Opcode::unsupported) << text;
  return instruction;
}

TEST(Decoding, TellsVolatileFromRelaxedAndKeepsTheScope) {
  const auto order = [](const std::string& text) {
    const Instruction instruction = decoded(text);
    return std::tuple(instruction.ordering, instruction.is_volatile, instruction.scope);
  };
  using enum Ordering;
  EXPECT_EQ(order("ld.global.nc.u32 %r0, [%words]"), std::tuple(weak, false, Scope::device));
  EXPECT_EQ(order("ld.volatile.u32 %r0, [%words]"), std::tuple(relaxed, true, Scope::device));
  EXPECT_EQ(order("ld.relaxed.gpu.u32 %r0, [%words]"), std::tuple(relaxed, false, Scope::device));
  EXPECT_EQ(order("st.release.cta.u32 [%words], 1"), std::tuple(release, false, Scope::block));
  EXPECT_EQ(order("red.cta.add.u32 [%words], 1"), std::tuple(relaxed, false, Scope::block));
  EXPECT_EQ(order("membar.cta"), std::tuple(acquire_release, false, Scope::block));
  EXPECT_EQ(order("fence.sc.sys"), std::tuple(acquire_release, false, Scope::device));
}

TEST(Decoding, NamesAnAtomicsUpdate) {
  EXPECT_EQ(decoded("atom.cas.b32 %r0, [%words], 0, 1").update, AtomicUpdate::compare_and_swap);
  EXPECT_EQ(decoded("red.max.s32 [%words], 1").update, AtomicUpdate::maximum);
  EXPECT_EQ(decoded("st.u32 [%words], 1").update, AtomicUpdate::none);
}

TEST(Decoding, KeepsTheProductsPartAndTheCarry) {
  const auto form = [](const std::string& text) {
    const Instruction instruction = decoded(text);
    return std::tuple(instruction.product, instruction.reads_carry, instruction.writes_carry);
  };
  using enum ProductPart;
  EXPECT_EQ(form("mul.wide.s32 %rd0, %r1, 4"), std::tuple(wide, false, false));
  EXPECT_EQ(form("mul.hi.u32 %r0, %r1, 4"), std::tuple(high, false, false));
  EXPECT_EQ(form("add.cc.u32 %r0, %r1, 4"), std::tuple(low, false, true));
  EXPECT_EQ(form("madc.hi.u32 %r0, %r1, 4, %r2"), std::tuple(high, true, false));
}

TEST(Decoding, GivesOneComparisonForItsSpellings) {
  EXPECT_EQ(decoded("setp.lt.u32 %p0, %r1, 4").comparison, Comparison::less);
  EXPECT_EQ(decoded("setp.lo.u32 %p0, %r1, 4").comparison, Comparison::less);
  EXPECT_EQ(decoded("setp.geu.f32 %p0, %f1, %f2").comparison,
            Comparison::greater_equal_or_unordered);
  EXPECT_EQ(decoded("setp.ne.or.s32 %p0, %r1, 4, %p1").combiner, Combiner::disjunction);
  // Here `hi` is no part of a product.
  const Instruction higher = decoded("setp.hi.u32 %p0, %r1, 4");
  EXPECT_EQ(higher.comparison, Comparison::greater);
  EXPECT_EQ(higher.product, ProductPart::low);
}

TEST(Decoding, TellsRoundingToAnIntegerFromOtherConversions) {
  EXPECT_TRUE(decoded("cvt.rmi.f32.f32 %f0, %f1").rounds_to_integer);
  EXPECT_FALSE(decoded("cvt.sat.f32.f32 %f0, %f1").rounds_to_integer);
}

TEST(Decoding, GivesABarriersForm) {
  const auto form = [](const std::string& text) {
    const BarrierForm barrier = decoded(text).barrier;
    return std::tuple(barrier.mode, barrier.is_aligned, barrier.has_thread_count);
  };
  using enum BarrierForm::Mode;
  EXPECT_EQ(form("bar.sync 0"), std::tuple(sync, true, false));
  EXPECT_EQ(form("barrier.sync 0"), std::tuple(sync, false, false));
  EXPECT_EQ(form("barrier.arrive.aligned 1, 64"), std::tuple(arrive, true, true));
  EXPECT_EQ(form("bar.red.popc.u32 %r0, 0, %p0"), std::tuple(count, true, false));
  EXPECT_EQ(form("bar.red.or.pred %p1, 0, 64, %p0"), std::tuple(any, true, true));
}

TEST(Decoding, SaysWhatLanesMeetFor) {
  EXPECT_EQ(decoded("shfl.sync.bfly.b32 %r0, %r1, 1, 31, -1").meeting, Meeting::butterfly);
  EXPECT_EQ(decoded("vote.sync.ballot.b32 %r0, %p0, -1").meeting, Meeting::ballot);
}

TEST(Decoding, AClockIsNoMove) {
  EXPECT_EQ(decoded("mov.u32 %r0, %clock").opcode, Opcode::read_state);
}

TEST(Decoding, MarksOnlyTheOperandThatIsASymbol) {
  EXPECT_TRUE(decoded("mov.u64 %rd0, counter").sources()[0].is_symbol);
  const Instruction store = decoded("st.global.u32 [counter], 7");
  EXPECT_TRUE(store.sources()[0].is_symbol);
  EXPECT_FALSE(store.stored_values()[0].is_symbol);
  EXPECT_FALSE(decoded(".reg .u32 bare; add.u32 bare, 7, %r1").sources()[0].is_symbol);

  const Instruction argument = decoded(".param .u32 argument; st.param.u32 [argument], 7");
  EXPECT_FALSE(argument.is_address(0));
  EXPECT_FALSE(argument.sources()[0].is_symbol);
}

}  // namespace
}  // namespace casebook::simulator
