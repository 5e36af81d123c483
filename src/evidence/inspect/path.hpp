#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "evidence/inspect/playback.hpp"

namespace casebook::evidence::inspect {

enum class Direction : std::int8_t { backward = -1, forward = 1 };

/// The run of a loop that a step is in.
struct LoopRounds {
  Line heading;
  std::vector<std::size_t> starts;  ///< the step at which each round begins
  bool is_cut_short = false;        ///< the path ends within it
  std::size_t current = 0;          ///< past the last at the test that ends the loop
};

/// One thread's steps. A step is one visit of one source line, and to be at it is to be just before
/// it, as in any debugger. Moves that find nothing end at the first or last step.
class Path {
 public:
  Path(const Playback& playback, Thread thread);

  const Playback& playback() const { return *playback_; }
  Thread thread() const { return thread_; }
  std::size_t size() const { return starts_.size(); }
  bool empty() const { return starts_.empty(); }

  Id first_visit(std::size_t step) const { return visits_[starts_[step]]; }
  std::span<const Id> visits(std::size_t step) const;
  /// Those of the step that this thread takes part in.
  std::vector<Id> assignments(std::size_t step) const;
  std::vector<Id> accesses(std::size_t step) const;
  Line line(std::size_t step) const { return visit(step).line; }
  Id call(std::size_t step) const { return visit(step).call; }
  Landmark landmark(std::size_t step) const { return playback_->landmarks.of(first_visit(step)); }

  /// The last that begins at or before that visit.
  std::size_t step_at_time(Id visit) const;
  std::optional<std::size_t> step_at(Landmark landmark) const;
  /// Where a debugger first stops: after the kernel's heading.
  std::size_t first_stop() const { return size() > 1 && is_heading(0) ? 1 : 0; }
  /// Whether it only takes a call's arguments. Moves pass over it.
  bool is_heading(std::size_t step) const;
  /// Whether a breakpoint on its line stops there: it does not, on the way back from a call.
  bool begins_line(std::size_t step) const;

  std::size_t into(std::size_t step, Direction direction) const;
  std::size_t over(std::size_t step, Direction direction) const;
  std::size_t out_of(Id outer, std::size_t step, Direction direction) const;
  std::optional<std::size_t> next_at(Line wanted, std::size_t step, Direction direction) const;
  std::size_t times_at(Line wanted) const;

  /// Of the innermost loop around the step, in its function or a caller. With `holding`, of the
  /// innermost that also has that line.
  std::optional<LoopRounds> rounds(std::size_t step, std::optional<Line> holding = {}) const;
  /// Of the innermost loop that has that line: the run that the step is in, else the last before
  /// it, else the first after.
  std::optional<LoopRounds> rounds_near(std::size_t step, Line holding) const;

  /// The nearest step in that direction that passes the test.
  template <typename Test>
  std::optional<std::size_t> find(std::size_t step, Direction direction, Test test) const {
    for (step += static_cast<std::size_t>(direction); step < size();
         step += static_cast<std::size_t>(direction)) {
      if (test(step)) return step;
    }
    return std::nullopt;
  }
  std::size_t end(Direction direction) const {
    return direction == Direction::forward ? size() - 1 : first_stop();
  }

 private:
  const recording::Visit& visit(std::size_t step) const {
    return playback_->recording.visits[first_visit(step)];
  }
  /// Its round of that run of a loop, or 0 if it is outside.
  std::uint32_t round_in(const Nesting& loop, std::size_t step) const;
  bool only_tests(const Nesting& loop, std::size_t first, std::size_t end) const;

  const Playback* playback_;
  Thread thread_;
  std::vector<Id> visits_;
  std::vector<std::uint32_t> starts_;  ///< in `visits_`
};

}  // namespace casebook::evidence::inspect
