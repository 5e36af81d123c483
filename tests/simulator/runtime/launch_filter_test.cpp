#include "simulator/runtime/launch_filter.hpp"

#include <gtest/gtest.h>

namespace casebook::simulator {
namespace {

constexpr const char* pool_kernel =
    "void ops::(anonymous namespace)::pool<float const, 4u, true>(float const*, int)";

TEST(KernelName, MatchesAsCppOrTheSanitizerSpellsIt) {
  for (const char* name :
       {"pool", "ops::pool", "pool<const float, 4, true>", pool_kernel,
        "void ops::<unnamed>::pool<const float, (unsigned int)4, (bool)1>(T1 *, int)"}) {
    EXPECT_TRUE(names_kernel(name, pool_kernel)) << name;
  }
  EXPECT_TRUE(names_kernel("copy(const float *, float *)", "copy(float const*, float*)"));
}

TEST(KernelName, DoesNotMatchAnotherKernelOrInstantiation) {
  for (const char* name : {"ool", "pool2", "other::pool", "ops", "pool<const float, 8, true>",
                           "pool<const double, 4, true>"}) {
    EXPECT_FALSE(names_kernel(name, pool_kernel)) << name;
  }
}

}  // namespace
}  // namespace casebook::simulator
