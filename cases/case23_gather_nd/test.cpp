#include <cstddef>
#include <deque>
#include <set>
#include <vector>

#include "harness/stream.hpp"
#include "harness/testing.hpp"
#include "workload.hpp"

namespace {

using harness::DeviceBuffer;
using harness::expect_right;
using harness::text;

class GatherNd : public harness::DeviceTest {
 protected:
  void TearDown() override {
    EXPECT_EQ(pool.tables_in_use(), 0) << "tables were not given back to the pool";
  }

  HostPool pool;
};

// The host addresses that a graph's copies read.
std::set<const void*> host_sources_of(const Graph& graph) {
  const char* const action = "looking into a graph";
  std::size_t count = 0;
  harness::check(cudaGraphGetNodes(graph.get(), nullptr, &count), action);
  std::vector<cudaGraphNode_t> nodes(count);
  if (count != 0) harness::check(cudaGraphGetNodes(graph.get(), nodes.data(), &count), action);
  std::set<const void*> sources;
  for (cudaGraphNode_t node : nodes) {
    cudaGraphNodeType type{};
    harness::check(cudaGraphNodeGetType(node, &type), action);
    if (type != cudaGraphNodeTypeMemcpy) continue;
    cudaMemcpy3DParms copy{};
    harness::check(cudaGraphMemcpyNodeGetParams(node, &copy), action);
    cudaPointerAttributes source{};
    harness::check(cudaPointerGetAttributes(&source, copy.srcPtr.ptr), action);
    if (source.type != cudaMemoryTypeDevice) sources.insert(copy.srcPtr.ptr);
  }
  return sources;
}

TEST_F(GatherNd, OrdinaryCalls) {
  const harness::Stream stream;
  const std::vector<int> sizes{3, 5, 2, 1, 4, 7};
  for (int rank = 1; rank <= kMaxRank; ++rank) {
    for (int depth = 1; depth <= rank; ++depth) {
      expect_right(run_once({sizes.begin(), sizes.begin() + rank}, depth, 5, pool, stream.get()));
    }
  }
  for (const int size : harness::edge_sizes(1, 600, {256})) {
    expect_right(run_once({7, 9, 3}, 2, size, pool, nullptr));
    expect_right(run_once({5, size}, 1, 2, pool, stream.get()));
  }
}

TEST_F(GatherNd, OneGraph) {
  const harness::Stream stream;
  Layer layer({5, 7, 3}, 2, 40);
  const Graph graph(stream.get(), [&] { layer.queue(pool, stream.get()); });
  for (const int seed : {1, 2, 3}) {
    layer.draw_indices(seed);
    graph.replay();
    expect_right(layer.outcome("a replay"));
  }
}

TEST_F(GatherNd, AsReported) {
  const harness::Stream stream;
  Layer decoder({4, 6, 16}, 2, 8);
  const Graph graph(stream.get(), [&] { decoder.queue(pool, stream.get()); });
  expect_right(run_once({4, 40'000, 16}, 2, 8, pool, stream.get()));
  decoder.draw_indices(2);
  graph.replay();
  expect_right(decoder.outcome("a replay"));
}

TEST_F(GatherNd, ManyGraphs) {
  constexpr int kGraphs = 70;
  const harness::Stream stream;
  std::deque<Layer> layers;
  std::deque<Graph> graphs;
  for (int i = 0; i < kGraphs; ++i) {
    const Layer& layer = layers.emplace_back(std::vector<int>{3, kGraphs - i, 1 + i % 3}, 2, 4);
    graphs.emplace_back(stream.get(), [&] { layer.queue(pool, stream.get()); });
  }
  for (const int i : harness::random_permutation<int>(kGraphs)) {
    graphs[i].replay();
    expect_right(layers[i].outcome(text("graph ", i, "'s replay")));
    if (HasFailure()) break;
  }
}

TEST_F(GatherNd, RepeatedCalls) {
  constexpr std::size_t kCaptures = 20;
  const harness::Stream stream;
  const Layer layer({4, 6, 16}, 2, 8);
  const auto call = [&] { layer.queue(pool, stream.get()); };
  harness::expect_no_growth(layer.name(), call);

  // The check above sees only CUDA's memory.
  std::set<const void*> sources;
  for (std::size_t i = 0; i < kCaptures; ++i) sources.merge(host_sources_of({stream.get(), call}));
  if (sources.size() >= kCaptures) {
    ADD_FAILURE() << text(layer.name(), ": the host memory in use grows from capture to capture, ",
                          "although each graph was destroyed before the next was made");
  } else if (!sources.empty()) {
    harness::remark(
        "Each replay copies from host memory, which must stay as it is while any graph lives. A "
        "graph can hold small values itself.");
  }
}

TEST_F(GatherNd, LargestCount) { expect_right(run_once({300, 200}, 2, 100'000, pool, nullptr)); }

TEST_F(GatherNd, LargestOutput) {
  const Layer layer({3, 1 << 16}, 1, 1 << 10);
  const harness::Sample sample(layer.name(), {}, [&] { layer.queue(pool, nullptr); });
  expect_right(sample.compare_to_end(
      layer.output(), [&](std::size_t i) { return layer.expected(i); },
      [&](std::size_t i) { return layer.name_of(i); }));
}

// Only the slice that is asked for, which is the last, has memory behind it.
TEST_F(GatherNd, LargestData) {
  constexpr int kPlanes = 32'767;
  constexpr int kSide = 256;
  const std::vector<float> slice = harness::random_values<float>(kSide, -1, 1);
  const DeviceBuffer<float> window(slice);
  const DeviceBuffer<int> indices(std::vector<int>{kPlanes - 1, kSide - 1});
  const auto output = DeviceBuffer<float>::poisoned(kSide);
  const auto scratch = DeviceBuffer<int>::poisoned(kMaxRank);
  const float* data = window.array_starting_before(kPlanes * kSide * kSide - kSide);
  gather_nd({data, 3, {kPlanes, kSide, kSide}, indices.data(), 1, 2, output.data(), scratch.data()},
            pool, nullptr);
  const char* const input = "the last slice of (32767,256,256)";
  harness::finish(text("gathering ", input));
  harness::expect_matches(input, output.download(), slice,
                          [](std::size_t i) { return text("element ", i); });
}

}  // namespace
