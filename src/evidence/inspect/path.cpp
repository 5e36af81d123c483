#include "evidence/inspect/path.hpp"

#include <algorithm>

namespace casebook::evidence::inspect {
namespace {

template <typename Item>
std::vector<Id> own_part(const Playback& playback, Thread thread, std::span<const Id> visits,
                         const std::vector<Item>& items, Id (Playback::*before)(Id) const) {
  std::vector<Id> own;
  for (const Id visit : visits) {
    for (Id id = (playback.*before)(visit); id < (playback.*before)(visit + 1); ++id) {
      if (thread.is_in(items[id].lanes)) own.push_back(id);
    }
  }
  return own;
}

}  // namespace

Path::Path(const Playback& playback, Thread thread) : playback_(&playback), thread_(thread) {
  for (const Id id : playback.visits_of_warp(thread.warp())) {
    const recording::Visit& made = playback.recording.visits[id];
    if (!thread.is_in(made.lanes)) continue;
    if (thread.is_in(made.entering) || starts_.empty()) {
      starts_.push_back(static_cast<std::uint32_t>(visits_.size()));
    }
    visits_.push_back(id);
  }
}

std::span<const Id> Path::visits(std::size_t step) const {
  const std::size_t end = step + 1 < size() ? starts_[step + 1] : visits_.size();
  return std::span(visits_).subspan(starts_[step], end - starts_[step]);
}

std::vector<Id> Path::assignments(std::size_t step) const {
  return own_part(*playback_, thread_, visits(step), playback_->recording.assignments,
                  &Playback::assignments_before);
}

std::vector<Id> Path::accesses(std::size_t step) const {
  return own_part(*playback_, thread_, visits(step), playback_->recording.accesses,
                  &Playback::accesses_before);
}

std::size_t Path::step_at_time(Id visit) const {
  const auto after = std::partition_point(
      starts_.begin(), starts_.end(), [&](std::uint32_t start) { return visits_[start] <= visit; });
  return static_cast<std::size_t>(std::max<std::ptrdiff_t>(after - starts_.begin() - 1, 0));
}

std::optional<std::size_t> Path::step_at(Landmark landmark) const {
  for (const auto& [key, id] : playback_->landmarks.visits_at(landmark)) {
    const recording::Visit& made = playback_->recording.visits[id];
    if (made.warp == thread_.warp() && thread_.is_in(made.entering)) return step_at_time(id);
  }
  return std::nullopt;
}

bool Path::is_heading(std::size_t step) const {
  const Recording& recording = playback_->recording;
  // A later window's first step also sets all that the thread already had.
  if (step == 0 && recording.window.index > 0) return size() > 1;
  const bool is_first = step == 0 || !is_within(recording, call(step - 1), call(step));
  if (!is_first || step + 1 == size() || !is_within(recording, call(step + 1), call(step))) {
    return false;
  }
  // A function that is all on one line does its work in that step too.
  const std::vector<Id> made = assignments(step);
  return !made.empty() && accesses(step).empty() &&
         std::all_of(made.begin(), made.end(), [&](Id id) {
           return recording.variables[recording.assignments[id].variable].is_parameter;
         });
}

bool Path::begins_line(std::size_t step) const {
  return !playback_->landmarks.resumes(first_visit(step));
}

std::size_t Path::into(std::size_t step, Direction direction) const {
  return find(step, direction, [&](std::size_t to) { return !is_heading(to); })
      .value_or(end(direction));
}

std::size_t Path::over(std::size_t step, Direction direction) const {
  return find(step, direction,
              [&](std::size_t to) {
                const bool returns = call(to) != call(step) && direction == Direction::forward;
                return is_within(playback_->recording, call(step), call(to)) &&
                       (returns || begins_line(to)) && !is_heading(to);
              })
      .value_or(end(direction));
}

std::size_t Path::out_of(Id outer, std::size_t step, Direction direction) const {
  return find(step, direction,
              [&](std::size_t to) { return !is_within(playback_->recording, call(to), outer); })
      .value_or(end(direction));
}

std::optional<std::size_t> Path::next_at(Line wanted, std::size_t step, Direction direction) const {
  return find(step, direction,
              [&](std::size_t to) { return line(to) == wanted && begins_line(to); });
}

std::size_t Path::times_at(Line wanted) const {
  std::size_t times = 0;
  for (std::size_t step = 0; step < size(); ++step) {
    if (line(step) == wanted && begins_line(step)) ++times;
  }
  return times;
}

std::uint32_t Path::round_in(const Nesting& loop, std::size_t step) const {
  const Landmarks& landmarks = playback_->landmarks;
  for (Id id = landmarks.nesting_of(first_visit(step)); id != none;) {
    const Nesting& around = landmarks.nesting(id);
    if (around.round > 0 && around.loop_key == loop.loop_key) return around.round;
    id = around.outer;
  }
  return 0;
}

bool Path::only_tests(const Nesting& loop, std::size_t first, std::size_t end) const {
  const bool is_one_line = loop.loop.last == loop.loop.last_of_heading;
  for (std::size_t step = first; step < end; ++step) {
    if (call(step) == loop.call && line(step).number > loop.loop.last_of_heading) return false;
    if (is_one_line && !assignments(step).empty()) return false;
  }
  return true;
}

std::optional<LoopRounds> Path::rounds(std::size_t step, std::optional<Line> holding) const {
  const Landmarks& landmarks = playback_->landmarks;
  const auto is_wanted = [&](const Nesting& around) {
    return around.round > 0 &&
           (!holding || (holding->file == around.file && around.loop.holds(holding->number)));
  };
  Id id = landmarks.nesting_of(first_visit(step));
  while (id != none && !is_wanted(landmarks.nesting(id))) id = landmarks.nesting(id).outer;
  if (id == none) return std::nullopt;
  const Nesting& loop = landmarks.nesting(id);

  LoopRounds found{{loop.file, loop.loop.first}};
  std::size_t at = step;
  while (at > 0 && round_in(loop, at - 1) != 0) --at;
  for (std::uint32_t round = 0; at < size(); ++at) {
    const std::uint32_t now = round_in(loop, at);
    if (now == 0) break;
    if (std::exchange(round, now) != now) found.starts.push_back(at);
    if (at == step) found.current = found.starts.size() - 1;
  }
  found.is_cut_short = at == size();
  if (!found.is_cut_short && only_tests(loop, found.starts.back(), at)) found.starts.pop_back();
  return found;
}

std::optional<LoopRounds> Path::rounds_near(std::size_t step, Line holding) const {
  const std::vector<SourceLoop>& loops = playback_->files[holding.file].loops;
  const auto loop = std::find_if(loops.rbegin(), loops.rend(),
                                 [&](const SourceLoop& one) { return one.holds(holding.number); });
  if (loop == loops.rend()) return std::nullopt;
  const Line heading{holding.file, loop->first};
  if (auto here = rounds(step, heading); here && here->heading == heading) return here;
  const auto is_in_loop = [&](std::size_t at) {
    return line(at).file == holding.file && loop->holds(line(at).number);
  };
  auto near = find(step, Direction::backward, is_in_loop);
  if (!near) near = find(step, Direction::forward, is_in_loop);
  return near ? rounds(*near, heading) : std::nullopt;
}

}  // namespace casebook::evidence::inspect
