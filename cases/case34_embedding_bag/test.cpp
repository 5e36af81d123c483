#include <string>
#include <vector>

#include "harness/testing.hpp"
#include "workload.hpp"

namespace {

using harness::DeviceBuffer;
using harness::random_values;
using harness::text;
using EmbeddingBag = harness::DeviceTest;

constexpr int kMostBags = 32768;

void expect_step(Training& training, const std::vector<int>& lengths, const std::string& input) {
  harness::check(training.step(lengths), "running the optimiser after " + input);
  harness::expect_right({input, training.differences()});
}

TEST_F(EmbeddingBag, EdgeShapes) {
  for (const int columns : harness::edge_sizes(1, 64)) {
    Training training(columns);
    expect_step(training, {kPositions, 1, 7}, text("3 bags of ", columns, " columns"));
  }
  Training training(3);
  for (const int bags : harness::edge_sizes(1, 1025, {128, 256})) {
    expect_step(training, std::vector<int>(bags, 1), text(bags, " bags of one id"));
  }
  harness::under_load("full bags", [&] { expect_step(training, {16, 16, 16}, "3 full bags"); });
}

// Rows either side of elements 2^31 and 2^32, and at the end of the largest table.
TEST_F(EmbeddingBag, FarRows) {
  for (const int first_row : {(1 << 25) - 25, (1 << 26) - 25, 100'000'000 - 50}) {
    Training training(64, first_row);
    expect_step(training, {9, 16, 4}, text("ids from ", first_row));
  }
}

TEST_F(EmbeddingBag, AsReported) {
  ClickLog log(30);
  Training training(8);
  for (int step = 1; step <= 3; ++step) {
    expect_step(training, log.next(4), text("step ", step, " of 4 bags"));
  }
}

TEST_F(EmbeddingBag, SeededLogs) {
  for (const int bags : {1, 2, 33, 300}) {
    Training training(5);
    for (const int click_percent : {0, 100, 0, 0, 10, 60}) {
      expect_step(training, ClickLog(click_percent).next(bags),
                  text(bags, " bags with click_percent = ", click_percent));
    }
  }
}

TEST_F(EmbeddingBag, ManySteps) {
  const DeviceBuffer zero(std::vector<int>{0});
  const DeviceBuffer offsets(std::vector<int>{0, 1});
  const DeviceBuffer row(small_integers(4, 1));
  const DeviceBuffer gradient(small_integers(kPositions, 2));
  const DeviceBuffer velocity(small_integers(kPositions, 3));
  const DeviceBuffer weights(small_integers(kPositions, 4));
  harness::expect_no_growth("one bag", [&] {
    weight_gradient({row.data(), 4}, {zero.data(), zero.data(), offsets.data(), 1, 1}, row.data(),
                    gradient.data());
    harness::check(optimiser_step(gradient.data(), velocity.data(), weights.data()), "a step");
  });
}

TEST_F(EmbeddingBag, LargestBatch) {
  Training training(1);
  expect_step(training, std::vector<int>(kMostBags, kPositions), "32768 full bags");
  expect_step(training, random_values(kMostBags, 0, 1), "32768 short bags");
  expect_step(training, ClickLog(0).next(kMostBags), "32768 bags with click_percent = 0");
}

}  // namespace
