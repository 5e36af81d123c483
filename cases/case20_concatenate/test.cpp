#include <string>

#include "harness/stream.hpp"
#include "harness/testing.hpp"
#include "workload.hpp"

namespace {

using harness::expect_right;
using harness::text;
using Concatenate = harness::DeviceTest;

// Far longer than the host needs to queue the call.
constexpr int kBusyMilliseconds = 50;

// Queues a column whose every byte is `byte`.
Column filled_column(int size, int byte, cudaStream_t stream) {
  Column column{nullptr, size, stream};
  void* memory = nullptr;
  harness::check(cudaMallocAsync(&memory, bytes_of(column), stream), "allocating a column");
  harness::check(cudaMemsetAsync(memory, byte, bytes_of(column), stream), "filling a column");
  column.values = static_cast<int*>(memory);
  return column;
}

// First, since a kernel's first launch loads its code, which can wait for the whole device.
TEST_F(Concatenate, OnOneStream) {
  const harness::Stream only;
  const Column top = filled_column(1, 1, only.get());
  const Column bottom = filled_column(1, 2, only.get());
  Column joined{};
  const auto calls = harness::calls_made_by([&] { joined = concatenate(top, bottom, only.get()); });
  harness::check(cudaFreeAsync(joined.values, only.get()), "freeing the result");
  harness::finish("running concatenate on 1 + 1 values");
  if (calls.count("cudaFreeAsync") + calls.count("cudaFree") < 2) {
    ADD_FAILURE() << "1 + 1 values: concatenate returned without freeing both of its inputs";
  }
  expect_right(run_concatenate(300, 77, {only.get()}, {only.get()}, {only.get()}));
}

TEST_F(Concatenate, AsReported) {
  const harness::Stream a;
  const harness::Stream b;
  const harness::Stream c;
  expect_right(run_concatenate(4096, 4096, {a.get()}, {b.get()}, {c.get(), 200}));
}

TEST_F(Concatenate, OnThreeStreamsWithEachBusyInTurn) {
  const harness::Stream a;
  const harness::Stream b;
  const harness::Stream c;
  expect_right(run_concatenate(1000, 700, {a.get()}, {b.get()}, {c.get(), kBusyMilliseconds}));
  expect_right(run_concatenate(513, 900, {a.get()}, {b.get(), kBusyMilliseconds}, {c.get()}));
  expect_right(run_concatenate(800, 255, {a.get(), kBusyMilliseconds}, {b.get()}, {c.get()}));
}

// The letters name the streams of the top, the bottom and the result. D is the default stream.
TEST_F(Concatenate, OnSharedAndDefaultStreams) {
  const harness::Stream a;
  const harness::Stream b;
  std::size_t size = 100;
  for (const std::string letters : {"AAB", "ABA", "ABB", "DAB", "ADB", "ABD"}) {
    const auto stream = [&](int i) {
      return letters[i] == 'A' ? a.get() : letters[i] == 'B' ? b.get() : nullptr;
    };
    size += 10;
    harness::Outcome outcome =
        run_concatenate(size, size + 5, {stream(0)}, {stream(1)}, {stream(2), kBusyMilliseconds});
    outcome.input += text(", on streams ", harness::tuple(letters[0], letters[1], letters[2]));
    expect_right(outcome);
  }
}

TEST_F(Concatenate, BehindAVeryLongBacklog) {
  const harness::Stream a;
  const harness::Stream b;
  const harness::Stream c;
  harness::under_load("streams that stay busy for very long", [&] {
    expect_right(run_concatenate(90, 70, {a.get()}, {b.get()}, {c.get(), kBusyMilliseconds}));
    expect_right(run_concatenate(60, 80, {a.get(), kBusyMilliseconds}, {b.get()}, {c.get()}));
  });
}

TEST_F(Concatenate, ManySizes) {
  const harness::Stream a;
  const harness::Stream b;
  const harness::Stream c;
  for (const int size : harness::edge_sizes(1, 2000, {256})) {
    expect_right(run_concatenate(size, 1, {a.get()}, {b.get()}, {c.get(), 5}));
    expect_right(run_concatenate(2, size, {a.get()}, {b.get()}, {c.get(), 5}));
  }
}

TEST_F(Concatenate, RepeatedCalls) {
  const harness::Stream a;
  const harness::Stream b;
  const harness::Stream c;
  harness::Calls calls;
  Column joined{};
  harness::expect_no_growth("40 + 50 values on three streams", [&] {
    const Column top = filled_column(40, 1, a.get());
    const Column bottom = filled_column(50, 2, b.get());
    calls = harness::calls_made_by([&] { joined = concatenate(top, bottom, c.get()); });
    harness::check(cudaFreeAsync(joined.values, c.get()), "freeing the result");
  });
  if (joined.stream != c.get()) ADD_FAILURE() << "40 + 50 values: the result names another stream";
  for (const std::string& name : calls.names) {
    if (name.find("Synchronize") == name.npos && name.find("Query") == name.npos) continue;
    harness::remark(name +
                    " stalls the host until the backlog has cleared, and every other query " +
                    "that it serves. A free can be put in order on the device alone.");
    break;
  }
}

TEST_F(Concatenate, LargeColumns) {
  const harness::Stream a;
  const harness::Stream b;
  const harness::Stream c;
  expect_right(run_concatenate(300'001, 270'000, {a.get()}, {b.get()}, {c.get(), 200}));
}

// The result is a column too, so 2^30 values is its limit: 2^32 bytes.
TEST_F(Concatenate, LargestResult) {
  constexpr int kSize = 1 << 30;
  const harness::Stream a;
  const harness::Stream b;
  const harness::Stream c;
  for (const int top_size : {kSize - 3, 5}) {
    const Column top = filled_column(top_size, 1, a.get());
    const Column bottom = filled_column(kSize - top_size, 2, b.get());
    Column joined{};
    const std::string input = text(top.size, " + ", bottom.size, " values");
    const harness::Sample sample(input, {}, [&] { joined = concatenate(top, bottom, c.get()); });
    ASSERT_EQ(joined.size, kSize) << input << ": the result has the wrong size";
    const auto expected = [&](std::size_t row) {
      return row < std::size_t(top_size) ? 0x01010101 : 0x02020202;
    };
    expect_right(sample.compare_to_end(joined.values, kSize, expected,
                                       [](std::size_t row) { return text("row ", row); }));
    // Memcheck does not take the copies' return for a wait, so it would see this free overtake
    // them.
    harness::finish("reading the result of " + input);
    harness::check(cudaFreeAsync(joined.values, c.get()), "freeing the result");
    harness::finish("freeing the result of " + input);
  }
}

}  // namespace
