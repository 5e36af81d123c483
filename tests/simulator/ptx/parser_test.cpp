#include "simulator/ptx/parser.hpp"

#include <gmock/gmock.h>

#include <random>
#include <string>

namespace casebook::ptx {
namespace {

constexpr std::string_view sample = R"(
  .version 9.0
  .target sm_75, debug
  .address_size 64
  .global .align 4 .b8 table[16] = {1, 0, 0, 0, 2};
  .global .attribute(.managed) .align 8 .u64 pointer = generic(table)+4;
  .extern .shared .align 16 .b8 dynamic[];
  .extern .func (.param .b32 result) vprintf(.param .b64 a, .param .b64 b);
  .visible .entry scale(.param .u64 .ptr .align 1 data, .param .align 8 .b8 options[24])
  .maxntid 128, 2, 1
  {
    .reg .b32 %r<4>;  // a } in a comment
    .loc 1 20 3
    .loc 1 7 9, function_name $L__name, inlined_at 1 20 3
    { .reg.pred p; @!p ld.global .v2.u32 {%r1, %r2}, [%rd1+-8]; }
  $L__done:
    shfl.sync.down.b32 %r3|%p1, %r1, 0x10U, 0f3F800000, -1;
    tex.2d.v4.f32.f32 {a, b, c, d}, [t, {x, y}];
  }
  .file 1 "/home/zo\303\253/a \"b\".cu"
  .section .debug_str { $L__name: .b8 108,100,0 }
)";

TEST(PtxParser, ReadsDeclarations) {
  const Module module = parse_module(sample);
  EXPECT_EQ(module.target, 75);
  ASSERT_EQ(module.variables.size(), 3U);
  EXPECT_EQ(module.variables[0].size, 16U);
  EXPECT_EQ(module.variables[0].initial.size(), 5U);
  EXPECT_TRUE(module.variables[1].is_managed);
  EXPECT_EQ(module.variables[1].initial[0].term.name, "table");
  EXPECT_EQ(module.variables[1].initial[0].term.bits, 4U);
  EXPECT_TRUE(module.variables[2].is_extern);
  EXPECT_EQ(module.files.at(1), "/home/zoë/a \"b\".cu");
  EXPECT_EQ(module.strings.at("$L__name"), "ld");

  ASSERT_EQ(module.functions.size(), 2U);
  EXPECT_TRUE(module.functions[0].body.empty());
  const Function& kernel = module.functions[1];
  EXPECT_EQ(kernel.max_threads, 256U);
  EXPECT_EQ(kernel.parameters[0].alignment, 8U) << ".align after .ptr describes the pointee";
  EXPECT_EQ(kernel.parameters[1].size, 24U);
}

TEST(PtxParser, ReadsABody) {
  const Body body = parse_body(parse_module(sample).functions[1].body);
  ASSERT_EQ(body.instructions.size(), 3U);
  const Instruction& load = body.instructions[0];
  EXPECT_EQ(load.mnemonic, "ld.global .v2.u32");
  EXPECT_TRUE(load.guard.value_or(Term{}).negated);
  EXPECT_EQ(load.scope, 1U);
  EXPECT_EQ(static_cast<std::int64_t>(load.operands[1].terms[0].bits), -8);
  const Location& location = body.locations[load.location];
  EXPECT_EQ(location.line, 7);
  EXPECT_EQ(body.locations[location.inlined_at].line, 20);

  const Instruction& shuffle = body.instructions[1];
  EXPECT_EQ(shuffle.operands[0].shape, Operand::Shape::pair);
  EXPECT_EQ(shuffle.operands[2].terms[0].bits, 16U);
  EXPECT_EQ(shuffle.operands[3].terms[0].number, Term::Number::binary32);
  EXPECT_EQ(body.labels[0].instruction, 1U);
  EXPECT_FALSE(body.instructions[2].is_readable);
}

TEST(PtxParser, SaysWhatItExpected) {
  EXPECT_THAT([] { parse_module(".address_size 32"); },
              ::testing::ThrowsMessage<SyntaxError>(::testing::StrEq("expected '64' before '32'")));
  EXPECT_THROW(parse_module(".entry k() { ret;"), SyntaxError);
  EXPECT_THROW(parse_module(".global .b64 x[99999999999][99999999999];"), SyntaxError);
}

TEST(PtxParser, DamagedTextIsReadOrRefused) {
  std::mt19937 random(1);
  int refused = 0;
  for (int trial = 0; trial < 2000; ++trial) {
    std::string text(sample);
    text[random() % text.size()] = sample[random() % sample.size()];
    text.erase(random() % text.size(), random() % 4);
    try {
      for (const Function& function : parse_module(text).functions) {
        if (!function.body.empty()) parse_body(function.body);
      }
    } catch (const SyntaxError&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 0);
  EXPECT_LT(refused, 2000);
}

}  // namespace
}  // namespace casebook::ptx
