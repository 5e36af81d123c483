// What the simulator offers beyond CUDA. It stands behind cudaGetExportTable, so that the library
// exports just what NVIDIA's does. docs/simulator.md describes the table.
#include <algorithm>
#include <cstring>
#include <span>

#include "simulator/runtime/api_call.hpp"
#include "simulator/runtime/binary_libraries.hpp"

using namespace casebook::simulator;

namespace {

cudaError_t begin_sample(const uint3* reported_blocks, size_t count) {
  return device_call([&](Runtime& runtime) {
    runtime.wait_for_device();
    std::vector<Index3> blocks;
    for (const uint3& block : std::span(reported_blocks, count)) {
      blocks.push_back({block.x, block.y, block.z});
    }
    runtime.sampler.begin(std::move(blocks));
  });
}

cudaError_t end_sample(Sampler::Summary* summary) {
  return host_call([&](Runtime& runtime) {
    runtime.work.run_unseen(VectorClock(runtime.timeline.unseen()));
    output(summary) = runtime.sampler.end();
  });
}

/// If there are more than fit, it gives the first, the last, and others evenly between.
size_t written_in_sample(const void* buffer, std::uint64_t (*stretches)[2], size_t capacity) {
  size_t count = 0;
  host_call([&](Runtime& runtime) {
    const Allocation* const allocation = runtime.allocator.find(buffer);
    require(allocation != nullptr && pointer_to(*allocation) == buffer, "This is no allocation.");
    const Sampler::Stretches found = runtime.sampler.written(*allocation);
    const std::vector<std::pair<std::uint64_t, std::uint64_t>> all(found.begin(), found.end());
    count = std::min(all.size(), capacity);
    for (size_t i = 0; i < count; ++i) {
      const size_t chosen = i * (all.size() - 1) / std::max<size_t>(count - 1, 1);
      std::tie(stretches[i][0], stretches[i][1]) = all[chosen];
    }
  });
  return count;
}

constexpr struct {
  decltype(&begin_sample) begin = begin_sample;
  decltype(&end_sample) end = end_sample;
  decltype(&written_in_sample) written = written_in_sample;
} sample_table;

}  // namespace

cudaError_t cudaGetExportTable(const void** table, const cudaUUID_t* id) {
  return host_call([&](Runtime& runtime) {
    require(id != nullptr, "The identifier is a null pointer.");
    if (std::memcmp(id->bytes, "casebook.driver1", sizeof id->bytes) == 0) {
      throw Unsupported(describe_driver_user(runtime.reporter.host_frames(capture_host_stack())));
    }
    if (std::memcmp(id->bytes, "casebook.sample1", sizeof id->bytes) != 0) {
      throw Unsupported("cudaGetExportTable");
    }
    output(table) = &sample_table;
  });
}
