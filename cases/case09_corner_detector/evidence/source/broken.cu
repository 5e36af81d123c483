#include <algorithm>
#include <memory>

#include "kernel.hpp"

__global__ void find_corners(ScoreImage image, float threshold, int2* corners, int capacity,
                             int* counter) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < 1 || y < 1 || x >= image.width - 1 || y >= image.height - 1) return;

  const float* centre = image.scores + y * image.width + x;
  if (*centre <= threshold) return;
  for (int dy = -1; dy <= 1; ++dy) {
    for (int dx = -1; dx <= 1; ++dx) {
      if ((dx != 0 || dy != 0) && centre[dy * image.width + dx] >= *centre) return;
    }
  }

  const int index = atomicAdd(counter, 1);
  if (index < capacity) corners[index] = make_int2(x, y);
}

class PeakDetector : public CornerDetector {
 public:
  explicit PeakDetector(float threshold) : threshold_(threshold) {}

  void start(ScoreImage image, int2* corners, int capacity, cudaStream_t stream) override {
    capacity_ = capacity;
    stream_ = stream;
    cudaMalloc(&counter_, sizeof(int));
    cudaMemsetAsync(counter_, 0, sizeof(int), stream);

    const dim3 threads(32, 8);
    const dim3 blocks((image.width + threads.x - 1) / threads.x,
                      (image.height + threads.y - 1) / threads.y);
    find_corners<<<blocks, threads, 0, stream>>>(image, threshold_, corners, capacity, counter_);
  }

  int finish() override {
    int found = 0;
    cudaMemcpyAsync(&found, counter_, sizeof(int), cudaMemcpyDeviceToHost, stream_);
    cudaStreamSynchronize(stream_);
    return std::min(found, capacity_);
  }

 private:
  float threshold_;
  int capacity_ = 0;
  cudaStream_t stream_ = nullptr;
  int* counter_ = nullptr;
};

std::unique_ptr<CornerDetector> make_corner_detector(float threshold) {
  return std::make_unique<PeakDetector>(threshold);
}
