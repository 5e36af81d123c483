#include "simulator/runtime/streams/timeline.hpp"

#include <algorithm>

namespace casebook::simulator {

StreamId Timeline::add_stream(bool blocking) {
  const auto id = static_cast<StreamId>(finished_.size());
  finished_.push_back(0);
  streams_[id].blocking = blocking;
  ++(blocking ? blocking_streams_ : non_blocking_streams_);
  return id;
}

void Timeline::remove_stream(StreamId stream) {
  Stream& removed = streams_.at(stream);
  --(removed.blocking ? blocking_streams_ : non_blocking_streams_);
  // Its work goes on, and the legacy stream still waits for that.
  if (removed.blocking) join(owed_by_legacy_, removed.clock);
  streams_.erase(stream);
}

Moment Timeline::enqueue(StreamId stream) {
  Stream& own = streams_.at(stream);
  if (stream == legacy_stream) {
    join(own.clock, owed_by_legacy_);
    owed_by_legacy_.clear();
    for (const auto& [id, other] : streams_) {
      if (id != stream && other.blocking) join(own.clock, other.clock);
    }
  } else if (own.blocking) {
    join(own.clock, streams_.at(legacy_stream).clock);
  }
  own.clock[stream] = ++now_;
  return {stream, now_};
}

VectorClock Timeline::mark(StreamId stream) {
  enqueue(stream);
  return streams_.at(stream).clock;
}

void Timeline::wait(StreamId stream, const VectorClock& mark) {
  enqueue(stream);
  join(streams_.at(stream).clock, mark);
}

void Timeline::host_waits(const VectorClock& mark) {
  for (const auto& [stream, tick] : mark) finished_[stream] = std::max(finished_[stream], tick);
}

void Timeline::host_waits_for_all() { all_finished_ = now_; }

bool Timeline::is_finished(Moment moment) const {
  return moment.tick <= std::max(all_finished_, finished_[moment.stream]);
}

bool Timeline::precedes(Moment moment, StreamId stream) const {
  if (is_finished(moment)) return true;
  const VectorClock& clock = streams_.at(stream).clock;
  const auto known = clock.find(moment.stream);
  return known != clock.end() && moment.tick <= known->second;
}

bool Timeline::has_rival(StreamId stream) const {
  return non_blocking_streams_ > 0 || (stream != legacy_stream && blocking_streams_ > 1);
}

void Timeline::join(VectorClock& clock, const VectorClock& other) const {
  for (const auto& [stream, tick] : other) clock[stream] = std::max(clock[stream], tick);
  std::erase_if(clock, [&](const auto& entry) { return is_finished({entry.first, entry.second}); });
}

}  // namespace casebook::simulator
