#include "simulator/machine/region.hpp"

#include "simulator/machine/declared_blocks.hpp"
#include "simulator/machine/machine.hpp"

namespace casebook::simulator {
namespace {

Region locate_shared(const Warp& warp, std::uint64_t window, std::uint64_t address) {
  Region region{.space = evidence::Space::shared, .window = window};
  if (const SharedRegion* variable = warp.block().shared_region(address - window)) {
    region.base = variable->base;
    region.size = variable->size;
    region.storage = warp.block().shared_storage();
    region.storage_offset = variable->storage_offset;
  }
  return region;
}

Region locate_local(const Warp& warp, std::uint64_t window, std::uint64_t address) {
  address -= window;
  const std::uint64_t slot = address / address_space::local_slot_size;
  Region region{.space = evidence::Space::local,
                .window = window,
                .base = address_space::local_slot_base(slot)};
  const bool in_parameters = address >= region.base + address_space::frame_parameter_offset;

  for (Activation* call = warp.running().activation; call != nullptr; call = call->caller) {
    if (Activation::local_slot(call->serial) != slot) continue;
    region.storage = call->memory.data();
    region.lane_stride = call->lane_bytes();
    region.size =
        in_parameters ? call->function->parameter_area_bytes : call->function->local_bytes;
    if (in_parameters) {
      region.base += address_space::frame_parameter_offset;
      region.storage_offset = call->function->local_bytes;
    }
    return region;
  }

  for (const DeadFrame& frame : warp.dead_frames()) {
    if (Activation::local_slot(frame.serial) != slot) continue;
    region.dead_frame = &frame;
    region.size = frame.function->local_bytes;
  }
  // A wild index lands far from where a frame would begin in its slot.
  constexpr std::uint64_t near = 512 * 1024;
  const std::uint64_t offset = (address - region.base) % address_space::frame_parameter_offset;
  region.is_dead_frame = slot < warp.calls_made() && address >= region.base && offset < near;
  if (!region.is_dead_frame) region = {.space = evidence::Space::local, .window = window};
  return region;
}

}  // namespace

Region locate(const Warp& warp, ptx::StateSpace space, std::uint64_t address) {
  using enum ptx::StateSpace;
  const bool in_kernel = warp.running().activation->caller == nullptr;
  if (space == shared) return locate_shared(warp, 0, address);
  if (space == local || (space == parameter && !in_kernel && address < address_space::local.size)) {
    return locate_local(warp, 0, address);
  }
  if (space == generic && address_space::shared.contains(address))
    return locate_shared(warp, address_space::shared.base, address);
  if (space == generic && address_space::local.contains(address))
    return locate_local(warp, address_space::local.base, address);

  const DeviceMemory& memory = warp.block().machine().memory();
  const Allocation* allocation = memory.find(address);
  if (allocation == nullptr) allocation = memory.nearest(address);
  if (allocation == nullptr) return {};
  Region region = region_of(*allocation);
  if (allocation->blocks != nullptr) allocation->blocks->narrow(region, address);
  return region;
}

}  // namespace casebook::simulator
