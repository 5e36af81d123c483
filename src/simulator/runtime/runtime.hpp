#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>

#include "simulator/checks/all_checks.hpp"
#include "simulator/machine/machine.hpp"
#include "simulator/runtime/allocator.hpp"
#include "simulator/runtime/cuda_api.hpp"
#include "simulator/runtime/handles.hpp"
#include "simulator/runtime/launch_filter.hpp"
#include "simulator/runtime/log_reporter.hpp"
#include "simulator/runtime/progress_file.hpp"
#include "simulator/runtime/registry.hpp"
#include "simulator/runtime/sampler.hpp"
#include "simulator/runtime/streams/order_check.hpp"

namespace casebook::simulator {

struct Stream {
  StreamId id = legacy_stream;
  unsigned flags = cudaStreamDefault;
  int priority = 0;
};

struct Event {
  unsigned flags = cudaEventDefault;
  VectorClock mark;
  std::optional<std::uint64_t> nanoseconds;  ///< none until it is recorded
};

struct MemoryPool {
  std::map<cudaMemPoolAttr, std::uint64_t> attributes;
};

/// What the program can set, and a reset restores.
struct DeviceOptions {
  std::map<cudaLimit, std::size_t> limits{
      {cudaLimitStackSize, 1024},           {cudaLimitPrintfFifoSize, 1 << 20},
      {cudaLimitMallocHeapSize, 8 << 20},   {cudaLimitDevRuntimePendingLaunchCount, 2048},
      {cudaLimitMaxL2FetchGranularity, 64}, {cudaLimitPersistingL2CacheSize, 0}};
  unsigned flags = cudaDeviceMapHost;
  cudaFuncCache cache_config = cudaFuncCachePreferNone;
  cudaMemPool_t current_pool = nullptr;  ///< null for the default one
};

/// The state behind the CUDA API. One call at a time uses it, and work runs as it is issued.
class Runtime {
 public:
  explicit Runtime(const Settings& switches);

  /// Resolves the default streams too. Throws ApiFailure.
  Stream stream(cudaStream_t handle);

  /// Runs `work` as the stream's next piece of work, unless a kernel has faulted.
  template <typename Work>
  void enqueue(StreamId stream, const Function* kernel, Work work) {
    if (fault != cudaSuccess) return;
    const auto description = begin_work(stream, kernel);
    work(description->host_stack);
    order_check.end();
  }

  /// The host waits. This is where it learns of a kernel's fault, as an ApiFailure.
  void wait_for(const VectorClock& mark);
  void wait_for_stream(StreamId stream) { wait_for(timeline.mark(stream)); }
  void wait_for_device();

  /// Simulated, so the same in every run.
  std::uint64_t nanoseconds() const;
  /// Looks for leaks, then frees everything.
  void reset();

  std::recursive_mutex mutex;
  const char* current_call = nullptr;
  /// The sticky error. Until the host has waited for the kernel, calls seem to succeed.
  cudaError_t fault = cudaSuccess;
  bool fault_is_known = false;

  const Settings settings;
  LogReporter reporter{settings};
  LaunchFilter filter{settings};
  Machine machine;
  AllChecks checks{machine, reporter, {.trace = settings.trace}};
  ProgressFile progress{settings.progress_path};
  Sampler sampler{machine, reporter};
  Timeline timeline;
  StreamOrderCheck order_check{timeline, Findings(reporter, settings.trace)};
  Registry registry{machine};
  Allocator allocator{machine};
  DeviceOptions options;
  Handles<cudaStream_t, Stream> streams{0x0A00'0000'0000,
                                        "The stream was destroyed, or never created."};
  Handles<cudaEvent_t, Event> events{0x0B00'0000'0000,
                                     "The event was destroyed, or never created."};
  Handles<cudaMemPool_t, MemoryPool> pools{0x0C00'0000'0000,
                                           "The memory pool was destroyed, or never created."};
  cudaMemPool_t default_pool = pools.add({});

 private:
  std::shared_ptr<const StreamWork> begin_work(StreamId stream, const Function* kernel);
  void reveal_fault();

  std::uint64_t work_count_ = 0;
};

}  // namespace casebook::simulator
