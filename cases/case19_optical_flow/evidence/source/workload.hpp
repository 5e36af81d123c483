#pragma once

#include <cstdint>
#include <vector>

#include "decoder.hpp"
#include "harness/compare.hpp"
#include "harness/data.hpp"
#include "harness/outcome.hpp"
#include "kernel.hpp"

using Frame = std::vector<std::uint8_t>;

inline std::vector<float> flow_on_cpu(const Frame& previous, const Frame& next, std::size_t width) {
  std::vector<float> flow;
  for (std::size_t i = 0; i < previous.size(); ++i) {
    const double dx = i % width + 1 < width ? (previous[i + 1] - previous[i]) / 255.0 : 0;
    const double dy = i + width < previous.size() ? (previous[i + width] - previous[i]) / 255.0 : 0;
    const double step = (previous[i] - next[i]) / 255.0 / (dx * dx + dy * dy + 0.01);
    flow.push_back(static_cast<float>(step * dx));
    flow.push_back(static_cast<float>(step * dy));
  }
  return flow;
}

// Decodes a frame on `stream`, calls optical_flow there, and reads the flow back there. With
// `wait_first`, the host waits for the decoder before the call.
inline harness::Outcome run_flow(int width, int height, cudaStream_t stream,
                                 int decode_milliseconds, bool wait_first) {
  using harness::text;
  const std::string input = text(
      width, " x ", height, " frames on ", stream == nullptr ? "the default" : "the caller's own",
      " stream, ", wait_first ? "waiting" : "not waiting", " for the decoder");
  const auto columns = static_cast<std::size_t>(width);
  const std::size_t pixels = columns * static_cast<std::size_t>(height);
  const Frame previous = harness::random_values<std::uint8_t>(pixels, 0, 255, 1);
  const Frame next = harness::random_values<std::uint8_t>(pixels, 0, 255, 2);

  const harness::DeviceBuffer<std::uint8_t> previous_frame(previous);
  const harness::DeviceBuffer<std::uint8_t> video(next);
  const auto next_frame = harness::DeviceBuffer<std::uint8_t>::poisoned(pixels);
  const auto scratch = harness::DeviceBuffer<float>::poisoned(2 * pixels);
  const auto flow = harness::DeviceBuffer<float>::poisoned(2 * pixels);
  harness::finish("preparing " + input);

  decode_frame(video.data(), next_frame.data(), width * height, decode_milliseconds, stream);
  if (wait_first) harness::check(cudaStreamSynchronize(stream), "decoding " + input);
  optical_flow({previous_frame.data(), next_frame.data(), scratch.data(), flow.data()}, width,
               height, stream);
  std::vector<float> actual(flow.size());
  const std::string action = "running optical_flow on " + input;
  harness::check(cudaMemcpyAsync(actual.data(), flow.data(), actual.size() * sizeof(float),
                                 cudaMemcpyDeviceToHost, stream),
                 action);
  harness::finish(action);

  const auto describe = [&](std::size_t i) {
    return text("flow ", "xy"[i % 2], " of row ", i / 2 / columns, ", column ", i / 2 % columns);
  };
  return {input, harness::differences(actual, flow_on_cpu(previous, next, columns), describe,
                                      {1e-4, 1e-4})};
}
