#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <numeric>
#include <string>
#include <utility>
#include <vector>

#include "harness/compare.hpp"
#include "harness/data.hpp"
#include "harness/outcome.hpp"
#include "kernel.hpp"

// What `queue` puts on a stream, as a graph.
class Graph {
 public:
  Graph(cudaStream_t stream, const std::function<void()>& queue) : stream_(stream) {
    harness::check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal),
                   "starting a capture");
    queue();
    harness::check(cudaStreamEndCapture(stream, &graph_), "capturing a graph");
    harness::check(cudaGraphInstantiateWithFlags(&executable_, graph_, 0), "instantiating a graph");
  }
  ~Graph() {
    if (harness::device_lost) return;
    cudaGraphExecDestroy(executable_);
    cudaGraphDestroy(graph_);
  }
  Graph(const Graph&) = delete;
  Graph& operator=(const Graph&) = delete;

  cudaGraph_t get() const { return graph_; }
  void replay() const {
    harness::check(cudaGraphLaunch(executable_, stream_), "replaying a graph");
  }

 private:
  cudaStream_t stream_;
  cudaGraph_t graph_ = nullptr;
  cudaGraphExec_t executable_ = nullptr;
};

// One gather of a model, with its arrays. Each element of the data holds its own position.
class Layer {
 public:
  Layer(std::vector<int> shape, int depth, int count)
      : shape_(std::move(shape)), depth_(depth), count_(count) {
    draw_indices(1);
  }

  // Also spoils what earlier runs left on the device.
  void draw_indices(std::uint64_t seed) {
    harness::Random random(seed);
    std::vector<int> indices;
    slices_.assign(count_, 0);
    for (int& slice : slices_) {
      for (int axis = 0; axis < depth_; ++axis) {
        indices.push_back(random.between(0, shape_[axis] - 1));
        slice = slice * shape_[axis] + indices.back();
      }
    }
    indices_.upload(indices);
    output_.poison();
    scratch_.poison();
    harness::finish("preparing " + name());
  }

  void queue(HostPool& pool, cudaStream_t stream) const {
    Gather gather{data_.data(),
                  static_cast<int>(shape_.size()),
                  {},
                  indices_.data(),
                  count_,
                  depth_,
                  output_.data(),
                  scratch_.data()};
    std::copy(shape_.begin(), shape_.end(), gather.shape);
    gather_nd(gather, pool, stream);
  }

  // Waits for the device. `how` says what was queued, as in "a replay".
  harness::Outcome outcome(const std::string& how) const {
    const std::string input = how + " of " + name();
    harness::finish("running " + input);
    std::vector<float> reference(output_.size());
    for (std::size_t i = 0; i < reference.size(); ++i) reference[i] = expected(i);
    const auto describe = [&](std::size_t i) { return name_of(i); };
    return {input, harness::differences(output_.download(), reference, describe)};
  }

  std::string name() const {
    std::string sizes;
    for (const int size : shape_) sizes += harness::text(sizes.empty() ? "" : ",", size);
    return harness::text(count_, " slices from (", sizes, ") at depth ", depth_);
  }

  std::string name_of(std::size_t i) const {
    return harness::text("slice ", i / slice_size_, ", element ", i % slice_size_);
  }

  float expected(std::size_t i) const {
    const std::size_t position = slices_[i / slice_size_] * slice_size_ + i % slice_size_;
    return static_cast<float>(position);
  }

  const harness::DeviceBuffer<float>& output() const { return output_; }

 private:
  std::size_t size_from(int axis) const {
    return std::accumulate(shape_.begin() + axis, shape_.end(), std::size_t{1},
                           std::multiplies<>());
  }

  static std::vector<float> positions(std::size_t count) {
    std::vector<float> values(count);
    std::iota(values.begin(), values.end(), 0);
    return values;
  }

  std::vector<int> shape_;
  int depth_;
  int count_;
  std::size_t slice_size_ = size_from(depth_);
  std::vector<int> slices_;
  harness::DeviceBuffer<float> data_{positions(size_from(0))};
  harness::DeviceBuffer<int> indices_ = harness::DeviceBuffer<int>::poisoned(count_ * depth_);
  harness::DeviceBuffer<float> output_ =
      harness::DeviceBuffer<float>::poisoned(count_ * slice_size_);
  harness::DeviceBuffer<int> scratch_ = harness::DeviceBuffer<int>::poisoned(kMaxRank);
};

// An ordinary call, on arrays that last no longer.
inline harness::Outcome run_once(std::vector<int> shape, int depth, int count, HostPool& pool,
                                 cudaStream_t stream) {
  const Layer layer(std::move(shape), depth, count);
  layer.queue(pool, stream);
  return layer.outcome("a call");
}
