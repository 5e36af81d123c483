#include <algorithm>

#include "evidence/inspect/comparison.hpp"
#include "evidence/inspect/spread.hpp"
#include "evidence/names.hpp"
#include "evidence/prompt/commands.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace casebook::evidence::prompt {
namespace {

using inspect::BlockRequest;
using inspect::Thread;

/// cuda-gdb allows spaces within brackets.
std::string_view take_coordinates(std::string_view& text) {
  const std::size_t close = text.starts_with('(') ? text.find(')') : text.npos;
  if (close == text.npos) return take_word(text);
  const std::string_view whole = text.substr(0, close + 1);
  text = trim(text.substr(close + 1));
  return whole;
}

/// Reads "block 3 thread 1,2". The launch and the block are set only where they change.
BlockRequest read_focus(const Debugger& debugger, std::string_view text) {
  const inspect::Playback& playback = debugger.playback();
  const std::size_t launches = playback.recording.launches.size();
  BlockRequest request;
  Thread thread = debugger.path().thread();
  while (!text.empty()) {
    const std::string_view word = take_word(text);
    const std::string_view value = take_coordinates(text);
    if (word == "block") {
      request.block = parse_index(value);
    } else if (word == "thread") {
      request.thread = parse_index(value);
    } else if (word == "kernel" || word == "grid") {
      const std::uint64_t first = word == "grid" ? 1 : 0;
      request.launch = parse_number(value, "The launch", first, launches - 1 + first) - first;
    } else if (word == "warp" || word == "lane") {
      const unsigned last_warp = (playback.thread_count() - 1) / inspect::lanes_in_a_warp;
      thread =
          word == "warp"
              ? Thread::of(unsigned(parse_number(value, "The warp", 0, last_warp)), thread.lane())
              : Thread::of(thread.warp(), unsigned(parse_number(value, "The lane", 0, 31)));
      request.thread = playback.index_of(thread);
    } else {
      throw InputError("The focus is given by kernel, grid, block, thread, warp and lane.");
    }
  }
  if (request.launch.value_or(playback.recording.launch) != playback.recording.launch)
    return request;
  if (request.thread) thread_at(playback, *request.thread);
  const Index3 block = request.block.value_or(playback.recording.block);
  if (block == playback.recording.block) return {.thread = request.thread};
  BlockRequest other = debugger.request_for(block);
  other.thread = request.thread;
  return other;
}

/// Neighbours that are alike share a line.
template <typename Text>
void list_runs(Turn& turn, const inspect::Spread& spread, Text text_of) {
  const inspect::Playback& playback = turn.debugger.playback();
  const auto count = static_cast<std::uint32_t>(spread.threads.size());
  for (std::uint32_t first = 0, last = 0; first < count; first = ++last) {
    const std::string text = text_of(Thread{first});
    while (last + 1 < count && text_of(Thread{last + 1}) == text) ++last;
    const std::uint32_t own = turn.debugger.path().thread().number;
    std::string threads = format_index(playback.index_of({first}));
    if (last > first) threads += " to " + format_index(playback.index_of({last}));
    turn.say("{} {:<26}{}", own >= first && own <= last ? '*' : ' ', threads, text);
  }
}

}  // namespace

std::string focus_text(const Debugger& debugger) {
  const inspect::Recording& recording = debugger.playback().recording;
  const Thread thread = debugger.path().thread();
  return fmt::format("CUDA kernel {}, grid {}, block {}, thread {}, warp {}, lane {}",
                     recording.launch, recording.launch + 1, format_index(recording.block),
                     format_index(debugger.playback().index_of(thread)), thread.warp(),
                     thread.lane());
}

void cuda(Turn& turn) {
  Debugger& debugger = turn.debugger;
  if (turn.rest.find_first_of("0123456789") == turn.rest.npos) {
    return turn.say("{}", focus_text(debugger));
  }
  const BlockRequest request = read_focus(debugger, turn.rest);
  if (request.launch) {
    turn.reply.wanted = request;
    return;
  }
  const inspect::Landmark place = debugger.path().landmark(debugger.step());
  if (request.thread) debugger.focus_on(thread_at(debugger.playback(), *request.thread));
  if (!debugger.path().step_at(place)) turn.say("That thread does not take the step you were at.");
  turn.reply.text += announce(debugger);
}

