#include <cstdint>

#include "harness/data.hpp"
#include "harness/device_buffer.hpp"
#include "harness/repro.hpp"
#include "kernel.hpp"

int main(int argc, char** argv) {
  constexpr int kSteps = 2;
  std::int64_t width = 30522;
  std::int64_t step = 1;
  return harness::run_repro(
      argc, argv, {{"width", &width, 1, 1 << 24}, {"step", &step, 0, kSteps - 1}}, [&] {
        const harness::DeviceBuffer stacked(harness::random_values(kSteps * width, -1.0F, 1.0F));
        const harness::DeviceBuffer output(harness::random_values(width, -12.0F, -9.0F));
        const auto input_gradient = harness::DeviceBuffer<float>::poisoned(width);
        const float* output_gradient = stacked.data() + step * width;

        harness::print_parameter("stacked gradient", harness::tuple(kSteps, width));
        harness::print_parameter("step", step);
        harness::print_parameter("output_gradient", output_gradient);
        harness::print_parameter("output", output.data());
        harness::print_parameter("input_gradient", input_gradient.data());
        harness::print_launch(dim3(1), dim3(32));

        log_softmax_backward(output_gradient, output.data(), input_gradient.data(), 1, int(width));
        harness::finish("running the backward pass");
        return true;
      });
}
