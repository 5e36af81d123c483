#include "simulator/checks/memory_objects.hpp"

#include "simulator/machine/machine.hpp"

namespace casebook::simulator {
namespace {

/// A function's static variable is mangled with the function: "f(int)::tile".
std::string variable_name(std::string_view symbol) {
  const std::string name = demangle(symbol);
  return name.substr(name.rfind(':') + 1);
}

MemoryObject::Kind object_kind(Allocation::Kind kind) {
  switch (kind) {
    case Allocation::Kind::device:
      return MemoryObject::Kind::device;
    case Allocation::Kind::managed:
      return MemoryObject::Kind::managed;
    case Allocation::Kind::pinned:
    case Allocation::Kind::registered:
      return MemoryObject::Kind::pinned;
    case Allocation::Kind::heap:
      return MemoryObject::Kind::heap;
    case Allocation::Kind::variable:
      return MemoryObject::Kind::device_variable;
    case Allocation::Kind::constant:
      return MemoryObject::Kind::constant_variable;
    case Allocation::Kind::pool_block:
      return MemoryObject::Kind::pool_block;
    case Allocation::Kind::parameters:
      break;
  }
  return MemoryObject::Kind::parameters;
}

}  // namespace

MemoryObject object_of(const Allocation& allocation, const Symbolize& symbolize) {
  const auto frames_of = [&](const CallSite& call) {
    return call.device.empty() ? symbolize(call.host) : call.device;
  };
  return {.kind = object_kind(allocation.kind),
          .base = allocation.base,
          .size = allocation.size,
          .name = variable_name(allocation.name),
          .is_freed = !allocation.live,
          .allocated = frames_of(allocation.allocated),
          .released = allocation.live ? evidence::Frames() : frames_of(allocation.released)};
}

MemoryObject shared_object(const Launch& launch, std::uint64_t address) {
  const std::vector<SharedVariable>& variables = launch.kernel->module->shared_variables();
  const std::uint64_t slot = address / address_space::shared_slot_size;
  const std::uint64_t base = address_space::shared_slot_base(slot);
  if (slot >= variables.size()) return {MemoryObject::Kind::other_shared, base};
  if (slot == 0) return {MemoryObject::Kind::dynamic_shared, base, launch.dynamic_shared_bytes};
  return {MemoryObject::Kind::shared_variable, base + variables[slot].skew(), variables[slot].size,
          variable_name(variables[slot].name)};
}

std::optional<evidence::facts::SharedPacking> packing_at(const Launch& launch,
                                                         std::uint64_t address) {
  const std::vector<SharedVariable>& variables = launch.kernel->module->shared_variables();
  const SharedVariable& variable = variables.at(address / address_space::shared_slot_size);
  if (variable.skew() == 0) return std::nullopt;
  return evidence::facts::SharedPacking{
      variable.alignment, variable.packed_offset,
      shared_object(launch, address_space::shared_slot_base(variable.previous_slot))};
}

}  // namespace casebook::simulator
