#include "simulator/machine/async/mbarrier.hpp"

#include <cstring>
#include <utility>

#include "simulator/machine/async/copy_queue.hpp"
#include "simulator/machine/launch_stopped.hpp"
#include "simulator/machine/machine.hpp"

namespace casebook::simulator {
namespace {

using EventKind = MbarrierEvent::Kind;

void announce(EventKind kind, const Mbarrier& barrier, const Warp& warp, LaneMask lanes) {
  if (lanes == 0 && kind != EventKind::phase_end) return;
  warp.block().machine().notify(&Observer::on_mbarrier, MbarrierEvent{kind, barrier, warp, lanes});
}

}  // namespace

/// Memory shows every change, so that the search for an endless loop sees it. A fresh barrier's
/// image is its count, so to the race check two equal initialisations store one value.
std::uint64_t Mbarrier::image() const {
  constexpr std::uint64_t field = (1 << 21) - 1;
  if (life_ != Life::valid) return 0;
  return expected_ | ((expected_ - missing_) & field) << 21 |
         ((tracked_.size() + times_put_off_) & field) << 42 | phase_ << 63;
}

void Mbarrier::store_image() {
  const std::uint64_t bits = image();
  std::memcpy(bytes_, &bits, sizeof bits);
}

void Mbarrier::require_valid(const Warp& warp, LaneMask lanes) const {
  std::uint64_t bits = 0;
  std::memcpy(&bits, bytes_, sizeof bits);
  if (life_ == Life::valid && bits == image()) return;
  const Abort::Cause cause = life_ == Life::valid   ? Abort::Cause::mbarrier_overwritten
                             : life_ == Life::unset ? Abort::Cause::mbarrier_unset
                                                    : Abort::Cause::mbarrier_invalidated;
  abort_launch({warp, lanes, cause});
}

void Mbarrier::initialise(const Warp& warp, LaneMask lanes, std::uint64_t count) {
  if (count == 0 || count > largest_count)
    abort_launch({warp, lanes, Abort::Cause::mbarrier_count, "", count});
  *this = Mbarrier(address_, bytes_);
  life_ = Life::valid;
  expected_ = missing_ = static_cast<std::uint32_t>(count);
  store_image();
  announce(EventKind::initialisation, *this, warp, lanes);
}

/// Doing this again changes nothing, so it needs no valid barrier.
void Mbarrier::invalidate() {
  life_ = Life::invalidated;
  store_image();
}

void Mbarrier::count_arrival(const Warp& warp, unsigned lane, const Arriving& arrival) {
  const auto require = [&](bool holds, Abort::Cause cause) {
    if (holds) return;
    store_image();
    abort_launch({warp, lane_bit(lane), cause, "", arrival.count, missing_});
  };
  require(arrival.count != 0 && arrival.count <= largest_count, Abort::Cause::mbarrier_count);
  require(missing_ != 0, Abort::Cause::mbarrier_overrun);
  require(!arrival.must_not_end || arrival.count < missing_, Abort::Cause::mbarrier_overrun);
  if (!arrival.is_extra) missing_ -= arrival.count;
  if (arrival.drops) expected_ -= arrival.count;
  if (!arrival.follows_copies) return;
  const std::uint64_t serial = warp.block().copies().next_serial();
  if (tracked_.empty() || tracked_.back().warp != &warp || tracked_.back().serial != serial)
    tracked_.push_back({&warp, 0, serial});
  tracked_.back().lanes |= lane_bit(lane);
}

void Mbarrier::arrive(const Warp& warp, LaneMask lanes, const Lanes<Arriving>& arrivals,
                      Lanes<std::uint64_t>& tokens) {
  require_valid(warp, lanes);
  const Arriving& form = arrivals[first_lane(lanes)];
  const EventKind kind = form.is_extra         ? EventKind::copy_tracking
                         : form.follows_copies ? EventKind::copy_arrival
                                               : EventKind::arrival;
  LaneMask arrived = 0;
  const auto begin_next_phase = [&] {
    announce(kind, *this, warp, std::exchange(arrived, 0));
    end_phase(warp);
  };
  for (const unsigned lane : EachLane{lanes}) {
    // This arrival can only be meant for the next phase.
    if (awaits_only_copies()) begin_next_phase();
    tokens[lane] = phase_ << 63 | missing_;
    count_arrival(warp, lane, arrivals[lane]);
    arrived |= lane_bit(lane);
    if (missing_ == 0 && tracked_.empty()) begin_next_phase();
  }
  store_image();
  announce(kind, *this, warp, arrived);
}

LaneMask Mbarrier::test(const Warp& warp, LaneMask lanes, LaneMask odd) {
  require_valid(warp, lanes);
  const auto asking_about_this_phase = [&] { return lanes & (phase_ % 2 != 0 ? odd : ~odd); };
  if (const LaneMask asking = asking_about_this_phase(); asking != 0 && awaits_only_copies()) {
    // Copies land only for a thread that asks again: one that ignores the answer has not waited.
    if ((put_off_[warp.index()] & asking) != 0) {
      end_phase(warp);
    } else {
      put_off_[warp.index()] |= asking;
      ++times_put_off_;
    }
    store_image();
  }
  const LaneMask failed = asking_about_this_phase();
  announce(EventKind::failed_test, *this, warp, failed);
  announce(EventKind::passed_test, *this, warp, lanes & ~failed);
  return lanes & ~failed;
}

void Mbarrier::end_phase(const Warp& warp) {
  for (const Tracked& tracked : tracked_)
    warp.block().copies().land_for_phase(*tracked.warp, tracked.lanes, tracked.serial, warp);
  tracked_.clear();
  put_off_ = {};
  times_put_off_ = 0;
  missing_ = expected_;
  ++phase_;
  announce(EventKind::phase_end, *this, warp, 0);
}

}  // namespace casebook::simulator
