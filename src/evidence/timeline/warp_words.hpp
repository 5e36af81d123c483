#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "evidence/timeline/parts.hpp"
#include "evidence/timeline/warp_rows.hpp"

namespace casebook::evidence::timeline {

/// All that the warp timeline says.
class WarpWords {
 public:
  WarpWords(const Telling& telling, const WarpStages& all) : telling_(telling), all_(all) {}

  std::string title() const;
  /// "warp 0, lanes 4-31", with counts where the numbers are too many.
  static std::string name_of(const WarpRow& row);
  std::array<std::string, 2> heading_of(const Stage& stage) const;
  /// What the row shows at the stage, where it plays that part. The box has no place yet.
  std::optional<Box> box_of(const Stage& stage, const WarpRow& row, Part part) const;
  /// What stands under the stroke between a race's accesses.
  std::string race_label() const;
  std::vector<std::string> findings() const;

 private:
  std::string line_name(recording::Id visit) const;
  std::string thread_name(recording::Spot spot) const;
  std::string access_sentence(recording::Spot spot) const;
  const recording::MemoryAccess* access_at(recording::Spot spot) const;
  Box marked_box(const Stage& stage) const;
  bool is_split(const Stage& stage) const;
  bool do_racers_meet() const;
  std::string fault_sentence(const Stage& stage) const;
  std::string meeting_sentence(const Stage& stage) const;

  const Telling& telling_;
  const WarpStages& all_;
};

}  // namespace casebook::evidence::timeline
