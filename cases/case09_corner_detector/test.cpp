#include <algorithm>
#include <string>
#include <vector>

#include "harness/testing.hpp"
#include "kernel.hpp"

namespace {

using CornerDetection = harness::DeviceTest;

constexpr float kThreshold = 0.8F;

// One frame on the device, with room for its corners.
class Frame {
 public:
  Frame(int width, int height, int capacity, int seed)
      : name_(harness::text(width, " x ", height, " frame ", seed, ", capacity ", capacity)),
        width_(width),
        height_(height),
        scores_(harness::random_values(width * height, 0.0F, 1.0F, seed)),
        device_scores_(scores_),
        corners_(harness::DeviceBuffer<int2>::poisoned(capacity)) {}

  void start(CornerDetector& detector) const {
    detector.start({device_scores_.data(), width_, height_}, corners_.data(),
                   static_cast<int>(corners_.size()), nullptr);
  }

  void finish_and_compare(CornerDetector& detector) const {
    const int count = detector.finish();
    harness::finish("searching the " + name_);
    std::vector<int> unseen = reference();
    const auto wanted = static_cast<int>(std::min(unseen.size(), corners_.size()));
    if (count != wanted) FAIL() << name_ << ": got " << count << " corners, expected " << wanted;
    for (const int2 corner : corners_.download(0, count)) {
      const auto match = std::find(unseen.begin(), unseen.end(), corner.y * width_ + corner.x);
      if (match == unseen.end()) {
        FAIL() << name_ << ": " << harness::tuple(corner.x, corner.y)
               << " is no corner, or is listed twice";
      }
      unseen.erase(match);
    }
  }

 private:
  // The corners, as y * width + x.
  std::vector<int> reference() const {
    std::vector<int> pixels;
    for (int y = 1; y < height_ - 1; ++y) {
      for (int x = 1; x < width_ - 1; ++x) {
        const int pixel = y * width_ + x;
        float bar = kThreshold;
        for (const int step : {1, width_ - 1, width_, width_ + 1}) {
          bar = std::max({bar, scores_[pixel - step], scores_[pixel + step]});
        }
        if (scores_[pixel] > bar) pixels.push_back(pixel);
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

TEST_F(CornerDetection, FramesOfAVideo) {
  const auto detector = make_corner_detector(kThreshold);
  for (int seed = 1; seed <= 3; ++seed) {
    const Frame frame(70, 45, 1000, seed);
    frame.start(*detector);
    frame.finish_and_compare(*detector);
  }
}

TEST_F(CornerDetection, TooManyCornersOrNone) {
  const auto detector = make_corner_detector(kThreshold);
  for (const int side : {40, 2}) {
    const Frame frame(side, side, 10, 4);
    frame.start(*detector);
    frame.finish_and_compare(*detector);
  }
}

TEST_F(CornerDetection, StereoPair) {
  const auto left_detector = make_corner_detector(kThreshold);
  const auto right_detector = make_corner_detector(kThreshold);
  const Frame left(64, 40, 1000, 5);
  const Frame right(33, 20, 1000, 6);
  left.start(*left_detector);
  right.start(*right_detector);
  left.finish_and_compare(*left_detector);
  right.finish_and_compare(*right_detector);
}

}  // namespace
