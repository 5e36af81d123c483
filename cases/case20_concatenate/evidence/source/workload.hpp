#pragma once

#include <vector>

#include "backlog.hpp"
#include "harness/compare.hpp"
#include "harness/data.hpp"
#include "harness/outcome.hpp"
#include "kernel.hpp"

// One stream of a query, and how long it stays busy before it gets to our work.
struct Lane {
  cudaStream_t stream;
  int busy_milliseconds = 0;
};

inline std::size_t bytes_of(const Column& column) {
  return static_cast<std::size_t>(column.size) * sizeof(int);
}

// Queues the loading of a batch into a new column.
inline Column load_column(const harness::DeviceBuffer<int>& batch, Lane lane) {
  Column column{nullptr, static_cast<int>(batch.size()), lane.stream};
  void* memory = nullptr;
  harness::check(cudaMallocAsync(&memory, bytes_of(column), lane.stream), "allocating a column");
  column.values = static_cast<int*>(memory);
  queue_backlog(lane.stream, lane.busy_milliseconds);
  harness::check(cudaMemcpyAsync(memory, batch.data(), bytes_of(column), cudaMemcpyDeviceToDevice,
                                 lane.stream),
                 "loading a column");
  return column;
}

// Loads two columns and concatenates them, while their streams go on to load the next batches.
// Those hold negative values only.
inline harness::Outcome run_concatenate(std::size_t top_size, std::size_t bottom_size, Lane top,
                                        Lane bottom, Lane result) {
  using harness::text;
  using Batch = harness::DeviceBuffer<int>;
  const std::string input = text(
      top_size, " + ", bottom_size, " values, with the top, bottom and result streams busy for ",
      harness::tuple(top.busy_milliseconds, bottom.busy_milliseconds, result.busy_milliseconds),
      " ms");
  const std::string action = "running concatenate on " + input;
  // New values for each size, since recycled memory still holds those of an earlier run.
  auto expected = harness::random_values(top_size, 0, 999'999, top_size);
  const auto bottom_values = harness::random_values(bottom_size, 0, 999'999, bottom_size + 1);
  const Batch top_batch(expected);
  const Batch bottom_batch(bottom_values);
  const Batch next_top_batch(harness::random_values(top_size, -999, -1));
  const Batch next_bottom_batch(harness::random_values(bottom_size, -999, -1));
  expected.insert(expected.end(), bottom_values.begin(), bottom_values.end());
  harness::finish("preparing " + input);

  const Column top_column = load_column(top_batch, top);
  const Column bottom_column = load_column(bottom_batch, bottom);
  queue_backlog(result.stream, result.busy_milliseconds);
  const Column joined = concatenate(top_column, bottom_column, result.stream);
  const Column next_top = load_column(next_top_batch, {top.stream});
  const Column next_bottom = load_column(next_bottom_batch, {bottom.stream});

  std::vector<int> actual(static_cast<std::size_t>(joined.size));
  harness::check(cudaMemcpyAsync(actual.data(), joined.values, bytes_of(joined),
                                 cudaMemcpyDeviceToHost, result.stream),
                 action);
  harness::finish(action);
  for (const Column& column : {joined, next_top, next_bottom}) {
    harness::check(cudaFreeAsync(column.values, column.stream), "freeing a column");
  }
  harness::finish(action);
  const auto describe = [](std::size_t row) { return text("row ", row); };
  return {input, harness::differences(actual, expected, describe)};
}
