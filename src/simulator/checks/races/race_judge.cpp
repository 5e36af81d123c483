#include "simulator/checks/races/race_judge.hpp"

#include "simulator/checks/races/conflict_rules.hpp"
#include "simulator/machine/module.hpp"

namespace casebook::simulator::races {
namespace {

using evidence::Access;

/// The byte that a lane of a store is about to put at an offset.
std::byte stored_byte(const MemoryAccess& store, unsigned lane, std::uint64_t offset) {
  const std::uint64_t position = offset - store.offsets[lane];
  const unsigned element_size = store.size / store.instruction.elements;
  const Operand value = store.instruction.stored_values()[position / element_size];
  return static_cast<std::byte>(store.warp.read(value, lane) >> 8 * (position % element_size));
}

bool stores_same_value(const MemoryAccess& store, const Horizon& horizon, const Suspect& suspect) {
  // An earlier lane of this very instruction has not reached memory yet.
  const unsigned other = suspect.earlier.lane();
  const bool is_simultaneous = suspect.earlier == horizon.stamp.with_lane(other) &&
                               other < suspect.lane && has_lane(store.lanes, other) &&
                               store.offsets[other] == store.offsets[suspect.lane];
  for (std::uint64_t offset = suspect.offset; offset < suspect.offset + suspect.size; ++offset) {
    const std::byte earlier =
        is_simultaneous ? stored_byte(store, other, offset) : store.storage[offset];
    if (stored_byte(store, suspect.lane, offset) != earlier) return false;
  }
  return true;
}

/// Cooperative groups alone use it, and count on their shuffles to order its reads and writes.
bool is_in_reserved_memory(const MemoryAccess& access, unsigned lane) {
  if (access.space != evidence::Space::shared) return false;
  const std::uint64_t slot = (access.base + access.offsets[lane]) / address_space::shared_slot_size;
  return access.warp.block().launch().kernel->module->shared_variables()[slot].is_reserved;
}

}  // namespace

void RaceJudge::judge(const MemoryAccess& access, const Horizon& horizon, const Suspect& suspect) {
  using facts::RaceCause;
  const Stamp earlier = suspect.earlier;
  const CodeSite& own = sites_[horizon.stamp.site()];
  const CodeSite& other = sites_[earlier.site()];
  const Distance distance = horizon.distance_to(earlier, suspect.lane);
  const Conflict conflict = conflict_between(other, own, access.space, distance);
  if (conflict == Conflict::none || report_.has_reported(horizon.stamp.site(), earlier.site())) {
    return;
  }
  const std::pair stamps(earlier, horizon.stamp);
  if (conflict == Conflict::if_announced && stamps == last_unannounced_) return;
  if (own.access == Access::write && other.access == Access::write && !own.is_copys_write() &&
      stores_same_value(access, horizon, suspect)) {
    return;
  }
  if (has_finished_reading(access, suspect) || is_in_reserved_memory(access, suspect.lane)) return;
  if (order_.orders(earlier, access.warp, suspect.lane)) {
    if (other.access != Access::read) look_for_the_readers_fence(access, horizon, suspect);
    return;
  }
  if (conflict == Conflict::narrow_scope) {
    return report_.report(access, horizon, suspect, RaceCause::access_scope);
  }
  if (has_seen(access, horizon, suspect)) return;

  if (const auto flag = order_.announcement_of(earlier, access.warp, suspect.lane)) {
    const bool is_narrow = flag->block_fence && distance == Distance::other_block;
    return report_.report(access, horizon, suspect,
                          is_narrow ? RaceCause::fence_scope : RaceCause::no_fence, flag);
  }
  if (conflict == Conflict::if_announced) {
    last_unannounced_ = stamps;
    return;
  }
  const bool trusts_volatile = own.instruction().is_volatile || other.instruction().is_volatile;
  report_.report(access, horizon, suspect,
                 trusts_volatile ? RaceCause::only_volatile : RaceCause::unordered);
}

/// A read needs no fence once its value is in a register. In-place algorithms rely on that: a warp
/// reduces with shuffles before it writes, and CUB's blocks wait for each other's flags.
bool RaceJudge::has_finished_reading(const MemoryAccess& access, const Suspect& suspect) const {
  const CodeSite& reader = sites_[suspect.earlier.site()];
  if (reader.access != Access::read) return false;
  // Before sm_80 their scratch is the user's `block_tile_memory`, and not reserved.
  if (access.space != evidence::Space::global)
    return reader.is_of_cooperative_groups() && order_.has_met_since(suspect.earlier, access.warp);
  if (order_.has_met_since(suspect.earlier, access.warp)) return true;
  // Only such a read's time is exact enough to say that it came before a certain flag.
  if (reader.instruction().is_volatile && !reader.is_in_library) {
    return order_.announcement_of(suspect.earlier, access.warp, suspect.lane).has_value();
  }
  return order_.has_heard_since(suspect.earlier, access.warp);
}

/// PTX's observation order: whoever has read a flag comes after the writes to that flag itself.
bool RaceJudge::has_seen(const MemoryAccess& access, const Horizon& horizon,
                         const Suspect& suspect) const {
  const CodeSite& writer = sites_[suspect.earlier.site()];
  if (writer.access == Access::read || writer.instruction().ordering == Ordering::weak)
    return false;
  // Two threads that each look once and then store, as in `if (*p < x) *p = x`, take no turns.
  const bool must_have_waited = suspect.earlier.site() == horizon.stamp.site();
  return order_.has_seen(suspect.earlier, access, suspect.lane, must_have_waited);
}

void RaceJudge::look_for_the_readers_fence(const MemoryAccess& access, const Horizon& horizon,
                                           const Suspect& suspect) {
  const SiteId flag = order_.unfenced_flag(access.warp);
  if (flag == Sites::unknown || report_.has_remarked(flag, horizon.stamp.site())) return;
  if (order_.orders_strictly(suspect.earlier, access.warp, suspect.lane)) return;
  if (has_seen(access, horizon, suspect)) return;
  report_.remark(flag, horizon.stamp.site());
}

}  // namespace casebook::simulator::races
