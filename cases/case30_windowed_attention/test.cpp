#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <numeric>
#include <string>
#include <vector>

#include "harness/export_table.hpp"
#include "harness/testing.hpp"
#include "workload.hpp"

namespace {

using harness::DeviceBuffer;
using harness::text;
using WindowedAttention = harness::DeviceTest;

constexpr Shape kReported{64, 4096, 12, 256};
constexpr std::size_t kRoom = std::size_t{16} << 30;
constexpr harness::Tolerance kHalfPrecision{1e-3, 2e-3};

std::string name_of(Shape shape) {
  return text("batch ", shape.batch, ", sequence ", shape.sequence, ", ", shape.heads,
              " heads, window ", shape.window);
}

auto elements_of(const char* array) {
  return [=](std::size_t i) { return text(array, '[', i, ']'); };
}

std::vector<float> as_floats(const std::vector<__half>& halves) {
  std::vector<float> floats(halves.size());
  std::transform(halves.begin(), halves.end(), floats.begin(),
                 [](__half value) { return __half2float(value); });
  return floats;
}

struct Reference {
  std::vector<float> inputs;
  std::vector<float> weights;
  std::vector<float> output;
};

Reference attend_on_cpu(Shape shape, const std::vector<float>& qkv) {
  const int slots = 2 * shape.window + 1;
  Reference result{std::vector<float>(qkv.size()), std::vector<float>(weights_of(shape)),
                   std::vector<float>(rows_of(shape) * kHeadSize)};
  for (int row = 0; row < rows_of(shape); ++row) {
    const int head = row % shape.heads;
    const int position = row / shape.heads % shape.sequence;
    const int sample = row / shape.heads / shape.sequence;
    const auto vector_at = [&](int token, int part) {
      return &qkv[(((sample * shape.sequence + token) * 3 + part) * shape.heads + head) *
                  kHeadSize];
    };
    for (int part = 0; part < 3; ++part) {
      const int slice = (sample * 3 + part) * shape.heads + head;
      std::copy_n(vector_at(position, part), kHeadSize,
                  &result.inputs[(slice * shape.sequence + position) * kHeadSize]);
    }
    const int first = std::max(position - shape.window, 0);
    const int last = std::min(position + shape.window, shape.sequence - 1);
    const auto weight_of = [&](int token) -> float& {
      return result.weights[row * slots + token - position + shape.window];
    };
    float total = 0;
    for (int token = first; token <= last; ++token) {
      const float* const query = vector_at(position, 0);
      const float score = std::inner_product(query, query + kHeadSize, vector_at(token, 1), 0.0F);
      weight_of(token) = std::exp(score / 8);
      total += weight_of(token);
    }
    for (int token = first; token <= last; ++token) {
      const float weight = weight_of(token) /= total;
      const float* const value = vector_at(token, 2);
      for (int i = 0; i < kHeadSize; ++i) result.output[row * kHeadSize + i] += weight * value[i];
    }
  }
  return result;
}

// Whether the arena was asked for one workspace that holds both arrays, and little more.
bool expect_request(Shape shape, const DeviceArena& arena) {
  if (arena.requests.size() != 1) {
    ADD_FAILURE() << name_of(shape) << ": " << arena.requests.size() << " requests to the arena";
    return false;
  }
  const std::size_t asked = arena.requests[0];
  const std::size_t needed = (inputs_of(shape) + weights_of(shape)) * sizeof(__half);
  if (asked >= needed && asked <= needed + 4096) return true;
  ADD_FAILURE() << name_of(shape) << ": the workspace has " << asked << " bytes, for arrays of "
                << needed;
  return false;
}

const __half* halves_in(const DeviceArena& arena) {
  return reinterpret_cast<const __half*>(arena.blocks.at(0).data());
}

void expect_attention(Shape shape) {
  const std::string input = name_of(shape);
  const std::vector<float> seeded = harness::random_values(inputs_of(shape), -1.0F, 1.0F);
  const std::vector<__half> halves(seeded.begin(), seeded.end());
  const DeviceBuffer qkv(halves);
  const auto output = DeviceBuffer<__half>::poisoned(rows_of(shape) * kHeadSize);
  DeviceArena arena(kRoom);
  harness::check(attend(shape, qkv.data(), output.data(), arena), "attending with " + input);
  harness::finish("attending with " + input);
  if (!expect_request(shape, arena)) return;

  const Reference expected = attend_on_cpu(shape, as_floats(halves));
  const auto inputs = harness::download(halves_in(arena), inputs_of(shape));
  const auto weights = harness::download(halves_in(arena) + inputs_of(shape), weights_of(shape));
  harness::expect_matches(input, as_floats(output.download()), expected.output,
                          elements_of("output"), kHalfPrecision);
  harness::expect_matches(input, as_floats(inputs), expected.inputs, elements_of("inputs"));
  harness::expect_matches(input, as_floats(weights), expected.weights, elements_of("weights"),
                          {1e-5, 2e-3});
}

// With no room nothing may be queued, so a shape of any size can be tried with no memory.
void expect_refusal(Shape shape) {
  DeviceArena arena(0);
  const cudaError_t status = attend(shape, nullptr, nullptr, arena);
  harness::finish("attending with a full arena and " + name_of(shape));
  if (status != cudaErrorMemoryAllocation) {
    ADD_FAILURE() << name_of(shape) << ": a full arena gave " << cudaGetErrorName(status);
  }
  expect_request(shape, arena);
}

TEST_F(WindowedAttention, EdgeShapes) {
  expect_attention({1, 1, 1, 1});
  expect_attention({3, 7, 2, 2});
  expect_attention({2, 2, 12, 1});
  expect_attention({1, 67, 1, 32});
  for (const int window : harness::edge_sizes(1, kMaxWindow, {}, 1)) {
    expect_attention({1, 3, 1, window});
  }
}

TEST_F(WindowedAttention, AsReported) {
  for (const int batch : {16, 32, 64}) expect_refusal({batch, 4096, 12, 256});
}

// Rows up to the most that each window allows, shared out in each way between the three sizes.
TEST_F(WindowedAttention, SeededShapes) {
  harness::Random random(1);
  for (const int window : harness::edge_sizes(1, kMaxWindow, {96})) {
    const int most = INT32_MAX / std::max(3 * kHeadSize, 2 * window + 1);
    for (const int rows : {most, most / 2 + 1, most / 2, random.between(1000, most)}) {
      expect_refusal({rows, 1, 1, window});
      expect_refusal({1, rows, 1, window});
      expect_refusal({7, rows / 7 / 16, 16, window});
    }
  }
}

TEST_F(WindowedAttention, ManyCalls) {
  const Shape shape{1, 2, 1, 1};
  auto qkv = DeviceBuffer<__half>::uninitialized(inputs_of(shape));
  qkv.fill_bytes(kConstantByte);
  const auto output = DeviceBuffer<__half>::poisoned(rows_of(shape) * kHeadSize);
  harness::expect_no_growth(name_of(shape), [&] {
    DeviceArena arena(kRoom);
    harness::check(attend(shape, qkv.data(), output.data(), arena), "attending");
    harness::finish("attending");
  });
}

// Of launches with so many short blocks, even a sample writes something in each part of `inputs`.
void expect_inputs_saved(Shape shape, const harness::Sample& sample, const DeviceArena& arena,
                         const std::vector<harness::LaunchRecord>& launches) {
  const auto* const bits = reinterpret_cast<const std::uint16_t*>(halves_in(arena));
  const std::size_t count = inputs_of(shape);
  std::size_t last = 0;
  const auto expected = [&](std::size_t i) {
    if (i >= count) return harness::download(bits + i, 1)[0];  // Not an input, so anything will do.
    last = std::max(last, i);
    return std::uint16_t{kConstantByte * 0x101};
  };
  harness::expect_right(sample.compare(bits, count, expected, elements_of("the bits of inputs")));
  const auto has_many_blocks = std::mem_fn(&harness::LaunchRecord::has_many_blocks);
  if (!std::all_of(launches.begin(), launches.end(), has_many_blocks)) return;
  if (last != 0 && last < count / 2)
    ADD_FAILURE() << name_of(shape) << ": no block saves the last inputs";
}

void expect_sample_of_attention(Shape shape) {
  auto qkv = DeviceBuffer<__half>::uninitialized(inputs_of(shape));
  qkv.fill_bytes(kConstantByte);
  const auto output = DeviceBuffer<std::uint16_t>::poisoned(rows_of(shape) * kHeadSize);
  DeviceArena arena(kRoom);
  harness::Calls calls;
  const harness::Sample sample(name_of(shape), {}, [&] {
    calls = harness::calls_made_by([&] {
      harness::check(attend(shape, qkv.data(), reinterpret_cast<__half*>(output.data()), arena),
                     "attending with " + name_of(shape));
    });
  });
  // The bits of neighbouring halves differ by one.
  const auto constant = [](std::size_t) { return std::uint16_t{kConstantByte * 0x101}; };
  harness::expect_right(
      sample.compare_to_end(output, constant, elements_of("the bits of output"), {2}));
  if (expect_request(shape, arena)) expect_inputs_saved(shape, sample, arena, calls.launches);
}

// The simulator runs a sample of the report, and its memory costs nothing. A GPU would need 6 GB
// and run every block, so it gets a batch of one short sequence.
TEST_F(WindowedAttention, LargeBatch) {
  expect_sample_of_attention(harness::is_simulated() ? kReported : Shape{1, 600, 12, 256});
}

// On the simulator, the weights begin more than 2^31 bytes into the workspace.
TEST_F(WindowedAttention, LargeNumberOfRows) {
  expect_sample_of_attention(
      {1, harness::is_simulated() ? 11'000'000 : 2 * harness::kGridLimit, 1, 1});
}

}  // namespace
