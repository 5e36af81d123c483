// What the simulator offers beyond CUDA. It stands behind cudaGetExportTable, so that the library
// exports no CUDA function of its own. docs/simulator.md describes the tables.
#include <algorithm>
#include <span>
#include <string_view>
#include <utility>

#include "simulator/machine/rivals.hpp"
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

cudaError_t begin_rivals() {
  return device_call([&](Runtime& runtime) {
    runtime.wait_for_device();
    // Never destroyed, since work may still run at exit.
    static auto* const rivals = new Rivals;
    *rivals = {};
    runtime.machine.rivals = rivals;
  });
}

cudaError_t end_rivals(std::uint64_t* losses_outlasted) {
  return host_call([&](Runtime& runtime) {
    const Rivals* const rivals = std::exchange(runtime.machine.rivals, nullptr);
    output(losses_outlasted) =
        rivals != nullptr && rivals->were_outlasted() ? Rivals::most_losses : 0;
  });
}

constexpr struct {
  decltype(&begin_rivals) begin = begin_rivals;
  decltype(&end_rivals) end = end_rivals;
} rivals_table;

}  // namespace

cudaError_t cudaGetExportTable(const void** table, const cudaUUID_t* id) {
  return host_call([&](Runtime& runtime) {
    require(id != nullptr, "The identifier is a null pointer.");
    const std::string_view name(id->bytes, sizeof id->bytes);
    if (name == "casebook.driver1") {
      throw Unsupported(describe_driver_user(runtime.reporter.host_frames(capture_host_stack())));
    }
    if (name == "casebook.sample1") {
      output(table) = &sample_table;
    } else if (name == "casebook.rivals1") {
      output(table) = &rivals_table;
    } else {
      throw Unsupported("cudaGetExportTable");
    }
  });
}
