#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "evidence/recording/recording.hpp"

// What the warp timeline is made of, before it has words or a layout.
namespace casebook::evidence::timeline {

/// A race within the block, or threads that fail to meet.
bool is_about_order(const recording::Fault& fault);

/// A column of the timeline. The stages are in an order that is true of each warp.
struct Stage {
  enum class Kind : std::uint8_t { meeting, here, access, fault };

  Kind kind = Kind::meeting;
  /// One of the block, or like ones of different warps.
  std::vector<const recording::Meeting*> meetings;
  recording::Spot spot;  ///< unless it is a meeting
  /// In half visits: a visit's own number, doubled, is its start.
  std::uint64_t time = 0;
  bool has_fault = false;  ///< of a meeting: the fault is one of its arrivals

  bool is_block_barrier() const {
    return kind == Kind::meeting &&
           meetings.front()->kind == recording::Meeting::Kind::block_barrier;
  }
  bool is_marked() const { return kind != Kind::meeting || has_fault; }
};

/// What one thread does at a stage.
struct Part {
  enum class Kind : std::uint8_t {
    none,
    arrives,
    waits,       ///< to the end of the recording
    never_came,  ///< and others wait for it
    exited,
    faulted,
  };

  Kind kind = Kind::none;
  recording::Id visit = recording::none;
};

class WarpStages {
 public:
  WarpStages(const recording::Recording& recorded, std::optional<recording::Spot> here);

  const std::vector<Stage>& stages() const { return stages_; }
  /// The race and the other fault that have stages; either may be null.
  const recording::Fault* race() const { return race_; }
  const recording::Fault* fault() const { return fault_; }

  unsigned thread_count() const { return static_cast<unsigned>(last_visits_.size()); }
  unsigned thread_of(recording::Spot spot) const;
  /// For each thread of the block.
  std::vector<Part> parts_at(const Stage& stage) const;
  bool do_both_arrive(const Stage& stage, unsigned thread, unsigned other) const;

 private:
  void choose_faults(std::optional<recording::Spot> here);
  void find_last_visits();
  std::uint64_t time_of(const recording::Meeting& meeting) const;
  bool holds_fault(const recording::Meeting& meeting) const;
  void line_up(std::vector<Stage> events);
  void find_faulted_threads();

  const recording::Recording& recorded_;
  const recording::Fault* race_ = nullptr;
  const recording::Fault* fault_ = nullptr;
  std::vector<recording::Id> last_visits_;  ///< by thread
  std::vector<bool> is_left_waiting_;       ///< likewise
  std::vector<bool> has_faulted_;
  std::vector<Stage> stages_;
};

}  // namespace casebook::evidence::timeline
