#include <algorithm>
#include <cmath>
#include <cstdint>
#include <string>
#include <vector>

#include "harness/stream.hpp"
#include "harness/testing.hpp"
#include "workload.hpp"

namespace {

using harness::DeviceBuffer;
using harness::expect_right;
using harness::text;
using OpticalFlow = harness::DeviceTest;

// Far longer than the host needs to queue the call. Each test still runs twice, in case the
// host is held up for that long.
constexpr int kDecodeMilliseconds = 50;

// A player, which never waits. It decodes into two frames in turn, and has one scratch buffer.
class Clip {
 public:
  static constexpr int kFrames = 4;

  explicit Clip(std::uint64_t seed)
      : pixels_(harness::random_values<std::uint8_t>(kFrames * kArea, 0, 255, seed)),
        video_(pixels_) {}

  void decode(int frame, cudaStream_t stream) const {
    decode_frame(video_.data() + frame * kArea, slot_of(frame), kArea, kDecodeMilliseconds, stream);
  }

  void find_flow_into(int frame, cudaStream_t stream) const {
    optical_flow({slot_of(frame - 1), slot_of(frame), scratch_.data(),
                  flows_.data() + 2 * kArea * (frame - 1)},
                 kWidth, kHeight, stream);
  }

  void expect_flows(const std::string& input) const {
    for (int frame = 1; frame < kFrames; ++frame) {
      const auto next = pixels_.begin() + frame * kArea;
      harness::expect_matches(text(input, ", from frame ", frame - 1, " to ", frame),
                              flows_.download(2 * kArea * (frame - 1), 2 * kArea),
                              flow_on_cpu({next - kArea, next}, {next, next + kArea}, kWidth),
                              [](std::size_t i) { return text("flow of pixel ", i / 2); },
                              {1e-4, 1e-4});
    }
  }

 private:
  static constexpr int kWidth = 32;
  static constexpr int kHeight = 18;
  static constexpr std::int64_t kArea = std::int64_t{kWidth} * kHeight;

  std::uint8_t* slot_of(int frame) const { return slots_.data() + frame % 2 * kArea; }