void list_threads(Turn& turn) {
  const Debugger& debugger = turn.debugger;
  const auto spread = spread_of(debugger.path(), debugger.step(), debugger.frame(), nullptr);
  list_runs(turn, spread, [&](Thread thread) {
    return fmt::format("{}{}", spread.threads[thread.number].is_active ? "active" : "inactive",
                       debugger.playback().is_faulty(thread) ? ", has a fault" : "");
  });
}

void list_kernels(Turn& turn) {
  const inspect::Recording& recording = turn.debugger.playback().recording;
  turn.say("  Kernel Grid  {:<18}{:<14}Invocation", "GridDim", "BlockDim");
  for (inspect::Id id = 0; id < recording.launches.size(); ++id) {
    const recording::Launch& launch = recording.launches[id];
    turn.say("{} {:>6} {:>4}  {:<18}{:<14}{}", id == recording.launch ? '*' : ' ', id, id + 1,
             format_index(launch.shape.grid), format_index(launch.shape.block),
             printable_line(launch.kernel));
  }
}

void window(Turn& turn) {
  const Debugger& debugger = turn.debugger;
  const inspect::Recording& recording = debugger.playback().recording;
  BlockRequest request = debugger.request_for(recording.block);
  request.window = parse_number(turn.rest, "The window", 1, recording.window.count) - 1;
  request.thread = debugger.playback().index_of(debugger.path().thread());
  turn.reply.wanted = request;
}

void across(Turn& turn) {
  const Debugger& debugger = turn.debugger;
  const bool in_hex = take_hex_format(turn.rest);
  const inspect::Expression expression(turn.rest, debugger.playback().types);
  expression.evaluate(debugger.moment(), debugger.frame());
  const auto spread =
      spread_of(debugger.path(), debugger.step(), debugger.frame(), &expression, in_hex);
  list_runs(turn, spread, [&](Thread thread) {
    const inspect::Spread::Cell& cell = spread.threads[thread.number];
    if (cell.is_active) return cell.value.text;
    return cell.value.text.empty() ? "inactive" : cell.value.text + ", inactive";
  });
}

std::string comparison_text(const Debugger& debugger) {
  const inspect::Comparison found = compare(debugger, *debugger.peer());
  std::string text =
      fmt::format("Compared with {}, which {}.\n{}\n", found.other, found.health, found.parting);
  if (!found.caveat.empty()) text += found.caveat + '\n';
  text += fmt::format("  {:<19} {:<35} {}\n", "", "this thread", "the other");
  for (const inspect::Comparison::Row& row : found.rows) {
    text += fmt::format("{} {:<19} {:<35} {}\n", row.differs() ? '!' : ' ', row.name,
                        ellipsize(row.own.text, 35), row.differs() ? row.other.text : "the same");
  }
  return text;
}

void compare(Turn& turn) {
  Debugger& debugger = turn.debugger;
  BlockRequest request = read_focus(debugger, turn.rest);
  request.is_for_comparison = true;
  const inspect::Recording& recording = debugger.playback().recording;
  if (request.launch || request.thread) {
    const bool is_at_hand =
        request.launch.value_or(recording.launch) == recording.launch && request.thread &&
        debugger.compare_with(request.block.value_or(recording.block), *request.thread);
    if (!is_at_hand) turn.reply.wanted = request;
  } else if (debugger.peer() == nullptr) {
    turn.reply.wanted = debugger.compare_with_healthy();
  }
  if (!turn.reply.wanted) turn.reply.text += comparison_text(debugger);
}

void part(Turn& turn) {
  Debugger& debugger = turn.debugger;
  if (debugger.peer() == nullptr) throw InputError("First choose a thread with `compare`.");
  const inspect::Comparison found = compare(debugger, *debugger.peer());
  turn.say("{}", found.parting);
  if (!found.parting_step) return;
  debugger.go_to(*found.parting_step);
  turn.reply.text += location_text(debugger, true);
}

}  // namespace casebook::evidence::prompt
