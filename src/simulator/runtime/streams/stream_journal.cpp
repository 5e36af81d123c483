#include "simulator/runtime/streams/stream_journal.hpp"

#include <algorithm>
#include <utility>

#include "evidence/function_name.hpp"
#include "simulator/machine/function.hpp"
#include "simulator/runtime/host_stack.hpp"

namespace casebook::simulator {
namespace {

using Serial = StreamJournal::Serial;

constexpr Serial operations_kept_at_each_end = 250;
constexpr Serial operations_kept_beside_a_landmark = 25;
/// More than can be queued, so that work which runs late still has its neighbours.
constexpr Serial recent_operations = 8192;
constexpr std::size_t most_missing_edges = 16;

bool is_near_any(Serial serial, const std::vector<Serial>& landmarks) {
  return std::ranges::any_of(landmarks, [&](Serial landmark) {
    return std::max(serial, landmark) - std::min(serial, landmark) <=
           operations_kept_beside_a_landmark;
  });
}

}  // namespace

void StreamJournal::note_work(const std::shared_ptr<const StreamWork>& work, Kind kind,
                              std::uint64_t address) {
  if (!is_on_) return;
  add_in_stream({.kind = kind,
                 .stream = work->turn.moment.stream,
                 .call = work->call,
                 .kernel = work->kernel,
                 .subject = kind == Kind::launch ? launches_++ : address,
                 .stack = work->host_stack,
                 .work = work},
                work->turn.end());
}

StreamJournal::EventRecord StreamJournal::note_event_record(const char* call, StreamId stream) {
  if (!is_on_) return {};
  const EventRecord record{++event_records_, issued_};
  add_in_stream({.kind = Kind::event_record,
                 .stream = stream,
                 .call = call,
                 .subject = record.number,
                 .stack = capture_host_stack()},
                timeline_.mark(stream));
  return record;
}

void StreamJournal::note_event_wait(const char* call, StreamId stream, EventRecord event,
                                    const VectorClock& mark) {
  if (!is_on_) return;
  Entry entry{.kind = Kind::event_wait,
              .stream = stream,
              .call = call,
              .subject = event.number,
              .stack = capture_host_stack()};
  if (event.number != 0) entry.waits_for = {event.serial};
  raise_to(lanes_[stream].drawn, mark);
  add_in_stream(std::move(entry), timeline_.mark(stream));
}

void StreamJournal::note_host_wait(const char* call, const VectorClock& mark) {
  if (!is_on_) return;
  Entry entry{.kind = Kind::synchronisation, .call = call, .stack = capture_host_stack()};
  const auto is_seen = [&](const auto& last) {
    return timeline_.is_seen({last.first, last.second});
  };
  for (const auto& awaited : mark) {
    const auto lane = lanes_.find(awaited.first);
    if (lane == lanes_.end()) continue;
    auto& pending = lane->second.pending;
    std::optional<Serial> last;
    while (!pending.empty() && std::ranges::all_of(pending.front().second, is_seen)) {
      last = pending.front().first;
      pending.pop_front();
    }
    if (last) entry.waits_for.push_back(*last);
    if (pending.empty()) lanes_.erase(lane);
  }
  add(std::move(entry));
}

void StreamJournal::note_on_host(const char* call, Kind kind, const Allocation& allocation) {
  if (!is_on_) return;
  if (entries_.empty() || entries_.back().kind != Kind::synchronisation ||
      entries_.back().call != call) {
    add({.call = call, .stack = capture_host_stack()});
  }
  entries_.back().kind = kind;
  entries_.back().subject = allocation.base;
}

void StreamJournal::note_missing_edge(const Allocation& allocation, End first, End second) {
  if (!is_on_ || edges_.size() == most_missing_edges) return;
  const std::optional<Serial> from = serial_of(first.work, allocation);
  const std::optional<Serial> to = serial_of(second.work, allocation);
  if (from && to) add_edge({*from, *to, first.access, second.access, allocation.allocated.host});
}

void StreamJournal::note_missing_edge(const Allocation& allocation, End first,
                                      evidence::Access access, const HostStack& stack,
                                      Serial before) {
  if (!is_on_ || edges_.size() == most_missing_edges) return;
  if (const std::optional<Serial> from = serial_of(first.work, allocation)) {
    add_edge({*from, before, first.access, access, allocation.allocated.host,
              Entry{.serial = before, .kind = Kind::host_access, .stack = stack}});
  }
}

evidence::recording::Streams StreamJournal::streams(const LineOf& line_of) const {
  namespace recording = evidence::recording;
  std::vector<const Entry*> kept;
  for (const Edge& edge : edges_) {
    if (edge.host_access) kept.push_back(&*edge.host_access);
  }
  const std::vector<Serial> wanted = landmarks();
  for (const Entry& entry : entries_) {
    if (std::min(entry.serial, issued_ - 1 - entry.serial) < operations_kept_at_each_end ||
        is_near_any(entry.serial, wanted)) {
      kept.push_back(&entry);
    }
  }
  std::ranges::stable_sort(kept, {}, &Entry::serial);

  recording::Streams streams;
  std::map<Serial, recording::Id> ids;
  Serial next = 0;
  for (const Entry* entry : kept) {
    recording::Operation operation{.kind = entry->kind,
                                   .stream = entry->stream,
                                   .name = entry->call != nullptr ? entry->call : "",
                                   .issued_at = line_of(entry->stack),
                                   .subject = entry->subject,
                                   .left_out_before = entry->serial - next};
    if (entry->kernel != nullptr) operation.name = evidence::short_name(entry->kernel->name());
    for (const Serial awaited : entry->waits_for) {
      if (const auto id = ids.find(awaited); id != ids.end()) {
        operation.waits_for.push_back(id->second);
      }
    }
    next = entry->serial;
    if (entry->kind != Kind::host_access) {
      ids[next++] = static_cast<recording::Id>(streams.operations.size());
    }
    streams.operations.push_back(std::move(operation));
  }
  for (const Edge& edge : edges_) {
    const auto second =
        edge.host_access
            ? static_cast<recording::Id>(std::ranges::find(kept, &*edge.host_access) - kept.begin())
            : ids.at(edge.second);
    streams.missing_edges.push_back({{ids.at(edge.first), edge.first_access},
                                     {second, edge.second_access},
                                     line_of(edge.allocated)});
  }
  return streams;
}

void StreamJournal::add(Entry entry) {
  if (entries_.size() >= next_sweep_) sweep();
  entry.serial = issued_++;
  entries_.push_back(std::move(entry));
}

/// What it follows in other streams, and no edge accounts for yet, is due to the default stream.
void StreamJournal::add_in_stream(Entry entry, const VectorClock& end) {
  Lane& own = lanes_[entry.stream];
  for (const auto& [stream, tick] : end) {
    const auto other = lanes_.find(stream);
    if (stream == entry.stream || tick <= own.drawn[stream] || other == lanes_.end()) continue;
    const auto& pending = other->second.pending;
    const auto awaited =
        std::ranges::lower_bound(pending, tick, {}, [&, id = stream](const auto& queued) {
          const auto last = queued.second.find(id);
          return last != queued.second.end() ? last->second : 0;
        });
    if (awaited != pending.end()) entry.waits_for.push_back(awaited->first);
  }
  own.drawn = end;
  own.pending.emplace_back(issued_, end);
  if (own.pending.size() > recent_operations) own.pending.pop_front();
  add(std::move(entry));
}

std::optional<Serial> StreamJournal::serial_of(const StreamWork& work,
                                               const Allocation& allocation) const {
  const bool is_host_free = work.turn.moment.tick == 0;
  const auto found = std::find_if(entries_.rbegin(), entries_.rend(), [&](const Entry& entry) {
    return is_host_free ? entry.kind == Kind::free && entry.subject == allocation.base
                        : entry.work.lock().get() == &work;
  });
  return found != entries_.rend() ? std::optional(found->serial) : std::nullopt;
}

void StreamJournal::add_edge(Edge edge) {
  const bool is_known = std::ranges::any_of(edges_, [&](const Edge& known) {
    return known.first == edge.first && known.second == edge.second;
  });
  if (!is_known) edges_.push_back(std::move(edge));
}

std::vector<Serial> StreamJournal::landmarks() const {
  std::vector<Serial> serials;
  for (const Edge& edge : edges_) serials.insert(serials.end(), {edge.first, edge.second});
  for (const Entry& entry : entries_) {
    if (entry.kind == Kind::launch && entry.subject == kept_launch_)
      serials.push_back(entry.serial);
  }
  return serials;
}

void StreamJournal::sweep() {
  const std::vector<Serial> wanted = landmarks();
  std::erase_if(entries_, [&](const Entry& entry) {
    return entry.serial >= operations_kept_at_each_end &&
           entry.serial + recent_operations < issued_ && entry.work.expired() &&
           !is_near_any(entry.serial, wanted);
  });
  next_sweep_ = entries_.size() + recent_operations;
}

}  // namespace casebook::simulator
