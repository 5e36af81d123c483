#include <cmath>
#include <cstddef>
#include <numeric>
#include <string>
#include <vector>

#include "harness/testing.hpp"
#include "kernel.hpp"

namespace {

using harness::DeviceBuffer;
using harness::text;
using LogSoftmaxBackward = harness::DeviceTest;

constexpr harness::Tolerance kTolerance{1e-4, 1e-4};

// The element of its own tensor at which each array begins.
struct Starts {
  int output_gradient = 0;
  int output = 0;
  int input_gradient = 0;
};

// Odd numbers of sixteenths: none is zero, and their sums are exact in any order.
std::vector<float> random_gradient(int count) {
  std::vector<float> gradient;
  for (const int n : harness::random_values(count, -8, 7)) gradient.push_back((2 * n + 1) / 16.0F);
  return gradient;
}

std::vector<float> reference(const float* gradient, const float* output, int rows, int width) {
  std::vector<float> result(rows * width);
  for (int first = 0; first < rows * width; first += width) {
    const double total = std::accumulate(gradient + first, gradient + first + width, 0.0);
    for (int i = first; i < first + width; ++i) {
      result[i] = static_cast<float>(gradient[i] - std::exp(output[i]) * total);
    }
  }
  return result;
}

auto cell_names(int width) {
  return [=](std::size_t i) { return text("row ", i / width, ", column ", i % width); };
}

void expect_gradient(int rows, int width, Starts starts = {}) {
  const std::string input =
      text(rows, " x ", width, ", arrays starting at elements ",
           harness::tuple(starts.output_gradient, starts.output, starts.input_gradient));
  const int count = rows * width;
  const auto gradient = random_gradient(starts.output_gradient + count);
  const auto output = harness::random_values(starts.output + count, -4.0F, -1.0F, 2);
  const std::vector<float> before(starts.input_gradient, 7.0F);

  const DeviceBuffer device_gradient(gradient);
  const DeviceBuffer device_output(output);
  auto result = DeviceBuffer<float>::poisoned(starts.input_gradient + count);
  result.upload(before);
  log_softmax_backward(device_gradient.data() + starts.output_gradient,
                       device_output.data() + starts.output, result.data() + starts.input_gradient,
                       rows, width);
  harness::finish("running on " + input);

  harness::expect_matches(
      input, result.download(starts.input_gradient, count),
      reference(&gradient[starts.output_gradient], &output[starts.output], rows, width),
      cell_names(width), kTolerance);
  harness::expect_matches(input, result.download(0, before.size()), before,
                          [](std::size_t i) { return text("element ", i, ", before the view"); });
}

// The gradient is a view that starts at element 1, and is zero but for its first and last rows. To
// save memory, it serves as the forward pass's output too.
void expect_sampled_gradient(int rows, int width) {
  const std::size_t count = std::size_t(rows) * width;
  const std::size_t last_row = count - width;
  const auto ends = random_gradient(2 * width);
  auto tensor = DeviceBuffer<float>::uninitialized(1 + count);
  tensor.fill_bytes(0);
  tensor.upload({ends.begin(), ends.begin() + width}, 1);
  tensor.upload({ends.begin() + width, ends.end()}, 1 + last_row);
  const auto result = DeviceBuffer<float>::poisoned(count);
  const harness::Sample sample(text(rows, " x ", width), {}, [&] {
    log_softmax_backward(tensor.data() + 1, tensor.data() + 1, result.data(), rows, width);
  });

  const auto results = reference(ends.data(), ends.data(), 2, width);
  const auto expected = [&](std::size_t i) {
    if (i >= last_row) return results[width + i - last_row];
    return i < std::size_t(width) ? results[i] : 0.0F;
  };
  harness::expect_right(sample.compare_to_end(result, expected, cell_names(width), kTolerance));
}

TEST_F(LogSoftmaxBackward, WholeTensors) {
  for (const int width : harness::edge_sizes(1, 1999, {4, 128})) expect_gradient(4, width);
  for (const int rows : harness::edge_sizes(1, 257)) expect_gradient(rows, 7);
}

TEST_F(LogSoftmaxBackward, AsReported) { expect_gradient(1, 30'522, {30'522, 0, 0}); }

TEST_F(LogSoftmaxBackward, Views) {
  for (const int width : {1, 2, 3, 6, 64, 135}) {
    for (int i = 0; i < 4 * 4 * 4; ++i) expect_gradient(2, width, {i % 4, i / 4 % 4, i / 16});
  }
  for (const int width : {1999, 4096}) expect_gradient(3, width, {3, 2, 1});
}

TEST_F(LogSoftmaxBackward, ManySteps) {
  const DeviceBuffer tensor(random_gradient(1 + 2 * 9));
  const auto result = DeviceBuffer<float>::poisoned(2 * 9);
  const auto step = [&] {
    log_softmax_backward(tensor.data() + 1, tensor.data(), result.data(), 2, 9);
  };
  harness::expect_no_growth("2 x 9, arrays starting at elements (1,0,0)", step);

  const harness::Calls calls = harness::calls_made_by(step);
  harness::finish("running on 2 x 9");
  if (calls.count("cudaMalloc") + calls.count("cudaMallocAsync") != 0) {
    harness::remark("Each step allocates memory. A view can be read where it lies, with no copy.");
  }
}

TEST_F(LogSoftmaxBackward, LargestWidth) { expect_gradient(1, 1'000'000, {1, 0, 2}); }

TEST_F(LogSoftmaxBackward, LargestBatch) { expect_sampled_gradient(10'000'000, 7); }

// The last row starts past element 2^32.
TEST_F(LogSoftmaxBackward, LargeBatchOfWideRows) { expect_sampled_gradient(140'719, 30'522); }

}  // namespace
