#include "simulator/machine/warp_access.hpp"

#include "simulator/machine/launch_stopped.hpp"
#include "simulator/machine/machine.hpp"
#include "simulator/machine/slack.hpp"

namespace casebook::simulator {
namespace {

bool holds_range(const Region& region, std::uint64_t address, std::uint32_t size) {
  return size <= region.size && address - region.window - region.base <= region.size - size;
}

BadAccess::Cause cause_of_fault(const Region& region, std::uint64_t address, std::uint32_t size) {
  if (region.is_dead_frame) return BadAccess::Cause::dead_frame;
  const bool starts_inside = holds_range(region, address, 1);
  if (starts_inside && region.storage == nullptr) return BadAccess::Cause::released;
  if (starts_inside && address % size != 0) return BadAccess::Cause::misaligned;
  return holds_range(region, address, size) ? BadAccess::Cause::read_only
                                            : BadAccess::Cause::outside;
}

}  // namespace

WarpAccess::WarpAccess(const Warp& warp, const Instruction& instruction, LaneMask lanes)
    : warp_(warp),
      instruction_(instruction),
      space_(instruction.space),
      access_(instruction.effects.memory.value_or(evidence::Access::read)),
      size_(instruction.type.bytes * instruction.elements),
      remaining_(lanes) {
  const Operand base = instruction.operands[instruction.destination_count];
  const auto displacement = static_cast<std::uint64_t>(instruction.displacement);
  // Shared addresses have 32 bits, however wide their register.
  const std::uint64_t kept = space_ == ptx::StateSpace::shared ? 0xffff'ffff : ~0ULL;
  const auto add_displacement = [&](const auto* __restrict bases) {
    for (unsigned lane = 0; lane < warp_size; ++lane)
      addresses_[lane] = (bases[lane] + displacement) & kept;
  };
  if (base.is_wide()) {
    add_displacement(warp.values<std::uint64_t>(base));
  } else {
    add_displacement(warp.values<std::uint32_t>(base));
  }
  const std::uint64_t lead = addresses_[first_lane(lanes)];
  for (const unsigned lane : EachLane{~lanes}) addresses_[lane] = lead;
}

WarpAccess::WarpAccess(const Warp& warp, unsigned lane, std::uint64_t address, std::uint32_t size)
    : warp_(warp),
      instruction_(*warp.running().at),
      space_(ptx::StateSpace::generic),
      access_(evidence::Access::read),
      size_(size),
      remaining_(lane_bit(lane)) {
  addresses_.fill(address);
}

WarpAccess::WarpAccess(const Warp& warp, const Instruction& instruction, LaneMask lanes,
                       const Lanes<std::uint64_t>& addresses, Part part)
    : warp_(warp),
      instruction_(instruction),
      space_(part.space),
      access_(part.access),
      size_(part.size),
      remaining_(lanes),
      happens_later_(part.happens_later),
      addresses_(addresses) {
  for (const unsigned lane : EachLane{lanes != 0 ? ~lanes : 0})
    addresses_[lane] = addresses[first_lane(lanes)];
}

bool WarpAccess::permits(const Region& region, std::uint64_t address) const {
  return region.storage != nullptr && holds_range(region, address, size_) &&
         (address & (size_ - 1)) == 0 &&
         (access_ == evidence::Access::read || region.space != evidence::Space::constant);
}

void WarpAccess::take_group() {
  const std::uint64_t lead_address = addresses_[first_lane(remaining_)];
  const Allocation* recent = instruction_.recent_allocation;
  region_ = recent != nullptr && recent->live && recent->blocks == nullptr &&
                    recent->contains(lead_address)
                ? region_of(*recent)
                : locate(warp_, space_, lead_address);
  instruction_.recent_allocation = region_.allocation;
  if (!permits(region_, lead_address)) {
    if (!take_stray(lead_address)) fault();
    return;
  }

  const bool is_first_group = group_ == 0;
  if (!is_first_group || !take_all(lead_address)) take_some();
  remaining_ &= ~group_;
  if (happens_later_) return;

  const bool others_can_see_it =
      region_.space == evidence::Space::global || region_.space == evidence::Space::shared;
  if (others_can_see_it || warp_.is_watched()) {
    warp_.block().machine().notify_access(described());
  } else if (region_.space == evidence::Space::local) {
    warp_.block().machine().notify_local_access(described());
  }
  if (region_.lane_stride == 0) return;
  for (unsigned lane = 0; lane < warp_size; ++lane) offsets_[lane] += lane * region_.lane_stride;
}

MemoryAccess WarpAccess::described() const {
  const std::uint64_t base = region_.base - region_.storage_offset;
  return {warp_,    instruction_, region_.space,   access_,    size_, group_, region_.allocation,
          offsets_, base,         region_.storage, contiguous_};
}

/// Tests all lanes against the region at once, without a branch.
bool WarpAccess::take_all(std::uint64_t lead_address) {
  const std::uint64_t start = region_.window + region_.base;
  const std::uint64_t last = region_.size - size_;
  const std::uint64_t storage_offset = region_.storage_offset;
  const std::uint64_t stride = size_;
  std::uint64_t signs = 0;
  std::uint64_t gaps = 0;
  std::uint64_t if_contiguous = lead_address;
  for (unsigned lane = 0; lane < warp_size; ++lane, if_contiguous += stride) {
    const std::uint64_t offset = addresses_[lane] - start;
    signs |= offset | (last - offset);
    gaps |= addresses_[lane] ^ if_contiguous;
    offsets_[lane] = offset + storage_offset;
  }
  // The lead is aligned, so any low bit of `gaps` is a misaligned lane's.
  if (signs >> 63 != 0 || (gaps & (stride - 1)) != 0) return false;
  group_ = remaining_;
  contiguous_ = gaps == 0 && group_ == all_lanes && region_.lane_stride == 0;
  return true;
}

void WarpAccess::take_some() {
  const std::uint64_t shift = region_.storage_offset - region_.window - region_.base;
  offsets_.fill(addresses_[first_lane(remaining_)] + shift);
  group_ = 0;
  contiguous_ = false;
  for (const unsigned lane : EachLane{remaining_}) {
    if (!permits(region_, addresses_[lane])) continue;
    group_ |= lane_bit(lane);
    offsets_[lane] = addresses_[lane] + shift;
  }
}

/// The first lane alone, if a GPU would let its bad access pass. No observer is told.
bool WarpAccess::take_stray(std::uint64_t lead_address) {
  Slack* const slack = warp_.block().launch().slack;
  if (slack == nullptr) return false;
  if (access_ != evidence::Access::read && region_.space == evidence::Space::constant) return false;
  std::byte* const spare = slack->bytes_for(warp_, region_, lead_address, size_);
  if (spare == nullptr) return false;
  region_.storage = spare;
  offsets_.fill(0);
  group_ = lane_bit(first_lane(remaining_));
  contiguous_ = false;
  remaining_ &= ~group_;
  return true;
}

void WarpAccess::fault() const {
  Outcome outcome = Outcome::misaligned_address;
  LaneMask faulted = 0;
  for (const unsigned lane : EachLane{remaining_}) {
    const std::uint64_t address = addresses_[lane];
    const Region region = locate(warp_, space_, address);
    if (permits(region, address)) continue;
    faulted |= lane_bit(lane);
    BadAccess::Cause cause = cause_of_fault(region, address, size_);
    if (cause != BadAccess::Cause::misaligned) outcome = Outcome::illegal_address;
    // Memcheck names the alignment first, also of a wild address.
    if (warp_.block().launch().slack != nullptr && address % size_ != 0) {
      cause = BadAccess::Cause::misaligned;
    }
    // A stray global pointer is still global, even if a constant happens to be nearest.
    const bool is_stray =
        region.space == evidence::Space::constant && space_ == ptx::StateSpace::global;
    warp_.block().machine().notify(
        &Observer::on_bad_access,
        BadAccess{warp_, instruction_, lane, cause,
                  is_stray ? evidence::Space::global : region.space, access_, size_,
                  address - region.window, region.base, region.size,
                  region.block != nullptr ? region.block : region.allocation, region.dead_frame});
  }
  throw LaunchStopped{outcome, faulted, remaining_ & ~faulted};
}

}  // namespace casebook::simulator
