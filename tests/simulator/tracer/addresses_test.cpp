// Which loss of bits is blamed for a bad address, optimised and under -G.
#include <gmock/gmock.h>

#include "simulator/tracer/told.hpp"

namespace casebook::testing {
namespace {

using ::testing::HasSubstr;

class Address : public ::testing::TestWithParam<const char*> {
 protected:
  const MarkedProgram program_{"addresses", GetParam()};
};

TEST_P(Address, TheLineThatLostBitsIsTheOrigin) {
  const std::pair<const char*, const char*> scenarios[] = {{"product_wraps", "wrap"},
                                                           {"constant_product_wraps", "wrap"},
                                                           {"unsigned_product_wraps", "wrap"},
                                                           {"sum_wraps_in_long_loop", "wrap"},
                                                           {"wrap_before_division", "wrap"},
                                                           {"wrap_through_local_memory", "wrap"},
                                                           {"parameter_narrows", "narrowing"},
                                                           {"argument_narrows", "narrowing"},
                                                           {"float_saturates", "saturation"},
                                                           {"dangling", "dead_frame"},
                                                           {"freed", "freed"}};
  for (const auto& [scenario, kind] : scenarios) {
    const Told told = told_by(program_.path(), scenario);
    // The optimiser folds this cast into the address on the next line.
    const bool is_moved = program_.build.empty() && scenario == std::string("parameter_narrows");
    EXPECT_EQ(told.origin(), program_.origin(kind, is_moved ? "uses the narrowed index" : scenario))
        << told.text;
  }
}

TEST_P(Address, NothingInnocentIsBlamed) {
  for (const char* scenario :
       {"off_by_one", "before_the_start", "negative_offset", "hash_with_wide_mask",
        "hash_with_short_shift", "hash_with_large_modulus", "division_by_constant",
        "unrelated_wrap", "packed_pair", "loaded_index", "long_walk", "shared_overrun",
        "local_overrun", "misaligned_address", "null_pointer"}) {
    const Told told = told_by(program_.path(), scenario);
    EXPECT_EQ(told.origin(), "none") << scenario << ": " << told.text;
    EXPECT_GE(told.steps().size(), 2) << scenario << ": " << told.text;
  }
}

INSTANTIATE_TEST_SUITE_P(Builds, Address, ::testing::Values("", ".debug"), [](const auto& build) {
  return build.index == 0 ? "Optimised" : "Debug";
});

TEST(AddressStory, SpeaksTheSourcesLanguage) {
  const auto text_of = [](const char* scenario) {
    return told_by(MarkedProgram{"addresses"}.path(), scenario).text;
  };
  EXPECT_THAT(text_of("product_wraps"),
              HasSubstr("offset = row * pitch = 35 * 67108607 = 2348801245, which does not fit a "
                        "signed 32-bit integer. It wraps to -1946166051."));
  EXPECT_THAT(text_of("sum_wraps_in_long_loop"), HasSubstr("= 2150000000, which does not fit"));
  EXPECT_THAT(text_of("wrap_before_division"), HasSubstr("it would have been byte 3996, inside"));
  EXPECT_THAT(text_of("division_by_constant"), HasSubstr("column = flat % 7 = 900 % 7 = 4."));
  EXPECT_THAT(text_of("off_by_one"), HasSubstr("`i <= count` is true: 1024 <= 1024."));
  EXPECT_THAT(text_of("local_overrun"), HasSubstr("table is declared here, with 16 elements."));
  EXPECT_THAT(text_of("loaded_index"), HasSubstr("cudaMemcpy writes all of an allocation"));
}

TEST(AddressStory, OfAnOptimisedBuildNamesOnlyTheParameters) {
  EXPECT_THAT(told_by(MarkedProgram{"addresses", ""}.path(), "unsigned_product_wraps").text,
              ::testing::AllOf(HasSubstr("rows = 70000"), ::testing::Not(HasSubstr("offset"))));
}

TEST(AddressStory, IsNotMadeUnasked) {
  EXPECT_THAT(
      simulate(MarkedProgram{"addresses"}.path(), "product_wraps").log.findings.at(0).site->trace,
      ::testing::IsEmpty());
}

}  // namespace
}  // namespace casebook::testing
