#include "simulator/checks/races/copy_log.hpp"

namespace casebook::simulator::races {

using evidence::facts::CopyStage;
using evidence::facts::RacingCopy;

void CopyLog::begin_block(const Block& block) {
  if (block.seat() >= steps_.size()) steps_.resize(block.seat() + 1);
  steps_[block.seat()].clear();
}

void CopyLog::note(Kind kind, const Warp& warp, LaneMask lanes, std::uint32_t allowed) {
  constexpr std::size_t steps_kept = 1024;
  std::vector<std::deque<Step>>& by_warp = steps_[warp.block().seat()];
  if (by_warp.empty()) by_warp.resize(warp.block().warps().size());
  std::deque<Step>& steps = by_warp[warp.index()];
  if (steps.size() == steps_kept) steps.pop_front();
  steps.push_back(
      {kind, sites_.identify(warp.running()), lanes, allowed, warp.block().copies().next_serial()});
}

void CopyLog::note_landing(SiteId copy, const CopyLanding& landing) {
  landings_[copy] = {sites_.identify(landing.waiter.running()), landing.ends_a_phase};
}

auto CopyLog::steps_of(const Warp& warp) const -> const std::deque<Step>& {
  // Never destroyed: a static object's destructor in the host program may still launch a kernel.
  static const std::deque<Step>& none = *new std::deque<Step>;
  const std::vector<std::deque<Step>>& by_warp = steps_[warp.block().seat()];
  return by_warp.empty() ? none : by_warp[warp.index()];
}

RacingCopy CopyLog::describe_flight(const AsyncCopy& copy, unsigned lane, const Warp& other,
                                    unsigned other_lane) const {
  RacingCopy known{.stage = CopyStage::uncommitted};
  SiteId commit = Sites::unknown;
  SiteId wait = Sites::unknown;
  std::uint32_t newer_groups = 0;
  for (const Step& step : steps_of(*copy.warp)) {
    if (!step.follows(copy, lane) || known.stage == CopyStage::tracked) continue;
    if (step.kind == Kind::wait) {
      wait = step.site;
      known.allowed = step.allowed;
      known.newer_groups = newer_groups;
    } else if (step.kind == Kind::commit && known.stage == CopyStage::committed) {
      ++newer_groups;
    } else {
      known.stage = step.kind == Kind::commit ? CopyStage::committed : CopyStage::tracked;
      commit = step.site;
      wait = Sites::unknown;
    }
  }
  known.commit = sites_[commit].frames();
  known.wait = sites_[wait].frames();
  if (wait != Sites::unknown || known.stage == CopyStage::tracked) return known;
  SiteId others_wait = Sites::unknown;
  for (const Step& step : steps_of(other)) {
    const bool is_another_thread = &other != copy.warp || other_lane != lane;
    if (is_another_thread && step.kind == Kind::wait && step.follows(copy, other_lane))
      others_wait = step.site;
  }
  known.others_wait = sites_[others_wait].frames();
  return known;
}

std::optional<RacingCopy> CopyLog::describe(SiteId earlier, SiteId later) const {
  const bool later_is_copy = sites_[later].is_copys_write();
  const auto landing = landings_.find(earlier);
  if (landing == landings_.end()) return later_is_copy ? std::optional(RacingCopy{}) : std::nullopt;
  const auto [wait, ends_a_phase] = landing->second;
  return RacingCopy{.stage = ends_a_phase ? CopyStage::landed_with_phase : CopyStage::waited_for,
                    .meets_copy = later_is_copy,
                    .wait = sites_[wait].frames()};
}

}  // namespace casebook::simulator::races
