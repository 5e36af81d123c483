#include "simulator/machine/slack.hpp"

#include "simulator/machine/machine.hpp"
#include "simulator/machine/parameter_layout.hpp"

namespace casebook::simulator {
namespace {

constexpr std::uint64_t device_page_bytes = 2 << 20;
constexpr std::uint64_t shared_granule_bytes = 128;
/// What other calls have left on the stack: as a pointer it is wild, and as a number huge.
constexpr std::byte stack_litter{0x6b};

/// Small allocations share a page, which stays mapped when one of them is freed. The page before an
/// allocation is nearly always another's, or the driver's.
bool is_on_a_mapped_page(const Allocation& allocation, std::uint64_t address) {
  if (!allocation.live && !allocation.is_pooled && allocation.size > device_page_bytes / 2) {
    return false;
  }
  return address - allocation.base + device_page_bytes <
         align_up(allocation.size, device_page_bytes) + device_page_bytes;
}

/// With the variables packed as on a GPU, and the whole rounded up to `granule` bytes.
bool is_in_shared_memory(const Launch& launch, const Region& nearest, std::uint64_t address,
                         std::uint64_t granule) {
  if (nearest.storage == nullptr) return false;
  Module& module = *launch.kernel->module;
  const std::uint64_t static_bytes = module.static_shared_bytes(*launch.kernel);
  const std::uint64_t dynamic_start =
      launch.dynamic_shared_bytes == 0 ? static_bytes : align_up(static_bytes, 16);
  const std::uint64_t slot = nearest.base / address_space::shared_slot_size;
  const std::uint64_t start =
      slot == 0 ? dynamic_start : module.shared_variables()[slot].packed_offset;
  return start + (address - nearest.base) <
         align_up(dynamic_start + launch.dynamic_shared_bytes, granule);
}

bool is_on_the_stack(const Launch& launch, const Region& nearest, std::uint64_t address) {
  return nearest.is_dead_frame ||
         (nearest.storage != nullptr &&
          address - nearest.base + launch.stack_bytes < nearest.size + 2 * launch.stack_bytes);
}

}  // namespace

std::byte* Slack::bytes_for(const Warp& warp, const Region& nearest, std::uint64_t address,
                            std::uint32_t size) {
  if (address % size != 0) return nullptr;
  const Launch& launch = warp.block().launch();
  const std::uint64_t within = address - nearest.window;
  const bool is_memcheck = tool_ == evidence::Tool::memcheck;
  if (nearest.space == evidence::Space::local) {
    if (!is_on_the_stack(launch, nearest, within)) return nullptr;
    stack_cell_.bytes.fill(stack_litter);
    return stack_cell_.bytes.data();
  }
  const bool is_shared = nearest.space == evidence::Space::shared;
  const bool passes = is_shared ? is_in_shared_memory(launch, nearest, within,
                                                      is_memcheck ? 1 : shared_granule_bytes)
                                : !is_memcheck && nearest.allocation != nullptr &&
                                      is_on_a_mapped_page(*nearest.allocation, within);
  if (!passes) return nullptr;
  Cell& cell = cells_[{is_shared ? warp.block().seat() : 0, within / sizeof(Cell)}];
  return cell.bytes.data() + within % sizeof(Cell);
}

}  // namespace casebook::simulator
