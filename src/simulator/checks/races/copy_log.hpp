#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <unordered_map>
#include <vector>

#include "evidence/facts/trace_facts.hpp"
#include "simulator/checks/races/sites.hpp"
#include "simulator/machine/async/copy_queue.hpp"

namespace casebook::simulator::races {

/// What threads have done about their asynchronous copies, kept only to explain a race.
class CopyLog {
 public:
  enum class Kind : std::uint8_t { commit, wait, track };

  explicit CopyLog(Sites& sites) : sites_(sites) {}

  void begin_launch() { landings_.clear(); }
  void begin_block(const Block& block);
  /// By the warp's running instruction. `allowed` is a wait's.
  void note(Kind kind, const Warp& warp, LaneMask lanes, std::uint32_t allowed = 0);
  void note_landing(SiteId copy, const CopyLanding& landing);

  /// For the copy of one lane, which a lane of `other` meets.
  evidence::facts::RacingCopy describe_flight(const AsyncCopy& copy, unsigned lane,
                                              const Warp& other, unsigned other_lane) const;
  /// For two accesses of one block; none if neither is a copy's.
  std::optional<evidence::facts::RacingCopy> describe(SiteId earlier, SiteId later) const;

 private:
  struct Step {
    Kind kind;
    SiteId site;
    LaneMask lanes;
    std::uint32_t allowed;
    std::uint64_t next_serial;

    bool follows(const AsyncCopy& copy, unsigned lane) const {
      return next_serial > copy.serial && has_lane(lanes, lane);
    }
  };
  struct Landing {
    SiteId wait;
    bool ends_a_phase;
  };

  const std::deque<Step>& steps_of(const Warp& warp) const;

  Sites& sites_;
  std::vector<std::vector<std::deque<Step>>> steps_;  ///< by seat and warp; the latest
  std::unordered_map<SiteId, Landing> landings_;      ///< the last of each copy instruction
};

}  // namespace casebook::simulator::races
