#include "simulator/machine/block_sample.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <set>

namespace casebook::simulator {
namespace {

/// Each block costs one instruction.
std::vector<std::uint64_t> blocks_of(BlockSample& sample) {
  std::vector<std::uint64_t> blocks;
  for (; const auto block = sample.next_block(); sample.spend(1)) blocks.push_back(*block);
  return blocks;
}

TEST(BlockSample, RunsTheFirstTheWantedAndTheLastOnAnyBudget) {
  BlockSample sample({10, 20, 30}, {{1, 2, 3}, {10, 0, 0}}, 0);
  EXPECT_THAT(blocks_of(sample), ::testing::ElementsAre(0, 621, 5999));
  EXPECT_EQ(sample.wanted_blocks_run(), 1);
  EXPECT_FALSE(sample.is_whole());
}

TEST(BlockSample, RunsEveryBlockOnceIfTheBudgetAllows) {
  for (std::uint32_t count = 1; count < 200; ++count) {
    BlockSample sample({count, 1, 1}, {{count / 2, 0, 0}}, count);
    const std::vector<std::uint64_t> blocks = blocks_of(sample);
    ASSERT_EQ(blocks.size(), count);
    ASSERT_EQ(std::set(blocks.begin(), blocks.end()).size(), count);
    ASSERT_TRUE(sample.is_whole());
  }
}

TEST(BlockSample, KeepsTheOrderOnlyWhileTheWholeLaunchFits) {
  BlockSample fitting({5, 1, 1}, {{3, 0, 0}}, 5);
  fitting.keep_order_if_it_fits();
  EXPECT_THAT(blocks_of(fitting), ::testing::ElementsAre(0, 1, 2, 3, 4));
  EXPECT_TRUE(fitting.has_kept_order());

  BlockSample too_large({50, 1, 1}, {{30, 0, 0}}, 3);
  too_large.keep_order_if_it_fits();
  EXPECT_THAT(blocks_of(too_large), ::testing::ElementsAre(0, 30, 49));
  EXPECT_FALSE(too_large.has_kept_order());
}

TEST(BlockSample, SpreadsOverTheLargestGrid) {
  BlockSample sample({2'147'483'647, 65'535, 65'535}, {}, 20);
  std::set<std::uint64_t> tenths;
  for (const std::uint64_t block : blocks_of(sample))
    tenths.insert(block / (sample.blocks() / 10 + 1));
  EXPECT_EQ(tenths.size(), 10);
}

}  // namespace
}  // namespace casebook::simulator
