#pragma once

#include <vector_types.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "harness/compare.hpp"
#include "harness/device_buffer.hpp"
#include "harness/outcome.hpp"
#include "harness/text.hpp"

namespace harness {

// For a size that only one of the two back ends can afford.
bool is_simulated();

// One call on an input too large to simulate whole. A GPU runs all of it. The simulator runs, of
// each launch that does not fit its budget, the first, last and reported blocks and some seeded
// ones, and cuts long blocks short. The verdict says what ran.
//
//   const harness::Sample sample("40 planes", {{35, 0, 0}}, [&] { pool(input, output); });
//   harness::expect_right(sample.compare(output, expected_at, describe));
class Sample {
 public:
  // Throws CudaError if a kernel faults or a launch is refused.
  Sample(std::string input, const std::vector<uint3>& reported_blocks,
         const std::function<void()>& call);

  // Compares some thousands of elements with `expected(i)`: on the simulator those that the sample
  // wrote, and none that may depend on what was left out. Call it before the next Sample.
  template <typename T, typename Expected, typename Describe>
  Outcome compare(const DeviceBuffer<T>& output, Expected expected, Describe describe,
                  Tolerance tolerance = {}) const {
    return compare(output.data(), output.size(), expected, describe, tolerance);
  }

  // The same, for a whole allocation that the code under test has made.
  template <typename T, typename Expected, typename Describe>
  Outcome compare(const T* output, std::size_t count, Expected expected, Describe describe,
                  Tolerance tolerance = {}) const {
    std::vector<std::size_t> indices;
    std::vector<T> actual;
    std::vector<T> wanted;
    for (const Stretch stretch : stretches_to_compare(output, count, sizeof(T))) {
      std::size_t index = stretch.first;
      for (const T value : download(output + stretch.first, stretch.count)) {
        // A sample may end between the zeroing of a result and its computation.
        if (!is_partial_ || !(value == T{})) {
          indices.push_back(index);
          actual.push_back(value);
          wanted.push_back(expected(index));
        }
        ++index;
      }
    }
    const auto name = [&](std::size_t i) { return describe(indices[i]); };
    return {input_, differences(actual, wanted, name, tolerance)};
  }

  // For an output of which every part is to be written. `compare` cannot see elements that no block
  // visits, as under a grid that is capped; this also fails if the sample `stops_short_in` it.
  template <typename T, typename Expected, typename Describe>
  Outcome compare_to_end(const DeviceBuffer<T>& output, Expected expected, Describe describe,
                         Tolerance tolerance = {}) const {
    return compare_to_end(output.data(), output.size(), expected, describe, tolerance);
  }

  template <typename T, typename Expected, typename Describe>
  Outcome compare_to_end(const T* output, std::size_t count, Expected expected, Describe describe,
                         Tolerance tolerance = {}) const {
    Outcome outcome = compare(output, count, expected, describe, tolerance);
    if (outcome.differences.empty() && stops_short_in(output, count * sizeof(T))) {
      outcome.differences = "no block writes the last tenth of the output";
    }
    return outcome;
  }

  // Whether blocks from all over the grid ran to their ends, and none wrote in the last tenth.
  bool stops_short_in(const void* output, std::size_t bytes) const;

 private:
  struct Stretch {
    std::size_t first;
    std::size_t count;
  };

  std::vector<Stretch> stretches_to_compare(const void* buffer, std::size_t count,
                                            std::size_t element_size) const;

  std::string input_;
  bool is_partial_ = false;
  bool lacks_only_whole_blocks_ = false;
};

}  // namespace harness
