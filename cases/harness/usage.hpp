#pragma once

#include <driver_types.h>
#include <vector_types.h>

#include <algorithm>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "harness/edges.hpp"

// How the code under test uses CUDA, on either back end. The runner sees its calls on their way to
// the runtime, so a repro cannot use this.
namespace harness {

struct LaunchRecord {
  dim3 grid;
  dim3 block;
  cudaStream_t stream;

  std::int64_t blocks() const { return std::int64_t{grid.x} * grid.y * grid.z; }
  std::int64_t threads_a_block() const { return std::int64_t{block.x} * block.y * block.z; }
  // So many blocks are short enough for a sample to run them whole, from all over the grid. A test
  // may then ask how far their writes reach.
  bool has_many_blocks() const { return blocks() >= kGridLimit / 2; }
};

struct Calls {
  // Those that runner/wrapped.txt lists, in order: allocations, frees, waits, streams and events.
  std::vector<std::string> names;
  std::vector<LaunchRecord> launches;

  std::int64_t count(const std::string& name) const {
    return std::count(names.begin(), names.end(), name);
  }
};

Calls calls_made_by(const std::function<void()>& call);

// Fails the test if the memory, streams or events that are held grow as `call` is repeated. What
// the first two calls take and keep, such as a workspace, is allowed.
void expect_no_growth(const std::string& input, const std::function<void()>& call);

}  // namespace harness
