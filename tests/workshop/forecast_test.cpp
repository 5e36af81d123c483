#include "workshop/run/forecast.hpp"

#include <gtest/gtest.h>

namespace casebook::workshop {
namespace {

TEST(Forecast, GoesByThePaceOfTheLaunchInHand) {
  Forecast forecast(std::chrono::seconds(600));
  const auto at = [&](int second, std::uint64_t launch, std::uint64_t done) {
    return forecast.words_for({launch, 100, done, 0, true, "walk"}, std::chrono::seconds(second));
  };
  EXPECT_EQ(at(1, 1, 10), "launch 1 (walk): 10 of 100 blocks done; limit in 10 min");
  EXPECT_EQ(at(3, 1, 20), "launch 1 (walk): 20 of 100 blocks done; about 16 s left");
  EXPECT_EQ(at(530, 2, 0), "launch 2 (walk): 0 of 100 blocks done; limit in 70 s");
  EXPECT_EQ(at(540, 2, 4),
            "launch 2 (walk): 4 of 100 blocks done; about 4 min left, past the limit");
}

}  // namespace
}  // namespace casebook::workshop
