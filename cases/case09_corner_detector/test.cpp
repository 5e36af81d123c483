#include <algorithm>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "harness/stream.hpp"
#include "harness/testing.hpp"
#include "kernel.hpp"

namespace {

using CornerDetection = harness::DeviceTest;

constexpr float kThreshold = 0.75F;

// In 32 steps, so that scores tie with their neighbours and with the threshold.
std::vector<float> coarse_scores(int count, int seed) {
  std::vector<float> scores;
  for (const int step : harness::random_values(count, 0, 31, seed)) scores.push_back(step / 32.0F);
  return scores;
}

// One frame on the device, with room for its corners.
class Frame {
 public:
  Frame(int width, int height, int capacity, int seed)
      : Frame(width, height, capacity, coarse_scores(width * height, seed)) {}

  Frame(int width, int height, int capacity, const std::vector<float>& scores)
      : name_(harness::text(width, " x ", height, " frame, capacity ", capacity)),
        width_(width),
        height_(height),
        scores_(scores),
        device_scores_(scores),
        corners_(harness::DeviceBuffer<int2>::poisoned(capacity)) {}

  void start(CornerDetector& detector, cudaStream_t stream = nullptr) const {
    detector.start({device_scores_.data(), width_, height_}, corners_.data(),
                   static_cast<int>(corners_.size()), stream);
  }

  // The scores arrive by a copy that is queued on the stream, just ahead of the search.
  void arrive_and_search(CornerDetector& detector, cudaStream_t stream) {
    const harness::DeviceBuffer arriving(scores_);
    device_scores_.fill_bytes(0);
    harness::finish("preparing the " + name_);
    harness::check(
        cudaMemcpyAsync(device_scores_.data(), arriving.data(), scores_.size() * sizeof(float),
                        cudaMemcpyDeviceToDevice, stream),
        "queueing the " + name_);
    start(detector, stream);
    finish_and_compare(detector);
  }

  void search(CornerDetector& detector, float threshold = kThreshold) const {
    start(detector);
    finish_and_compare(detector, threshold);
  }

  void finish_and_compare(CornerDetector& detector, float threshold = kThreshold) const {
    const int count = detector.finish();
    harness::finish("searching the " + name_);
    std::set<int> unseen = reference(threshold);
    const auto wanted = static_cast<int>(std::min(unseen.size(), corners_.size()));
    if (count != wanted) FAIL() << name_ << ": got " << count << " corners, expected " << wanted;
    for (const int2 corner : corners_.download(0, count)) {
      if (unseen.erase(corner.y * width_ + corner.x) == 0) {
        FAIL() << name_ << ": " << harness::tuple(corner.x, corner.y)
               << " is no corner, or is listed twice";
      }
    }
  }

 private:
  // The corners, as y * width + x.
  std::set<int> reference(float threshold) const {
    std::set<int> pixels;
    for (int y = 1; y < height_ - 1; ++y) {
      for (int x = 1; x < width_ - 1; ++x) {
        const int pixel = y * width_ + x;
        float bar = threshold;
        for (const int step : {1, width_ - 1, width_, width_ + 1}) {
          bar = std::max({bar, scores_[pixel - step], scores_[pixel + step]});
        }
        if (scores_[pixel] > bar) pixels.insert(pixel);
      }
    }
    return pixels;
  }

  std::string name_;
  int width_;
  int height_;
  std::vector<float> scores_;
  harness::DeviceBuffer<float> device_scores_;
  harness::DeviceBuffer<int2> corners_;
};

// Every camera's search is started before any is finished.
void expect_rig_searched(int cameras, int width, int height) {
  std::vector<std::unique_ptr<CornerDetector>> detectors;
  std::vector<Frame> frames;
  for (int camera = 0; camera < cameras; ++camera) {
    detectors.push_back(make_corner_detector(kThreshold));
    frames.emplace_back(width, height, 1000, camera);
  }
  for (int camera = 0; camera < cameras; ++camera) frames[camera].start(*detectors[camera]);
  for (int camera = 0; camera < cameras; ++camera) {
    frames[camera].finish_and_compare(*detectors[camera]);
  }
}

TEST_F(CornerDetection, FramesOfAVideo) {
  const auto detector = make_corner_detector(kThreshold);
  for (int seed = 1; seed <= 3; ++seed) Frame(70, 45, 1000, seed).search(*detector);
}

TEST_F(CornerDetection, TooManyCorners) {
  const auto detector = make_corner_detector(kThreshold);
  for (const int capacity : {10, 1, 0, 33}) Frame(40, 40, capacity, 4).search(*detector);
}

TEST_F(CornerDetection, EdgeShapes) {
  const auto detector = make_corner_detector(kThreshold);
  for (const int side : harness::edge_sizes(1, 100, {4, 8})) {
    Frame(side, 11, 1000, side).search(*detector);
    Frame(11, side, 1000, side).search(*detector);
  }
}

TEST_F(CornerDetection, StereoPair) { expect_rig_searched(2, 64, 40); }

TEST_F(CornerDetection, StreamsOfTheCaller) {
  const harness::Stream streams[2];
  const auto detector = make_corner_detector(kThreshold);
  harness::under_load("frames that take very long to arrive", [&] {
    for (int seed = 0; seed < 3; ++seed) {
      Frame(40, 20, 1000, seed).arrive_and_search(*detector, streams[seed % 2].get());
    }
  });
}

TEST_F(CornerDetection, LongVideo) {
  const Frame frame(20, 8, 100, 1);
  const auto detector = make_corner_detector(kThreshold);
  harness::expect_no_growth("one detector, frame after frame", [&] { frame.search(*detector); });

  const harness::Calls calls = harness::calls_made_by([&] {
    frame.start(*detector);
    detector->finish();
  });
  for (const char* name : {"cudaFree", "cudaFreeHost", "cudaDeviceSynchronize"}) {
    if (calls.count(name) == 0) continue;
    harness::remark(harness::text("Each frame calls ", name, ", which can wait for the whole ",
                                  "device, and so for every other camera's search."));
  }
}

TEST_F(CornerDetection, ManyShortVideos) {
  const Frame frame(20, 8, 100, 1);
  harness::expect_no_growth("a new detector for each frame",
                            [&] { frame.search(*make_corner_detector(kThreshold)); });
  harness::expect_no_growth("a detector that sees no frame",
                            [] { make_corner_detector(kThreshold); });
}

TEST_F(CornerDetection, LargeAsReported) {
  constexpr float kReportedThreshold = 0.999F;
  const auto detector = make_corner_detector(kReportedThreshold);
  for (int seed = 0; seed < 5; ++seed) {
    const Frame frame(640, 480, 1000, harness::random_values(640 * 480, 0.0F, 1.0F, seed));
    frame.search(*detector, kReportedThreshold);
  }
}

TEST_F(CornerDetection, LargestSides) {
  const auto detector = make_corner_detector(kThreshold);
  Frame(16'384, 3, 5000, 1).search(*detector);
  Frame(3, 16'384, 5000, 2).search(*detector);
}

// Under memcheck, thousands of detectors take too long.
TEST_F(CornerDetection, LargeRig) {
  harness::is_simulated() ? expect_rig_searched(4097, 6, 5) : expect_rig_searched(257, 12, 8);
}

}  // namespace
