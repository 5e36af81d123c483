#pragma once

#include <cuda_runtime_api.h>

#include <memory>

// A score for each pixel, row by row, in device memory. Each side is from 1 to 16384 pixels.
struct ScoreImage {
  const float* scores;
  int width;
  int height;
};

// A corner is a pixel off the border whose score is above the threshold and above those of its
// eight neighbours. Each start is followed by one finish. Detectors are independent of one another:
// several may be between their start and their finish at once.
class CornerDetector {
 public:
  virtual ~CornerDetector() = default;

  // Queues the search on `stream`. Up to `capacity` corners go to `corners`, a device array, in any
  // order.
  virtual void start(ScoreImage image, int2* corners, int capacity, cudaStream_t stream) = 0;

  // Waits for the search, and returns how many corners it stored.
  virtual int finish() = 0;
};

std::unique_ptr<CornerDetector> make_corner_detector(float threshold);
