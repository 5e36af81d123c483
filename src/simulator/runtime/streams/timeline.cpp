#include "simulator/runtime/streams/timeline.hpp"

#include <algorithm>

namespace casebook::simulator {
namespace {

constexpr std::size_t removed_streams_followed = 128;
/// Thousands of streams that wait for each other would take quadratic time. Once so many entries
/// have been copied, clocks are cut back whenever they reach this size.
constexpr std::uint64_t entries_copied_in_full = 100'000;
constexpr std::size_t largest_clock = 128;

}  // namespace

void raise_to(VectorClock& clock, const VectorClock& other) {
  for (const auto& [stream, tick] : other) clock[stream] = std::max(clock[stream], tick);
}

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
  ahead_of_legacy_.erase(stream);
  streams_.erase(stream);
}

Turn Timeline::enqueue(StreamId stream) {
  VectorClock& clock = catch_up(stream);
  note_copy(clock);
  Turn turn{{stream, ++now_}, clock};
  unseen_[stream] = clock[stream] = now_;
  return turn;
}

VectorClock Timeline::mark(StreamId stream) { return catch_up(stream); }

VectorClock Timeline::work_in(StreamId stream) const {
  VectorClock clock;
  join(clock, streams_.at(stream).clock);
  if (stream == legacy_stream) join_blocking_streams(clock);
  return clock;
}

void Timeline::wait(StreamId stream, const VectorClock& mark) { join(catch_up(stream), mark); }

void Timeline::host_waits(const VectorClock& mark) {
  for (const auto& [stream, tick] : mark) {
    if (is_seen({stream, tick})) continue;
    seen_[stream] = tick;
    ++sighting_count_;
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
  if (!excess_.empty()) return std::exchange(excess_, {});
  if (abandoned_.size() <= removed_streams_followed) return std::nullopt;
  VectorClock oldest = std::move(abandoned_.front());
  abandoned_.pop_front();
  return oldest;
}

/// Applies the rules of the legacy stream to whatever comes next in this one.
VectorClock& Timeline::catch_up(StreamId stream) {
  Stream& own = streams_.at(stream);
  if (stream == legacy_stream) {
    join_blocking_streams(own.clock);
    owed_by_legacy_.clear();
    ahead_of_legacy_.clear();
    ++legacy_turns_;
  } else if (own.blocking) {
    ahead_of_legacy_.insert(stream);
    if (std::exchange(own.known_legacy_turns, legacy_turns_) != legacy_turns_) {
      join(own.clock, streams_.at(legacy_stream).clock);
    }
  }
  if (std::exchange(own.known_sightings, sighting_count_) != sighting_count_) drop_seen(own.clock);
  return own.clock;
}

/// The first large clock is always kept whole, however large, as where one stream waits for all.
void Timeline::note_copy(const VectorClock& clock) {
  if (clock.size() < largest_clock) return;
  if (std::exchange(copied_entries_, copied_entries_ + clock.size()) < entries_copied_in_full)
    return;
  std::vector<std::pair<StreamId, std::uint64_t>> entries(clock.begin(), clock.end());
  const auto kept = entries.end() - largest_clock / 2;
  std::ranges::nth_element(entries, kept, {}, [](const auto& entry) { return entry.second; });
  excess_ = {entries.begin(), kept};
}

void Timeline::join_blocking_streams(VectorClock& clock) const {
  join(clock, owed_by_legacy_);
  for (const StreamId other : ahead_of_legacy_) join(clock, streams_.at(other).clock);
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
