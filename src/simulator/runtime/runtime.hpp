#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "simulator/checks/all_checks.hpp"
#include "simulator/machine/machine.hpp"
#include "simulator/machine/slack.hpp"
#include "simulator/recorder/finding_tap.hpp"
#include "simulator/runtime/allocator.hpp"
#include "simulator/runtime/cuda_api.hpp"
#include "simulator/runtime/handles.hpp"
#include "simulator/runtime/host/host_watch.hpp"
#include "simulator/runtime/launch_filter.hpp"
#include "simulator/runtime/log_reporter.hpp"
#include "simulator/runtime/progress_file.hpp"
#include "simulator/runtime/recording.hpp"
#include "simulator/runtime/registry.hpp"
#include "simulator/runtime/sampler.hpp"
#include "simulator/runtime/streams/held_findings.hpp"
#include "simulator/runtime/streams/order_check.hpp"
#include "simulator/runtime/streams/stream_journal.hpp"
#include "simulator/runtime/streams/stream_runner.hpp"
#include "simulator/runtime/tracing.hpp"

namespace casebook::simulator {

class DeclaredPools;
struct CapturedPoint;
struct Graphs;

struct Stream {
  StreamId id = legacy_stream;
  unsigned flags = cudaStreamDefault;
  int priority = 0;
};

struct Event {
  unsigned flags = cudaEventDefault;
  VectorClock mark;
  /// Null until it is recorded, and filled in when its stream comes that far.
  std::shared_ptr<std::uint64_t> nanoseconds;
  StreamJournal::EventRecord record;
  std::shared_ptr<const CapturedPoint> captured;  ///< if it was last recorded during a capture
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

/// The state behind the CUDA API. One call at a time uses it.
class Runtime {
 public:
  explicit Runtime(const Settings& switches);
  ~Runtime();

  /// Resolves the default streams too. Throws ApiFailure.
  Stream stream(cudaStream_t handle);

  /// The host waits. This is where it learns of a kernel's fault, as an ApiFailure, and where what
  /// kernels have printed appears.
  void wait_for(const VectorClock& mark);
  void wait_for_stream(StreamId stream) { wait_for(timeline.mark(stream)); }
  void wait_for_device();
  /// Throws cudaErrorNotReady unless the work is done. With a reason, that is a finding.
  void require_done(const VectorClock& mark, const char* reason = "");

  /// Simulated, so the same in every run.
  std::uint64_t nanoseconds() const;
  /// Looks for leaks, then frees everything.
  void reset();

  std::recursive_mutex mutex;
  static inline thread_local const char* current_call = nullptr;
  /// From kernels, for stdout once the lock is let go: a thread that holds stdout may want it.
  std::string due_output;
  /// CUDA_LAUNCH_BLOCKING, which the program may still set before its first use of the device.
  std::optional<bool> launches_block;
  /// The sticky error. Until the host has waited for the kernel, calls seem to succeed.
  cudaError_t fault = cudaSuccess;
  bool fault_is_known = false;

  const Settings settings;
  LogReporter reporter{settings};
  LaunchFilter filter{settings};
  Machine machine;
  HeldFindings held_findings{reporter};
  RunTracing tracing{*this, held_findings};
  recorder::FindingTap kernel_findings{tracing, recorder::FindingTap::Origin::kernel};
  recorder::FindingTap stream_findings{reporter, recorder::FindingTap::Origin::streams};
  AllChecks checks{machine, kernel_findings, {.trace = settings.trace, .tool = settings.tool}};
  Slack slack{settings.tool};
  ProgressFile progress{settings.progress_path};
  Sampler sampler{machine, reporter};
  Timeline timeline;
  StreamJournal journal{timeline};
  StreamOrderCheck order_check{timeline, journal, Findings(stream_findings, settings.trace)};
  HostWatch host_watch{*this, Findings(reporter, settings.trace)};
  RunRecording recording{*this};  ///< it starts the trace, which must see each instruction first
  StreamRunner work{*this};
  Registry registry{machine, reporter};
  Allocator allocator{machine};
  DeviceOptions options;
  Handles<cudaStream_t, Stream> streams{0x0A00'0000'0000,
                                        "The stream was destroyed, or never created."};
  Handles<cudaEvent_t, Event> events{0x0B00'0000'0000,
                                     "The event was destroyed, or never created."};
  Handles<cudaMemPool_t, MemoryPool> pools{0x0C00'0000'0000,
                                           "The memory pool was destroyed, or never created."};
  cudaMemPool_t default_pool = pools.add({});
  const std::unique_ptr<Graphs> graphs;
  const std::unique_ptr<DeclaredPools> declared_pools;

 private:
  void reveal_fault();
};

}  // namespace casebook::simulator
