#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <vector>

#include "simulator/runtime/streams/footprint.hpp"
#include "simulator/runtime/streams/timeline.hpp"

namespace casebook::simulator {

struct QueuedWork {
  std::shared_ptr<const StreamWork> work;
  std::function<void(const StreamWork&)> run;  ///< owns all that it needs
  /// In place of `run`. It is told the device's sticky error.
  std::function<void(int)> host_function;
  std::uint64_t load_before = 0;  ///< of all the work that was issued earlier
  bool may_spin = false;          ///< a kernel that may wait for the host, or for another stream
  bool has_started = false;
};

/// The work that has been issued and has not finished.
class WorkQueue {
 public:
  void push(QueuedWork queued);
  /// It must be the first of its stream.
  void pop(Moment moment);

  bool is_empty() const { return by_tick_.empty(); }
  const QueuedWork& oldest() const { return by_tick_.begin()->second; }
  bool is_done(const VectorClock& mark) const;
  /// The work, if it is still queued, has not started, and waits for nothing; else null.
  QueuedWork* ready(Moment moment);
  /// Whether other work is queued that does not wait for this.
  bool has_rival(Moment moment) const;

  /// The work that the mark depends on, in the order most likely to show a missing wait. What was
  /// issued last goes first, after only what it waits for, so a consumer overtakes its producer.
  std::vector<Moment> plan(const VectorClock& mark) const;

 private:
  bool is_done(Moment moment) const;

  std::map<std::uint64_t, QueuedWork> by_tick_;
  std::map<StreamId, std::deque<const Turn*>> by_stream_;  ///< none is empty
};

}  // namespace casebook::simulator
