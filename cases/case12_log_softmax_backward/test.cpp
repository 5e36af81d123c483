#include <cmath>
#include <string>
#include <vector>

#include "harness/testing.hpp"
#include "kernel.hpp"

namespace {

using LogSoftmaxBackward = harness::DeviceTest;

// The element of its own tensor at which each array begins.
struct Starts {
  int output_gradient = 0;
  int output = 0;
  int input_gradient = 0;
};

void expect_gradient(int rows, int width, Starts starts = {}) {
  const std::string input =
      harness::text(rows, " x ", width, ", arrays starting at elements ",
                    harness::tuple(starts.output_gradient, starts.output, starts.input_gradient));
  const int count = rows * width;
  const auto gradient = harness::random_values(starts.output_gradient + count, -1.0F, 1.0F);
  const auto output = harness::random_values(starts.output + count, -4.0F, -1.0F, 2);

  std::vector<float> expected(count);
  for (int first = 0; first < count; first += width) {
    const float* row = &gradient[starts.output_gradient + first];
    double total = 0;
    for (int i = 0; i < width; ++i) total += row[i];
    for (int i = 0; i < width; ++i) {
      expected[first + i] =
          static_cast<float>(row[i] - std::exp(output[starts.output + first + i]) * total);
    }
  }

  const harness::DeviceBuffer device_gradient(gradient);
  const harness::DeviceBuffer device_output(output);
  const auto result = harness::DeviceBuffer<float>::poisoned(starts.input_gradient + count);
  log_softmax_backward(device_gradient.data() + starts.output_gradient,
                       device_output.data() + starts.output, result.data() + starts.input_gradient,
                       rows, width);
  harness::finish("running on " + input);

  const auto describe = [&](std::size_t i) {
    return harness::text("row ", i / width, ", column ", i % width);
  };
  harness::expect_matches(input, result.download(starts.input_gradient, count), expected, describe,
                          {1e-4, 1e-4});
}

TEST_F(LogSoftmaxBackward, WholeTensors) {
  for (const int width : {1, 3, 64, 1999}) expect_gradient(4, width);
}

TEST_F(LogSoftmaxBackward, OneStepOfASequence) { expect_gradient(1, 1999, {1999, 0, 0}); }

TEST_F(LogSoftmaxBackward, Views) {
  for (const int width : {2, 64, 135}) {
    for (const Starts starts : {Starts{1, 0, 0}, {2, 0, 0}, {0, 1, 0}, {0, 0, 3}, {3, 2, 1}}) {
      expect_gradient(2, width, starts);
    }
  }
}

}  // namespace
