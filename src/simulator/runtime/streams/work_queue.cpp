#include "simulator/runtime/streams/work_queue.hpp"

#include <algorithm>
#include <utility>

namespace casebook::simulator {

void WorkQueue::push(QueuedWork queued) {
  const Turn& turn = queued.work->turn;
  by_stream_[turn.moment.stream].push_back(&turn);
  by_tick_.emplace_hint(by_tick_.end(), turn.moment.tick, std::move(queued));
}

void WorkQueue::pop(Moment moment) {
  const auto stream = by_stream_.find(moment.stream);
  stream->second.pop_front();
  if (stream->second.empty()) by_stream_.erase(stream);
  by_tick_.erase(moment.tick);
}

bool WorkQueue::is_done(Moment moment) const {
  const auto stream = by_stream_.find(moment.stream);
  return stream == by_stream_.end() || stream->second.front()->moment.tick > moment.tick;
}

bool WorkQueue::is_done(const VectorClock& mark) const {
  return std::all_of(mark.begin(), mark.end(), [&](const auto& entry) {
    return is_done(Moment{entry.first, entry.second});
  });
}

QueuedWork* WorkQueue::ready(Moment moment) {
  const auto found = by_tick_.find(moment.tick);
  if (found == by_tick_.end()) return nullptr;
  QueuedWork& queued = found->second;
  return !queued.has_started && is_done(queued.work->turn.after) ? &queued : nullptr;
}

bool WorkQueue::has_rival(Moment moment) const {
  return std::any_of(by_stream_.begin(), by_stream_.end(), [&](const auto& entry) {
    const VectorClock& after = entry.second.front()->after;
    const auto known = after.find(moment.stream);
    return entry.first != moment.stream && (known == after.end() || known->second < moment.tick);
  });
}

std::vector<Moment> WorkQueue::plan(const VectorClock& mark) const {
  VectorClock planned;
  std::vector<const Turn*> goals;
  const auto add_unmet_goals = [&](const VectorClock& clock) {
    const auto known = std::ssize(goals);
    for (const auto& [stream, tick] : clock) {
      if (tick <= planned[stream] || is_done(Moment{stream, tick})) continue;
      goals.push_back(&by_tick_.at(tick).work->turn);
    }
    std::sort(goals.begin() + known, goals.end(),
              [](const Turn* a, const Turn* b) { return a->moment.tick < b->moment.tick; });
    return std::ssize(goals) > known;
  };

  std::vector<Moment> order;
  for (add_unmet_goals(mark); !goals.empty();) {
    const Turn& goal = *goals.back();
    if (goal.moment.tick <= planned[goal.moment.stream]) {
      goals.pop_back();
    } else if (!add_unmet_goals(goal.after)) {
      order.push_back(goal.moment);
      planned[goal.moment.stream] = goal.moment.tick;
    }
  }
  return order;
}

}  // namespace casebook::simulator