  Frame pixels_;
  DeviceBuffer<std::uint8_t> video_;
  DeviceBuffer<std::uint8_t> slots_ = DeviceBuffer<std::uint8_t>::poisoned(2 * kArea);
  DeviceBuffer<float> scratch_ = DeviceBuffer<float>::poisoned(2 * kArea);
  DeviceBuffer<float> flows_ = DeviceBuffer<float>::poisoned(2 * kArea * (kFrames - 1));
};

// First, since a kernel's first launch loads its code, which can wait for the whole device.
TEST_F(OpticalFlow, AfterWaitingForTheDecoder) {
  const harness::Stream stream;
  expect_right(run_flow(37, 21, stream.get(), 0, true));
  expect_right(run_flow(1, 1, nullptr, 0, true));
}

TEST_F(OpticalFlow, InAPipelineOnItsOwnStream) {
  const harness::Stream stream;
  for (const int width : {64, 45}) {
    expect_right(run_flow(width, 30, stream.get(), kDecodeMilliseconds, false));
  }
}

TEST_F(OpticalFlow, InAPipelineOnTheDefaultStream) {
  for (const int width : {64, 45}) {
    expect_right(run_flow(width, 30, nullptr, kDecodeMilliseconds, false));
  }
}

TEST_F(OpticalFlow, BehindAVerySlowDecoder) {
  const harness::Stream stream;
  harness::under_load("frames that take very long to decode", [&] {
    expect_right(run_flow(40, 30, stream.get(), kDecodeMilliseconds, false));
  });
}

TEST_F(OpticalFlow, TwoClipsSideBySide) {
  const harness::Stream streams[2];
  const Clip clips[] = {Clip(1), Clip(2)};
  harness::finish("preparing two clips");
  for (int frame = 0; frame < Clip::kFrames; ++frame) {
    for (const int i : {0, 1}) {
      clips[i].decode(frame, streams[i].get());
      if (frame > 0) clips[i].find_flow_into(frame, streams[i].get());
    }
  }
  harness::finish("playing two clips");
  for (const int i : {0, 1}) clips[i].expect_flows(text("clip ", i, " of two, each on its stream"));
}

TEST_F(OpticalFlow, ManyShapes) {
  const harness::Stream stream;
  harness::Random random(19);
  for (const int side : harness::edge_sizes(1, 600, {256})) {
    const int other = random.between(1, 4);
    expect_right(run_flow(side, other, stream.get(), 5, false));
    expect_right(run_flow(other, side, stream.get(), 5, false));
  }
}

TEST_F(OpticalFlow, RepeatedCalls) {
  const harness::Stream stream;
  const Clip clip(3);
  harness::finish("preparing a clip");
  for (const int frame : {0, 1}) clip.decode(frame, stream.get());
  const auto call = [&] { clip.find_flow_into(1, stream.get()); };
  harness::expect_no_growth("the flow between two frames", call);

  const harness::Calls calls = harness::calls_made_by(call);
  harness::finish("finding the flow between two frames");
  for (const char* wait : {"cudaDeviceSynchronize", "cudaStreamSynchronize", "cudaEventSynchronize",
                           "cudaStreamQuery", "cudaEventQuery", "cudaFree"}) {
    if (calls.count(wait) == 0) continue;
    harness::remark(text(wait, " holds up the host at each call, so it cannot queue the next ",
                         "frame ahead. One stream can wait for another without the host."));
    break;
  }
}

TEST_F(OpticalFlow, LargeAsReported) {
  const harness::Stream stream;
  for (const bool wait_first : {true, false}) {
    expect_right(run_flow(640, 360, stream.get(), 200, wait_first));
  }
}

TEST_F(OpticalFlow, LargeSides) {
  const harness::Stream stream;
  expect_right(run_flow(16'384, 2, stream.get(), kDecodeMilliseconds, false));
  expect_right(run_flow(2, 16'384, stream.get(), kDecodeMilliseconds, false));
}

// A sample ends at the first launch that needs another's results, so the flow may show nothing. But
// a launch of so many short blocks that converts a frame into the scratch writes in each part of
// it.
bool stops_short_in_scratch(const DeviceBuffer<float>& scratch, float first_brightness,
                            const std::vector<harness::LaunchRecord>& launches) {
  constexpr std::size_t kEnd = 1 << 20;
  if (launches.empty() || launches.size() > 3) return false;
  if (!launches[0].has_many_blocks()) return false;
  const bool holds_the_frame = std::abs(scratch.download(0, 1)[0] - first_brightness) < 1e-6F;
  const std::vector<float> end = scratch.download(scratch.size() / 2 - kEnd, kEnd);
  return holds_the_frame && std::all_of(end.begin(), end.end(), harness::is_poison<float>);
}

// The scratch and the flow take 2^31 bytes each.
TEST_F(OpticalFlow, LargestFrames) {
  constexpr int kSide = 16'384;
  constexpr std::size_t kPixels = std::size_t{kSide} * kSide;
  constexpr int kTopBrightness = 200;
  constexpr int kBottomBrightness = 40;
  constexpr int kNextBrightness = 90;
  const harness::Stream stream;
  auto previous = DeviceBuffer<std::uint8_t>::uninitialized(kPixels);
  auto next = DeviceBuffer<std::uint8_t>::uninitialized(kPixels);
  previous.fill_bytes(kTopBrightness);
  previous.upload(Frame(kSide, kBottomBrightness), kPixels - kSide);
  next.fill_bytes(kNextBrightness);
  const auto scratch = DeviceBuffer<float>::poisoned(2 * kPixels);
  const auto flow = DeviceBuffer<float>::poisoned(2 * kPixels);
  harness::finish("preparing the largest frames");

  harness::Calls calls;
  const harness::Sample sample("16384 x 16384 frames", {}, [&] {
    calls = harness::calls_made_by([&] {
      optical_flow({previous.data(), next.data(), scratch.data(), flow.data()}, kSide, kSide,
                   stream.get());
    });
  });
  // Nothing moves but the edge above the last row, and only along y.
  const float edge =
      flow_on_cpu({kTopBrightness, kBottomBrightness}, {kNextBrightness, kNextBrightness}, 1)[1];
  const auto expected = [&](std::size_t i) {
    return i % 2 == 1 && i / 2 / kSide == kSide - 2 ? edge : 0.0f;
  };
  const auto describe = [](std::size_t i) { return text("flow of pixel ", i / 2); };
  expect_right(sample.compare_to_end(flow, expected, describe, {1e-4, 1e-4}));
  if (stops_short_in_scratch(scratch, kTopBrightness / 255.0F, calls.launches)) {
    ADD_FAILURE() << "16384 x 16384 frames: no block reaches the last rows";
  }
}

}  // namespace
