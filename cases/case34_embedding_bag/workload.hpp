#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "harness/compare.hpp"
#include "harness/data.hpp"
#include "harness/device_buffer.hpp"
#include "kernel.hpp"

// How many items each user has clicked. `click_percent` of the users have clicked at all.
class ClickLog {
 public:
  explicit ClickLog(int click_percent) : click_percent_(click_percent) {}

  std::vector<int> next(int users) {
    std::vector<int> clicks(users);
    for (int& count : clicks) {
      const bool has_clicked = random_.between(0, 99) < click_percent_;
      const int items = random_.between(1, 6);
      count = has_clicked ? items : 0;
    }
    return clicks;
  }

 private:
  int click_percent_;
  harness::Random random_{2128};
};

// Sums of their products are exact in any order.
inline std::vector<float> small_integers(std::size_t count, std::uint64_t seed) {
  const std::vector<int> values = harness::random_values(count, -2, 3, seed);
  return {values.begin(), values.end()};
}

// The layer on the device, beside a copy that the CPU trains. Only `kRows` rows of the table have
// memory, from `first_row` on.
class Training {
 public:
  explicit Training(int columns, int first_row = 0) : columns_(columns), first_row_(first_row) {}

  // One step, on bags of these lengths. Returns what the optimiser returned.
  cudaError_t step(const std::vector<int>& lengths) {
    const int bags = static_cast<int>(lengths.size());
    const std::vector<float> output_gradient = small_integers(bags * columns_, ++steps_);
    std::vector<int> ids;
    std::vector<int> bag_of;
    std::vector<int> offsets{0};
    gradient_.assign(kPositions, 0);
    for (int bag = 0; bag < bags; ++bag) {
      for (int position = 0; position < lengths[bag]; ++position) {
        const int row = random_.between(0, kRows - 1);
        ids.push_back(first_row_ + row);
        bag_of.push_back(bag);
        for (int column = 0; column < columns_; ++column) {
          gradient_[position] +=
              rows_[row * columns_ + column] * output_gradient[bag * columns_ + column];
        }
      }
      offsets.push_back(static_cast<int>(ids.size()));
    }
    for (int position = 0; position < kPositions; ++position) {
      velocity_[position] = kMomentum * velocity_[position] + gradient_[position];
      weights_[position] -= kLearningRate * velocity_[position];
    }

    const harness::DeviceBuffer device_ids(ids);
    const harness::DeviceBuffer device_bag_of(bag_of);
    const harness::DeviceBuffer device_offsets(offsets);
    const harness::DeviceBuffer device_output_gradient(output_gradient);
    const Table table{device_rows_.array_starting_before(std::int64_t{first_row_} * columns_),
                      columns_};
    const Batch batch{device_ids.data(), device_bag_of.data(), device_offsets.data(),
                      offsets.back(), bags};
    weight_gradient(table, batch, device_output_gradient.data(), device_gradient_.data());
    const cudaError_t status =
        optimiser_step(device_gradient_.data(), device_velocity_.data(), device_weights_.data());
    harness::finish(harness::text("training step ", steps_));
    return status;
  }

  // Empty if the last gradient and the weights are the CPU's.
  std::string differences() const {
    std::string wrong =
        harness::differences(device_gradient_.download(), gradient_,
                             [](std::size_t i) { return harness::text("gradient[", i, ']'); });
    if (!wrong.empty()) return wrong;
    return harness::differences(device_weights_.download(), weights_,
                                [](std::size_t i) { return harness::text("weights[", i, ']'); },
                                {1e-4, 1e-5});
  }

 private:
  static constexpr int kRows = 50;

  int columns_;
  int first_row_;
  int steps_ = 0;
  harness::Random random_{2};
  std::vector<float> rows_ = small_integers(kRows * columns_, 0);
  std::vector<float> gradient_;
  std::vector<float> velocity_ = std::vector<float>(kPositions, 0);
  std::vector<float> weights_ = std::vector<float>(kPositions, 1);
  harness::DeviceBuffer<float> device_rows_{rows_};
  harness::DeviceBuffer<float> device_gradient_ =
      harness::DeviceBuffer<float>::poisoned(kPositions);
  harness::DeviceBuffer<float> device_velocity_{velocity_};
  harness::DeviceBuffer<float> device_weights_{weights_};
};
