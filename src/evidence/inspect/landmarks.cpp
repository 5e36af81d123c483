#include "evidence/inspect/landmarks.hpp"

#include <algorithm>
#include <array>
#include <unordered_map>

namespace casebook::evidence::inspect {
namespace {

Landmark mixed(Landmark key, std::uint64_t more) {
  const std::array both{key, more};
  return std::hash<std::string_view>{}({reinterpret_cast<const char*>(both.data()), sizeof both});
}

}  // namespace

/// Follows one warp. A visit's place is derived from the one before it of its first lane.
class Landmarks::Surveyor {
 public:
  Surveyor(const Recording& recording, std::span<const std::vector<SourceLoop>> loops,
           Landmarks& result)
      : recording_(recording), loops_(loops), result_(result) {
    previous_.fill(none);
  }

  void take(Id id) {
    const recording::Visit& visit = recording_.visits[id];
    const LaneMask leaders = visit.entering != 0 ? visit.entering : visit.lanes;
    const Id before = leaders != 0 ? previous_[std::countr_zero(leaders)] : none;
    result_.marks_[id] =
        visit.entering == 0 && before != none ? result_.marks_[before] : place(visit, before);
    if (visit.entering != 0) result_.arrivals_.emplace_back(result_.marks_[id].landmark, id);
    for_each_lane(visit.lanes, [&](unsigned lane) { previous_[lane] = id; });
  }

 private:
  struct Arrivals {
    std::uint32_t repeat = 0;
    LaneMask lanes = 0;
  };

  Marks place(const recording::Visit& visit, Id before) {
    Line returned_to;
    while (before != none && !is_within(recording_, visit.call, recording_.visits[before].call)) {
      returned_to = recording_.calls[recording_.visits[before].call].called_from;
      before = result_.nestings_[result_.marks_[before].nesting].called_in;
    }
    Marks marks{.resumes = returned_to == visit.line};
    marks.nesting = before != none && recording_.visits[before].call == visit.call
                        ? go_on(visit, before, marks.resumes)
                        : enter_call(visit, before);
    marks.nesting = enter_loops(visit.line, marks.nesting);
    marks.landmark = numbered(
        mixed(result_.nestings_[marks.nesting].key, std::uint64_t(visit.line.number)), visit);
    return marks;
  }

  Id enter_call(const recording::Visit& visit, Id before) {
    const Id outer = before != none ? result_.marks_[before].nesting : none;
    const Id known = before != none ? recording_.visits[before].call : none;
    Landmark key = outer != none ? result_.nestings_[outer].key : 0;
    for (Id id = visit.call; id != known; id = recording_.calls[id].caller) {
      const recording::Call& call = recording_.calls[id];
      key = mixed(mixed(key, std::hash<std::string>{}(call.function)),
                  call.caller != none ? std::uint64_t(call.called_from.number) : 0);
    }
    return add({outer, visit.call, numbered(key, visit), before});
  }

  Id go_on(const recording::Visit& visit, Id before, bool resumes) {
    Id id = result_.marks_[before].nesting;
    const auto has_left = [&](const Nesting& round) {
      return round.round > 0 && round.file == visit.line.file &&
             !round.loop.holds(visit.line.number);
    };
    while (has_left(result_.nestings_[id])) id = result_.nestings_[id].outer;

    Nesting round = result_.nestings_[id];
    const int from = recording_.visits[before].line.number;
    const bool comes_round = round.round > 0 && !resumes && round.head.holds(visit.line.number) &&
                             (!round.head.holds(from) || from == visit.line.number);
    if (!comes_round) return id;
    round.key = mixed(round.loop_key, ++round.round);
    return add(round);
  }

  Id enter_loops(Line line, Id id) {
    if (line.file == none) return id;
    for (const SourceLoop& loop : loops_[line.file]) {
      if (loop.first > line.number) break;
      Nesting round = result_.nestings_[id];
      if (!loop.holds(line.number) || (round.round > 0 && loop.first <= round.loop.first)) continue;
      round.outer = id;
      round.round = 1;
      round.loop_key = mixed(round.key, ~std::uint64_t(loop.first));
      round.key = mixed(round.loop_key, 1);
      round.file = line.file;
      round.loop = loop;
      round.head = line.number <= loop.last_of_heading
                       ? SourceLoop{loop.first, 0, loop.last_of_heading}
                       : SourceLoop{line.number, 0, line.number};
      id = add(round);
    }
    return id;
  }

  /// Sets apart the times that lanes come to one place within a round, as in `f(a) + f(b)`.
  Landmark numbered(Landmark key, const recording::Visit& visit) {
    Arrivals& seen = arrivals_[key];
    if ((seen.lanes & visit.entering) != 0) seen = {seen.repeat + 1, 0};
    seen.lanes |= visit.entering;
    return mixed(key, seen.repeat);
  }

  Id add(const Nesting& nesting) {
    result_.nestings_.push_back(nesting);
    return static_cast<Id>(result_.nestings_.size() - 1);
  }

  const Recording& recording_;
  std::span<const std::vector<SourceLoop>> loops_;
  Landmarks& result_;
  std::array<Id, lanes_in_a_warp> previous_{};
  std::unordered_map<Landmark, Arrivals> arrivals_;
};

Landmarks::Landmarks(const Recording& recording, std::span<const std::vector<SourceLoop>> loops)
    : marks_(recording.visits.size()) {
  std::unordered_map<unsigned, Surveyor> surveyors;
  for (Id id = 0; id < recording.visits.size(); ++id) {
    surveyors.try_emplace(recording.visits[id].warp, recording, loops, *this)
        .first->second.take(id);
  }
  std::sort(arrivals_.begin(), arrivals_.end());
}

std::span<const std::pair<Landmark, Id>> Landmarks::visits_at(Landmark landmark) const {
  return {std::lower_bound(arrivals_.begin(), arrivals_.end(), std::pair{landmark, Id{0}}),
          std::upper_bound(arrivals_.begin(), arrivals_.end(), std::pair{landmark, none})};
}

bool is_within(const Recording& recording, Id call, Id outer) {
  // A caller is always the earlier.
  while (call != none && call > outer) call = recording.calls[call].caller;
  return call == outer;
}

}  // namespace casebook::evidence::inspect
