#include "simulator/checks/phrases.hpp"

#include <fmt/format.h>

#include <cctype>

#include "evidence/names.hpp"
#include "simulator/machine/machine.hpp"
#include "support/text.hpp"

namespace casebook::simulator::phrases {
namespace {

/// A function's static variable is mangled with the function: "f(int)::tile".
std::string variable_name(std::string_view symbol) {
  const std::string name = demangle(symbol);
  return name.substr(name.rfind(':') + 1);
}

}  // namespace

std::string space(evidence::Space space) { return fmt::format("__{}__", evidence::name_of(space)); }

std::string_view verb(evidence::Access access) {
  if (access == evidence::Access::atomic) return "atomically updates";
  return access == evidence::Access::read ? "reads" : "writes";
}

std::string thread(const Index3& thread, const Index3& block) {
  return fmt::format("thread {} of block {}", evidence::format_index(thread),
                     evidence::format_index(block));
}

std::string threads(std::span<const LaneMask> lanes_by_warp) {
  constexpr unsigned ranges_shown = 4;
  const auto includes = [&](std::size_t number) {
    return number / warp_size < lanes_by_warp.size() &&
           has_lane(lanes_by_warp[number / warp_size], number % warp_size);
  };
  std::string list;
  unsigned ranges = 0;
  std::size_t count = 0;
  for (std::size_t last = 0; last < lanes_by_warp.size() * warp_size; ++last) {
    if (!includes(last)) continue;
    const std::size_t first = last;
    while (includes(last + 1)) ++last;
    count += last + 1 - first;
    if (++ranges > ranges_shown) continue;
    list += fmt::format("{}{}", ranges > 1 ? ", " : "", first);
    if (last != first) list += fmt::format("-{}", last);
  }
  if (ranges > ranges_shown) list += fmt::format(", ... ({} in all)", count);
  return (count == 1 ? "thread " : "threads ") + list;
}

std::string allocation(const Allocation& allocation) {
  using Kind = Allocation::Kind;
  const std::string size = counted(allocation.size, "byte");
  switch (allocation.kind) {
    case Kind::device:
      return "an allocation of " + size;
    case Kind::managed:
      return "a managed allocation of " + size;
    case Kind::pinned:
    case Kind::registered:
      return "a pinned host buffer of " + size;
    case Kind::heap:
      return "a device heap allocation of " + size;
    case Kind::variable:
      return fmt::format("the __device__ variable {} ({})", variable_name(allocation.name), size);
    case Kind::constant:
      return fmt::format("the __constant__ variable {} ({})", variable_name(allocation.name), size);
    case Kind::parameters:
      break;
  }
  return fmt::format("the kernel's parameters ({})", size);
}

std::string shared_object(const Launch& launch, std::uint64_t address) {
  const std::vector<SharedVariable>& variables = launch.kernel->module->shared_variables();
  const std::uint64_t slot = address / address_space::shared_slot_size;
  if (slot >= variables.size()) return "the block's shared memory";
  if (slot == 0) {
    return fmt::format("the launch's dynamic shared memory ({})",
                       counted(launch.dynamic_shared_bytes, "byte"));
  }
  return fmt::format("the __shared__ variable {} ({})", variable_name(variables[slot].name),
                     counted(variables[slot].size, "byte"));
}

std::string allocation_byte(const Allocation& whole, std::uint64_t offset) {
  return fmt::format("byte {} of {}", offset, allocation(whole));
}

std::string shared_byte(const Launch& launch, std::uint64_t address) {
  const std::uint64_t slot = address / address_space::shared_slot_size;
  return fmt::format("byte {} of {}", address - address_space::shared_slot_base(slot),
                     shared_object(launch, address));
}

std::string variable_at(const Block& block, std::uint64_t address) {
  const std::vector<SharedVariable>& variables = block.launch().kernel->module->shared_variables();
  const std::uint64_t slot = address / address_space::shared_slot_size;
  if (slot != 0 && slot < variables.size() && address == address_space::shared_slot_base(slot)) {
    return variable_name(variables[slot].name);
  }
  const Allocation* found = block.machine().memory().find(address);
  return found != nullptr && found->base == address ? variable_name(found->name) : "";
}

std::string capitalised(std::string text) {
  if (!text.empty()) text[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(text[0])));
  return text;
}

}  // namespace casebook::simulator::phrases
