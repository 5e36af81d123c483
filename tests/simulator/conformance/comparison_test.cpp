#include "simulator/conformance/comparison.hpp"

#include <gmock/gmock.h>

#include "simulator/conformance/bounds.hpp"

namespace casebook::testing {
namespace {

TEST(Comparison, ShowsTheInstructionAndTheOperandsOfAMismatch) {
  EXPECT_THAT(differences("operands\t1,2,0 3,4,0 \nadd.s32\t3 7 \n",
                          "operands\t1,2,0 3,4,0 \nadd.s32\t3 8 \n"),
              ::testing::ElementsAre("add.s32: 1 of 2 differ\n"
                                     "    operands 3,4,0: GPU 7, simulator 8"));
}

TEST(Comparison, CountsMissingAndExtraLines) {
  EXPECT_EQ(differences("a\nb\n", "a\n").size(), 1U);
  EXPECT_EQ(differences("a\n", "a\nb\n").size(), 1U);
}

TEST(Comparison, LetsOnlyAChoiceBetweenNansGoEitherWay) {
  const auto count = [](const std::string& second_operand, const std::string& result) {
    const std::string head = "operands\t7ff8000000000001," + second_operand + ",0\nadd.f64 %2\t";
    return differences(head + "7ff8000000000001", head + result).size();
  };
  EXPECT_EQ(count("fff8000000000002", "fff8000000000002"), 0U);
  EXPECT_EQ(count("fff8000000000002", "7ff8000000000000"), 1U);
  EXPECT_EQ(count("0", "fff8000000000001"), 1U);
}

TEST(Comparison, GivesLeewayOnlyToApproximations) {
  constexpr std::uint64_t one = 0x3f800000;
  EXPECT_FALSE(agrees("rcp.rn.f32", one, one + 1));
  EXPECT_TRUE(agrees("rcp.approx.f32", one, one + 1));
  EXPECT_FALSE(agrees("rcp.approx.f32", one, one + 2));
  EXPECT_FALSE(agrees("rcp.approx.f32", one, 0x7fffffff));
  EXPECT_FALSE(agrees("rcp.approx.f32", 0x7f800000, 0x7f7fffff));
  EXPECT_FALSE(agrees("ex2.approx.f16x2", 0x3c003c00, 0x40003c00));
}

}  // namespace
}  // namespace casebook::testing
