#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <span>
#include <utility>
#include <vector>

#include "simulator/recorder/fault_spots.hpp"
#include "simulator/recorder/memory_recorder.hpp"
#include "simulator/recorder/step_recorder.hpp"

namespace casebook::simulator::recorder {

/// Records one window of one block. It is told only of that block's events.
class BlockRecorder {
 public:
  /// `out` names the block and the window. The launch's kernel and shape are all that is kept.
  BlockRecorder(rec::Recording& out, Lines& lines, const WriteLog& writes,
                const Symbolize& symbolize, const Block& block);

  void before(const Warp& warp, const Instruction& instruction, LaneMask lanes);
  void after(const Warp& warp, const Instruction& instruction, LaneMask lanes);
  void add(const MemoryAccess& access);
  /// Follows its write.
  void add(const AsyncCopy& copy) {
    if (!is_closed_) memory_.take_copied(copy);
  }
  void add(const BadAccess& bad);
  void add(const Abort& abort);
  void add_barrier(std::span<const Arrival> arrivals);
  void add_warp_meeting(const Warp& warp, const Instruction& instruction, LaneMask members);
  /// The block will not go on, so those who wait will do so for ever.
  void add_waiting(const Block& block);

  bool wants_findings() const;
  /// Of the same launch. It may be of another block, and come after this one's end. A race between
  /// streams comes first, as it does in the log.
  void add(const evidence::Finding& finding, bool comes_first);

  /// The window that the block is in, which may be before or after the recorded one.
  std::uint32_t window() const { return window_; }
  /// Whether what the block does now goes into the recording.
  bool is_in_wanted_window() const { return window_ == wanted_window_ && !is_closed_; }
  bool is_closed() const { return is_closed_; }
  /// How the launch would have ended, if a thread has faulted.
  std::optional<Outcome> fault() const { return fault_; }
  /// Whether threads run that a GPU would have stopped.
  bool has_outlived_fault() const { return has_outlived_fault_; }

  /// Nothing more is recorded. If the block never came to the wanted window, its last one is kept.
  void close();
  /// Brings the recording's faults and its count of windows up to date.
  void update();

 private:
  void next_window();
  void note_fault(const Warp& warp, LaneMask lanes, Outcome outcome);
  void keep_lesser_finding();
  void push(rec::Meeting meeting);

  rec::Recording& out_;
  Lines& lines_;
  Machine& machine_;
  const Launch launch_;
  const std::uint32_t wanted_window_;
  Planner planner_;
  StepRecorder steps_;
  MemoryRecorder memory_;

  std::uint32_t window_ = 0;
  std::uint64_t weight_ = 0;  ///< of that window
  bool is_closed_ = false;
  std::optional<Outcome> fault_;
  bool has_outlived_fault_ = false;
  Id sound_visits_ = none;  ///< how many came before any thread ran on after a fault
  std::vector<NotedFinding> findings_;
  /// The latest, until the event that it is about shows whether it is fatal.
  std::optional<NotedFinding> unsorted_;
  std::set<std::optional<Index3>> unwritten_readers_;
  std::size_t lesser_findings_ = 0;  ///< those that stop no thread
};

}  // namespace casebook::simulator::recorder
