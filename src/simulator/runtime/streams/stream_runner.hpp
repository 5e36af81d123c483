#pragma once

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>

#include "simulator/runtime/cuda_api.hpp"
#include "simulator/runtime/streams/idle_watch.hpp"
#include "simulator/runtime/streams/polling.hpp"
#include "simulator/runtime/streams/work_queue.hpp"

namespace casebook::simulator {

class Runtime;

/// Runs the streams' work as late as CUDA allows: when the host waits for it, or cannot go on
/// without it. Its caller holds the runtime's lock, which is let go while a host function runs.
class StreamRunner {
 public:
  using Action = std::function<void(const StreamWork&)>;

  /// A copy from pageable memory that is larger than this cannot stay queued.
  static constexpr std::uint64_t most_staged_bytes = 32 << 20;

  /// A host function that takes longer may be waiting for the thread that waits for it.
  static constexpr std::chrono::milliseconds host_function_patience{200};

  explicit StreamRunner(Runtime& runtime);

  /// Makes `action` the stream's next piece of work. It must own all that it uses.
  std::shared_ptr<const StreamWork> add(StreamId stream, Action action,
                                        std::uint64_t staged_bytes = 0);
  void add_launch(StreamId stream, Action action, Function& kernel);
  void add_host_function(StreamId stream, std::function<void(int error)> function);
  /// A stream-ordered free. The memory lingers for as long as earlier work is queued.
  void add_free(StreamId stream, const Allocation& allocation);
  /// A graph is about to allocate the memory again.
  void end_lingering(const Allocation& allocation);

  /// The running work is a kernel that has faulted. What was issued after it will not run.
  void fail(const StreamWork& work, cudaError_t error);

  /// The host waits, and so sees the work finish.
  void wait(const VectorClock& mark);
  /// The host waits, but CUDA promises it nothing.
  void run_unseen(const VectorClock& mark);
  /// Says no for a while, and then waits. Only a yes orders anything.
  bool query(const VectorClock& mark);

  // For a fault handler, which can run neither a host function nor a kernel that may wait for it.
  /// Returns false if there is nothing that it can run.
  bool run_oldest();
  void run_all();
  /// The program ends, so no more host functions may start.
  void finish();

  /// Sees to it that a host which waits without a CUDA call is noticed.
  void watch_for_idle_host();

  bool is_empty() const { return queue_.is_empty(); }
  /// All work up to this tick has run.
  std::uint64_t finished_tick() const;
  std::uint64_t finished_count() const { return finished_count_; }
  bool is_in_host_function() const { return running_host_functions_ != 0; }

  /// What the calling thread is doing.
  static inline thread_local bool runs_device_work = false;
  static inline thread_local std::optional<Moment> own_host_function;

 private:
  enum class Reason : std::uint8_t {
    awaited,    ///< the host is about to see it finish
    unseen,     ///< it is not
    in_handler  ///< likewise, and what may wait for the host stays queued
  };

  struct Refusals {
    Moment asked;
    Polling polling;
  };

  std::shared_ptr<const StreamWork> push(StreamId stream, QueuedWork queued, const Function* kernel,
                                         std::uint64_t load);
  /// Returns false if a host function holds some of the work up.
  bool advance(const VectorClock& mark, Reason reason);
  void complete(const VectorClock& mark, Reason reason);
  void run(QueuedWork& queued, Reason reason);
  void run_work_before(std::uint64_t tick);
  void run_on_device(const QueuedWork& queued, Reason reason);
  void start_host_function(QueuedWork& queued);
  void retire(Moment moment);
  cudaError_t status_of(Moment moment) const;
  std::optional<IdleWatch::Patience> patience() const;
  void help_idle_host();

  Runtime& runtime_;
  WorkQueue queue_;
  IdleWatch idle_watch_;
  std::condition_variable_any host_function_returned_;
  std::map<std::uint64_t, StreamId> unstarted_host_functions_;
  /// By the tick of their free.
  std::map<std::uint64_t, std::pair<const Allocation*, HostStack>> lingering_;
  std::map<const Function*, bool> may_spin_;
  std::map<StreamId, Refusals> refusals_;
  std::uint64_t load_ = 0;
  std::uint64_t finished_count_ = 0;
  std::uint64_t fault_tick_ = 0;
  unsigned running_host_functions_ = 0;
  unsigned waiting_threads_ = 0;
  bool has_finished_ = false;
};

}  // namespace casebook::simulator
