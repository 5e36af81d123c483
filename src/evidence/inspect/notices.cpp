#include "evidence/inspect/notices.hpp"

#include <fmt/format.h>

#include "evidence/recording/windows.hpp"

#include <algorithm>

#include "support/text.hpp"

namespace casebook::evidence::inspect {

std::vector<std::string> notices_of(const Recording& recording) {
  std::vector<std::string> notices;
  if (recording.debug_build_hides_fault) {
    notices.emplace_back(
        "The fault is gone in this build. A debugger needs `-G`, which turns the optimiser off, "
        "and only the optimised code fails. When that happens, suspect undefined behaviour.");
  }
  if (recording.window.count > 1) {
    notices.push_back(fmt::format(
        "This block runs too long to keep whole. This is window {} of {}{}.",
        recording.window.index + 1, recording.window.count,
        recording.window.count - recording.window.index > recording::windows_counted ? " or more"
                                                                                     : ""));
  } else if (!recording.is_complete) {
    notices.emplace_back("The recording ends before the block does.");
  }
  return notices;
}

std::string ending_of(const Path& path) {
  const Recording& recording = path.playback().recording;
  const std::size_t last = path.size() - 1;
  for (const recording::Meeting& meeting : recording.meetings) {
    if (!meeting.is_complete && std::find(meeting.arrivals.begin(), meeting.arrivals.end(),
                                          path.visits(last).back()) != meeting.arrivals.end()) {
      return "The thread waits here for threads that never come.";
    }
  }
  const bool faults_there =
      std::any_of(recording.faults.begin(), recording.faults.end(), [&](const auto& fault) {
        return path.playback().thread_at(fault.spot) == path.thread() &&
               path.step_at_time(fault.spot.visit) == last;
      });
  const std::vector<Id> accesses = path.accesses(last);
  if (faults_there || (!accesses.empty() && recording.accesses[accesses.back()].is_refused)) {
    return "The thread stops at this fault.";
  }
  if (recording.window.index + 1 < recording.window.count) {
    return "This is the thread's last step in this window.";
  }
  return recording.is_complete ? "The thread ends here." : "The recording of the thread ends here.";
}

std::string round_text(const LoopRounds& rounds) {
  if (rounds.is_cut_short) return fmt::format("Round {}", rounds.current + 1);
  if (rounds.current < rounds.starts.size()) {
    return fmt::format("Round {} of {}", rounds.current + 1, rounds.starts.size());
  }
  return "Leaving after " + counted(rounds.starts.size(), "round");
}

}  // namespace casebook::evidence::inspect
