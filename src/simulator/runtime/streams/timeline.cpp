#include "simulator/runtime/streams/timeline.hpp"

#include <algorithm>

namespace casebook::simulator {
namespace {

constexpr std::size_t removed_streams_followed = 128;

}  // namespace

VectorClock Turn::end() const {
  VectorClock clock = after;
  clock[moment.stream] = moment.tick;
  return clock;
}

StreamId Timeline::add_stream(bool blocking) {
  const auto id = static_cast<StreamId>(seen_.size());
  seen_.push_back(0);
  settled_.push_back(0);
  streams_[id].blocking = blocking;
  return id;
}

void Timeline::remove_stream(StreamId stream) {
  Stream& removed = streams_.at(stream);
  // Its work goes on, and the legacy stream still waits for that.
  if (removed.blocking) join(owed_by_legacy_, removed.clock);
  drop_seen(owed_by_legacy_);
  if (unseen_.contains(stream)) abandoned_.push_back(std::move(removed.clock));
  streams_.erase(stream);
}

Turn Timeline::enqueue(StreamId stream) {
  VectorClock& clock = catch_up(stream);
  Turn turn{{stream, ++now_}, clock};
  unseen_[stream] = clock[stream] = now_;
  return turn;
}

VectorClock Timeline::mark(StreamId stream) { return catch_up(stream); }

VectorClock Timeline::work_in(StreamId stream) const {
  VectorClock clock;
  join(clock, streams_.at(stream).clock);
  if (stream != legacy_stream) return clock;
  join(clock, owed_by_legacy_);
  for (const auto& [id, other] : streams_) {
    if (other.blocking) join(clock, other.clock);
  }
  return clock;
}

void Timeline::wait(StreamId stream, const VectorClock& mark) { join(catch_up(stream), mark); }

void Timeline::host_waits(const VectorClock& mark) {
  for (const auto& [stream, tick] : mark) {
    if (is_seen({stream, tick})) continue;
    seen_[stream] = tick;
    sightings_by_age_.push_back(sightings_.emplace(std::pair(stream, tick), now_).first);
    if (unseen_.at(stream) == tick) unseen_.erase(stream);
  }
}

bool Timeline::precedes(Moment moment, const Turn& turn) const {
  if (is_settled(moment)) return true;
  const auto known = turn.after.find(moment.stream);
  if (known != turn.after.end() && moment.tick <= known->second) return true;
  return is_seen(moment) &&
         sightings_.lower_bound({moment.stream, moment.tick})->second < turn.moment.tick;
}

void Timeline::settle(std::uint64_t tick) {
  while (!sightings_by_age_.empty() && sightings_by_age_.front()->second <= tick) {
    const auto [stream, seen] = sightings_by_age_.front()->first;
    settled_[stream] = seen;
    sightings_.erase(sightings_by_age_.front());
    sightings_by_age_.pop_front();
  }
}

std::optional<VectorClock> Timeline::take_abandoned() {
  if (abandoned_.size() <= removed_streams_followed) return std::nullopt;
  VectorClock oldest = std::move(abandoned_.front());
  abandoned_.pop_front();
  return oldest;
}

/// Applies the rules of the legacy stream to whatever comes next in this one.
VectorClock& Timeline::catch_up(StreamId stream) {
  Stream& own = streams_.at(stream);
  if (stream == legacy_stream) {
    own.clock = work_in(stream);
    owed_by_legacy_.clear();
  } else if (own.blocking) {
    join(own.clock, streams_.at(legacy_stream).clock);
  }
  drop_seen(own.clock);
  return own.clock;
}

void Timeline::drop_seen(VectorClock& clock) const {
  std::erase_if(clock, [&](const auto& entry) { return is_seen({entry.first, entry.second}); });
}

void Timeline::join(VectorClock& clock, const VectorClock& other) const {
  for (const auto& [stream, tick] : other) {
    if (!is_seen({stream, tick})) clock[stream] = std::max(clock[stream], tick);
  }
}

}  // namespace casebook::simulator
