#pragma once

#include <cstdint>
#include <map>
#include <vector>

namespace casebook::simulator {

using StreamId = std::uint32_t;
inline constexpr StreamId legacy_stream = 0;

/// One piece of work in a stream. Ticks count up over all streams.
struct Moment {
  StreamId stream = legacy_stream;
  std::uint64_t tick = 0;
};

/// For each stream, the last tick that is known to have finished.
using VectorClock = std::map<StreamId, std::uint64_t>;

/// Which work CUDA promises to finish before which. The simulator runs all work as it is issued;
/// this says what a GPU would be free to overlap.
class Timeline {
 public:
  /// A blocking stream takes turns with the legacy default stream.
  StreamId add_stream(bool blocking);
  void remove_stream(StreamId stream);

  Moment enqueue(StreamId stream);
  /// All that precedes the end of the stream: what an event captures.
  VectorClock mark(StreamId stream);
  void wait(StreamId stream, const VectorClock& mark);
  void host_waits(const VectorClock& mark);
  void host_waits_for_all();

  /// Whether the host has seen it finish, which puts it before all later work.
  bool is_finished(Moment moment) const;
  bool precedes(Moment moment, StreamId stream) const;
  /// Whether a stream exists whose work could overlap this one's.
  bool has_rival(StreamId stream) const;

 private:
  struct Stream {
    bool blocking = true;
    VectorClock clock;
  };

  void join(VectorClock& clock, const VectorClock& other) const;

  /// Clocks leave out what is finished, so they stay small however many streams come and go.
  std::map<StreamId, Stream> streams_{{legacy_stream, {}}};
  VectorClock owed_by_legacy_;  ///< the work of removed blocking streams
  std::vector<std::uint64_t> finished_{0};
  std::uint64_t all_finished_ = 0;
  std::uint64_t now_ = 0;
  unsigned blocking_streams_ = 0;
  unsigned non_blocking_streams_ = 0;
};

}  // namespace casebook::simulator
