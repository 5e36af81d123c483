#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <set>
#include <utility>
#include <vector>

namespace casebook::simulator {

using StreamId = std::uint32_t;
inline constexpr StreamId legacy_stream = 0;

/// One piece of work in a stream. Ticks count up over all streams, in the order of issue.
struct Moment {
  StreamId stream = legacy_stream;
  std::uint64_t tick = 0;
};

/// For each stream, the last tick that is known to have finished.
using VectorClock = std::map<StreamId, std::uint64_t>;

/// Makes `clock` know all that `other` does.
void raise_to(VectorClock& clock, const VectorClock& other);

/// A piece of work, and the work that it waits for.
struct Turn {
  Moment moment;
  VectorClock after;  ///< may leave out what the host had seen finish

  /// The work itself too.
  VectorClock end() const;
};

/// Which work CUDA promises to finish before which, whenever the simulator comes to run it.
class Timeline {
 public:
  /// A blocking stream takes turns with the legacy default stream.
  StreamId add_stream(bool blocking);
  void remove_stream(StreamId stream);

  Turn enqueue(StreamId stream);
  /// All that precedes the end of the stream: what an event captures.
  VectorClock mark(StreamId stream);
  /// What a query of the stream asks about. Unlike a mark, it orders nothing.
  VectorClock work_in(StreamId stream) const;
  void wait(StreamId stream, const VectorClock& mark);
  void host_waits(const VectorClock& mark);

  /// The last tick that was given out.
  std::uint64_t now() const { return now_; }
  /// All that the host has not seen finish.
  const VectorClock& unseen() const { return unseen_; }
  bool is_seen(Moment moment) const { return moment.tick <= seen_[moment.stream]; }
  bool precedes(Moment moment, const Turn& turn) const;

  /// No work up to this tick will be asked about again.
  void settle(std::uint64_t tick);
  /// Whether it precedes all the work that may still be asked about.
  bool is_settled(Moment moment) const { return moment.tick <= settled_[moment.stream]; }
  /// The work of a stream that was removed long ago, or the older part of a clock that is too large
  /// to go on copying. Clocks stay small if the host sees it finish.
  std::optional<VectorClock> take_abandoned();

 private:
  struct Stream {
    bool blocking = true;
    VectorClock clock;
    // So that a large clock is gone through only when that can change it.
    std::uint64_t known_legacy_turns = 0;
    std::uint64_t known_sightings = 0;
  };

  VectorClock& catch_up(StreamId stream);
  void note_copy(const VectorClock& clock);
  void join_blocking_streams(VectorClock& clock) const;
  void drop_seen(VectorClock& clock) const;
  void join(VectorClock& clock, const VectorClock& other) const;

  /// Clocks leave out what is seen, so they stay small however many streams come and go.
  std::map<StreamId, Stream> streams_{{legacy_stream, {}}};
  VectorClock owed_by_legacy_;          ///< the work of removed blocking streams
  std::set<StreamId> ahead_of_legacy_;  ///< blocking streams used since its last turn
  std::deque<VectorClock> abandoned_;
  VectorClock excess_;
  std::uint64_t copied_entries_ = 0;
  std::uint64_t legacy_turns_ = 0;
  std::uint64_t sighting_count_ = 0;
  VectorClock unseen_;
  std::vector<std::uint64_t> seen_{0};
  std::vector<std::uint64_t> settled_{0};
  /// For each stream and tick that the host waited for, the value of now() at the time.
  std::map<std::pair<StreamId, std::uint64_t>, std::uint64_t> sightings_;
  std::deque<decltype(sightings_)::iterator> sightings_by_age_;
  std::uint64_t now_ = 0;
};

}  // namespace casebook::simulator
