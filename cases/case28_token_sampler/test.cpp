#include <cstddef>
#include <limits>
#include <vector>

#include "harness/testing.hpp"
#include "workload.hpp"

namespace {

using harness::DeviceBuffer;
using harness::expect_right;
using harness::text;
using TokenSampler = harness::DeviceTest;

constexpr float kNan = std::numeric_limits<float>::quiet_NaN();
constexpr float kHighestUniform = 1 - kGrain;

struct Entry {
  int token;
  float probability;
};

Step empty_step(int vocabulary) {
  return {text("rows of ", vocabulary, " tokens"), vocabulary, {}, {}};
}

// Adds a row that holds `rest` in all but the given entries.
void add_row(Step& step, float uniform, float rest, const std::vector<Entry>& entries = {}) {
  const std::size_t first = step.probabilities.size();
  step.probabilities.resize(first + step.vocabulary, rest);
  for (const Entry entry : entries) step.probabilities[first + entry.token] = entry.probability;
  step.uniforms.push_back(uniform);
}

TEST_F(TokenSampler, ManyVocabularies) {
  for (const int vocabulary : harness::edge_sizes(1, 1025, {128}, 1)) {
    expect_right(run_sampler(model_step(3, vocabulary, 100)));
  }
}

TEST_F(TokenSampler, ChosenRandomNumbers) {
  Step step = empty_step(400);
  for (const float uniform : {0.0F, 0.25F - kGrain, 0.25F, 0.5F, 0.75F, kHighestUniform}) {
    add_row(step, uniform, 0, {{3, 0.25F}, {127, 0.25F}, {128, 0.25F}, {399, 0.25F}});
    add_row(step, uniform, 0, {{0, 0.25F}, {40, 0.25F}, {130, 0.125F}, {200, 0.125F}});
  }
  add_row(step, kHighestUniform, 0, {{0, kGrain}});
  expect_right(run_sampler(step));
}

// These sums round, and differently in different orders. The draw is token 2 in any of them.
TEST_F(TokenSampler, SumsThatRound) {
  constexpr float kGap = 0x1p-24F;  // From 0.5 to the next float.
  Step step = empty_step(40);
  add_row(step, 0.5F + kGap, 0, {{0, 0.5F}, {1, 0.625F * kGap}, {2, 0.625F * kGap}});
  expect_right(run_sampler(step));
}

TEST_F(TokenSampler, AsReported) { expect_right(run_sampler(model_step(8, 500, 10))); }

TEST_F(TokenSampler, WhateverTheModelGives) {
  for (const int vocabulary : {1, 128, 300}) {
    Step step = empty_step(vocabulary);
    for (const float rest : {kNan, 0.0F, -0.5F}) {
      add_row(step, 0.5F, rest);
      add_row(step, 0.5F, rest, {{0, 0.25F}});
      add_row(step, 0.5F, rest, {{vocabulary / 2, 0.75F}, {vocabulary - 1, 0.25F}});
    }
    for (const float activation : {0.0F, -1.0F}) expect_right(run_sampler(step, activation));
  }
}

TEST_F(TokenSampler, RepeatedCalls) {
  const Step step = model_step(6, 40, 10);
  const DeviceBuffer probabilities(step.probabilities);
  const DeviceBuffer uniforms(step.uniforms);
  const auto draws = DeviceBuffer<Draw>::poisoned(step.rows());
  harness::expect_no_growth(step.name, [&] {
    sample_tokens({step.rows(), step.vocabulary, probabilities.data(), uniforms.data()},
                  draws.data());
  });
}

TEST_F(TokenSampler, LargestVocabulary) {
  Step step = empty_step(262'144);
  add_row(step, 0.75F, kNan, {{5, 0.25F}, {262'143, 0.25F}});
  expect_right(run_sampler(step));
}

// Only the first and the last row have a token to draw.
TEST_F(TokenSampler, LargestBatch) {
  constexpr int kRows = 100'000;
  constexpr int kVocabulary = 671;
  constexpr int kToken = kVocabulary - 1;
  auto probabilities = DeviceBuffer<float>::poisoned(kRows * kVocabulary);
  for (const int row : {0, kRows - 1}) probabilities.upload({0.5F}, row * kVocabulary + kToken);
  const DeviceBuffer uniforms(harness::random_values(kRows, 0.0F, 1.0F));
  const auto draws = DeviceBuffer<Draw>::poisoned(kRows);
  const harness::Sample sample(text(kRows, " rows of ", kVocabulary, " tokens"), {}, [&] {
    sample_tokens({kRows, kVocabulary, probabilities.data(), uniforms.data()}, draws.data());
  });
  // As words, since poison reads as kNoToken, and only the probability shows a row left out.
  constexpr int kBitsOfHalf = 0x3f000000;
  const auto expected = [](std::size_t i) {
    const bool has_token = i / 2 == 0 || i / 2 == kRows - 1;
    if (i % 2 == 0) return has_token ? kToken : kNoToken;
    return has_token ? kBitsOfHalf : 0;
  };
  const auto describe = [](std::size_t i) {
    return text(i % 2 == 0 ? "token" : "bits of the probability", " of row ", i / 2);
  };
  expect_right(sample.compare_to_end(reinterpret_cast<const int*>(draws.data()), 2 * draws.size(),
                                     expected, describe));
}

}  // namespace
