#include "simulator/machine/warp_access.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "simulator/machine/launch_stopped.hpp"
#include "simulator/machine/machine.hpp"
#include "simulator/machine/slack.hpp"

namespace casebook::simulator {
namespace {

/// For each size of access, by its logarithm: how far each lane is from lane 0 in a contiguous one.
template <typename Offset>
alignas(32) constexpr auto contiguous_steps = [] {
  std::array<Lanes<Offset>, 6> steps{};
  for (unsigned shift = 0; shift < steps.size(); ++shift) {
    for (unsigned lane = 0; lane < warp_size; ++lane) steps[shift][lane] = lane << shift;
  }
  return steps;
}();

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

/// Nearly always all lanes lie in one object, and then their addresses need not be kept.
void WarpAccess::take_first_group() {
  lacks_addresses_ = false;
  const Operand base = instruction_.operands[instruction_.destination_count];
  bool is_whole = remaining_ == all_lanes;
  if (space_ != ptx::StateSpace::shared) {
    is_whole = is_whole && base.is_wide() && take_whole_global(warp_.values<std::uint64_t>(base));
  } else if (is_whole) {
    is_whole = base.is_wide() ? take_whole_shared(warp_.values<std::uint64_t>(base))
                              : take_whole_shared(warp_.values<std::uint32_t>(base));
  }
  if (!is_whole) {
    find_addresses(base);
    return take_group();
  }
  group_ = all_lanes;
  remaining_ = 0;
  warp_.block().machine().notify_access(described());
}

[[gnu::always_inline]] inline bool WarpAccess::take_whole_global(
    const std::uint64_t* __restrict bases) {
  const Allocation* const recent = instruction_.recent_allocation;
  if (recent == nullptr || !recent->live || recent->is_read_only() || recent->size < size_ ||
      recent->blocks != nullptr)
    return false;
  const std::uint64_t shift = static_cast<std::uint64_t>(instruction_.displacement) - recent->base;
  const std::uint64_t first = bases[0] + shift;
  const std::uint64_t last = recent->size - size_;
  const std::uint64_t stride = size_;
  std::uint64_t gaps = 0;
  // The bytes, and the next warp's, arrive while the checks run.
  for (std::uint64_t line = 0; line < 4; ++line)
    __builtin_prefetch(recent->bytes + std::min(first, last) + 64 * line);
  const Lanes<std::uint64_t>& steps = contiguous_steps<std::uint64_t>[std::countr_zero(size_)];
  for (unsigned lane = 0; lane < warp_size; ++lane) {
    offsets_[lane] = bases[lane] + shift;
    gaps |= (offsets_[lane] - steps[lane]) ^ first;
  }
  std::uint64_t signs = first | (last - (first + (warp_size - 1) * stride));
  if (gaps != 0) {
    signs = 0;
    for (const std::uint64_t offset : offsets_) signs |= offset | (last - offset);
  }
  if (signs >> 63 != 0 || ((gaps | (first + recent->base)) & (stride - 1)) != 0) return false;
  region_.base = recent->base;
  region_.storage = recent->bytes;
  region_.allocation = recent;
  contiguous_ = gaps == 0;
  return true;
}

template <typename Base>
inline bool WarpAccess::take_whole_shared(const Base* __restrict bases) {
  const auto displacement = static_cast<std::uint32_t>(instruction_.displacement);
  const std::uint32_t lead = static_cast<std::uint32_t>(bases[0]) + displacement;
  const SharedRegion* const variable = warp_.block().shared_region(lead);
  if (variable == nullptr || variable->size < size_) return false;
  const std::uint32_t shift = displacement - static_cast<std::uint32_t>(variable->base);
  const auto storage_offset = static_cast<std::uint32_t>(variable->storage_offset);
  const std::uint32_t stride = size_;
  std::uint32_t highest = 0;
  std::uint32_t gaps = 0;
  const std::uint32_t first = static_cast<std::uint32_t>(bases[0]) + shift;
  const Lanes<std::uint32_t>& steps = contiguous_steps<std::uint32_t>[std::countr_zero(stride)];
  for (unsigned lane = 0; lane < warp_size; ++lane) {
    const std::uint32_t offset = static_cast<std::uint32_t>(bases[lane]) + shift;
    highest = std::max(highest, offset);
    gaps |= (offset - steps[lane]) ^ first;
    offsets_[lane] = offset + storage_offset;
  }
  if (highest > variable->size - stride || ((gaps | lead) & (stride - 1)) != 0) return false;
  region_.space = evidence::Space::shared;
  region_.base = variable->base;
  region_.storage = warp_.block().shared_storage();
  region_.storage_offset = storage_offset;
  contiguous_ = gaps == 0;
  return true;
}

void WarpAccess::find_addresses(Operand base) {
  const auto displacement = static_cast<std::uint64_t>(instruction_.displacement);
  // Shared addresses have 32 bits, however wide their register.
  const std::uint64_t kept = space_ == ptx::StateSpace::shared ? 0xffff'ffff : ~0ULL;
  const auto add_displacement = [&](const auto* __restrict bases) {
    for (unsigned lane = 0; lane < warp_size; ++lane)
      addresses_[lane] = (bases[lane] + displacement) & kept;
  };
  if (base.is_wide()) {
    add_displacement(warp_.values<std::uint64_t>(base));
  } else {
    add_displacement(warp_.values<std::uint32_t>(base));
  }
  const std::uint64_t lead = addresses_[first_lane(remaining_)];
  for (const unsigned lane : EachLane{~remaining_}) addresses_[lane] = lead;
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
