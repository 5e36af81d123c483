#include "evidence/inspect/notices.hpp"
#include "evidence/prompt/commands.hpp"
#include "support/error.hpp"

namespace casebook::evidence::prompt {
namespace {

/// Makes a move up to `times` times, and tells where it ends. `target_of` gives a move's last step.
template <typename Target>
void travel(Turn& turn, std::uint64_t times, Target target_of) {
  Debugger& debugger = turn.debugger;
  const inspect::Path& path = debugger.path();
  const inspect::Id call = path.call(debugger.step());
  inspect::Stop stop;
  bool is_stuck = false;
  for (; times > 0 && !stop.breakpoint && !is_stuck; --times) {
    const std::size_t target = target_of(debugger.step());
    is_stuck = turn.direction == Direction::forward ? target <= debugger.step()
                                                    : target >= debugger.step();
    if (!is_stuck) stop = debugger.travel(target);
    if (!debugger.fault_at(debugger.step()).empty()) break;
  }

  const auto& hit = stop.breakpoint;
  if (hit && hit->watched.empty()) {
    turn.say("\n{} {}", hit->is_temporary ? "Temporary breakpoint" : "Breakpoint", hit->number);
  } else if (hit) {
    turn.say("\nWatchpoint {}: {}\nOld value = {}\nNew value = {}", hit->number, hit->watched,
             stop.old_value, stop.new_value);
  }
  if (!is_stuck) {
    turn.reply.text += location_text(debugger, hit || path.call(debugger.step()) != call);
  } else if (turn.direction == Direction::backward) {
    turn.say("No more reverse-execution history.");
  } else {
    turn.say("{} Try `reverse-next`, or `run` to begin again.", ending_of(path));
  }
  turn.reply.repeats = true;
}

std::uint64_t count_of_moves(const Turn& turn) {
  return turn.rest.empty() ? 1 : parse_number(turn.rest, "The count", 1, 1'000'000);
}

}  // namespace

void next(Turn& turn) {
  travel(turn, count_of_moves(turn),
         [&](std::size_t from) { return turn.debugger.path().over(from, turn.direction); });
}

void step(Turn& turn) {
  travel(turn, count_of_moves(turn),
         [&](std::size_t from) { return turn.debugger.path().into(from, turn.direction); });
}

void finish(Turn& turn) {
  const inspect::Id call = turn.debugger.frame().call;
  if (turn.debugger.playback().recording.calls[call].caller == inspect::none) {
    throw InputError("\"finish\" not meaningful in the outermost frame.");
  }
  travel(turn, 1,
         [&](std::size_t from) { return turn.debugger.path().out_of(call, from, turn.direction); });
}

void resume(Turn& turn) {
  const inspect::Path& path = turn.debugger.path();
  const std::size_t from = turn.debugger.step();
  travel(turn, 1, [&](std::size_t) { return path.end(turn.direction); });
  if (from + 1 < path.size() && turn.debugger.step() + 1 == path.size()) {
    turn.say("{}", ending_of(path));
  }
}

void advance(Turn& turn) {
  const Debugger& debugger = turn.debugger;
  const inspect::Line line = parse_location(debugger, turn.rest);
  const auto found = debugger.path().next_at(line, debugger.step(), turn.direction);
  if (!found) {
    throw InputError(fmt::format("This thread does not run {} {} this step.",
                                 debugger.playback().text_of(line),
                                 turn.direction == Direction::forward ? "after" : "before"));
  }
  travel(turn, 1, [&](std::size_t) { return *found; });
}

void start(Turn& turn) {
  turn.debugger.go_to(turn.debugger.path().first_stop());
  turn.reply.text += location_text(turn.debugger, true);
}

void run(Turn& turn) {
  turn.debugger.go_to(0);
  resume(turn);
  turn.reply.repeats = false;
}

void go_to_step(Turn& turn) {
  turn.debugger.go_to(parse_number(turn.rest, "The step", 1, turn.debugger.path().size()) - 1);
  turn.reply.text += location_text(turn.debugger, true);
}

void round(Turn& turn) {
  Debugger& debugger = turn.debugger;
  const inspect::Path& path = debugger.path();
  const std::string_view number = take_word(turn.rest);
  std::optional<inspect::Line> line;
  if (!turn.rest.empty()) line = parse_location(debugger, turn.rest);
  const auto rounds =
      line ? path.rounds_near(debugger.step(), *line) : path.rounds(debugger.step());
  if (!rounds) {
    throw InputError(line ? "This thread runs no loop at that line."
                          : "This step is in no loop. Name one by its line, as in `round 3 22`.");
  }
  if (!number.empty()) {
    if (rounds->starts.empty()) throw InputError("That loop runs no round in this thread.");
    debugger.go_to(rounds->starts[parse_number(number, "The round", 1, rounds->starts.size()) - 1]);
  }
  turn.say("{}, in the loop at {}.",
           round_text(path.rounds(debugger.step(), rounds->heading).value_or(*rounds)),
           debugger.playback().text_of(rounds->heading));
  if (!number.empty()) turn.reply.text += location_text(debugger, false);
}

}  // namespace casebook::evidence::prompt
