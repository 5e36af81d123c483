#include <vector>

#include "harness/stream.hpp"
#include "harness/testing.hpp"
#include "workload.hpp"

namespace {

using harness::expect_right;
using DecodeStep = harness::DeviceTest;

// Far longer than the host needs to queue a few steps.
constexpr int kModelMilliseconds = 30;

void expect_scores(int vocabulary, const std::vector<int>& sizes, int in_flight,
                   cudaStream_t stream, int model_milliseconds = kModelMilliseconds) {
  Server server(vocabulary, sizes, stream);
  server.warm_up();
  server.serve(in_flight, model_milliseconds);
  expect_right(server.outcome());
}

TEST_F(DecodeStep, ManyShapes) {
  const harness::Stream stream;
  expect_scores(5, harness::edge_sizes(1, kMaxBatch, {128}, 1), 1, stream.get(), 0);
  for (const int vocabulary : harness::edge_sizes(1, 300, {128}, 1)) {
    expect_scores(vocabulary, {2, 3}, 1, stream.get(), 0);
  }
}

TEST_F(DecodeStep, AsReported) {
  const harness::Stream stream;
  expect_scores(100, {3, 3, 3, 3}, 2, stream.get());
}

TEST_F(DecodeStep, ChangingBatches) {
  const harness::Stream stream;
  const std::vector<int> sizes{2, 5, 1, 4, kMaxBatch, 3, 33};
  expect_scores(20, sizes, 7, stream.get());
  expect_scores(20, sizes, 4, nullptr);
}

TEST_F(DecodeStep, VerySlowModel) {
  const harness::Stream stream;
  harness::under_load("a model that takes very long", [&] {
    expect_scores(20, {2, 2, 2}, 3, stream.get());
  });
}

TEST_F(DecodeStep, TwoServers) {
  const harness::Stream streams[2];
  const std::vector<int> sizes{2, 3, 2};
  const Server servers[] = {{20, sizes, streams[0].get(), 1}, {30, sizes, streams[1].get(), 2}};
  for (const harness::Stream& stream : streams) run_model(kModelMilliseconds, stream.get());
  for (int step = 0; step < servers[0].steps(); ++step) {
    for (const Server& server : servers) server.queue(step);
  }
  harness::finish("decoding on two streams");
  for (const Server& server : servers) expect_right(server.outcome());
}

TEST_F(DecodeStep, RepeatedCalls) {
  const harness::Stream stream;
  harness::expect_no_growth("a decoder's whole life",
                            [&] { expect_scores(5, {2}, 1, stream.get(), 0); });

  const Server server(20, {3}, stream.get());
  harness::expect_no_growth("a step of 3 requests", [&] { server.queue(0); });
  const harness::Calls calls = harness::calls_made_by([&] { server.queue(0); });
  harness::finish("decoding");
  for (const char* wait : {"cudaDeviceSynchronize", "cudaStreamSynchronize", "cudaStreamQuery",
                           "cudaMemcpy", "cudaFree", "cudaFreeHost"}) {
    if (calls.count(wait) == 0) continue;
    harness::remark(
        harness::text(wait, " holds up the host until the stream is empty, so the GPU ",
                      "idles between steps. The host need only wait for the last step's uploads."));
    break;
  }
}

TEST_F(DecodeStep, LargestStep) { expect_scores(2048, {kMaxBatch}, 1, nullptr, 0); }

TEST_F(DecodeStep, LargeNumberOfSteps) {
  constexpr int kSteps = 1100;
  const harness::Stream stream;
  expect_scores(20, std::vector<int>(kSteps, 1), kSteps, stream.get());
}

}  // namespace
