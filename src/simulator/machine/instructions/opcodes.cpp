#include "simulator/machine/instructions/opcodes.hpp"

#include <unordered_map>

namespace casebook::simulator {
namespace {

using OpcodeIndex = std::unordered_multimap<std::string_view, const Opcode*>;

OpcodeIndex index_opcodes() {
  OpcodeIndex index;
  for (const auto family :
       {atomic_opcodes, barrier_opcodes, bit_opcodes, compare_opcodes, control_opcodes,
        convert_opcodes, float_opcodes, half_opcodes, integer_opcodes, load_store_opcodes,
        move_opcodes, packed_opcodes, warp_sync_opcodes}) {
    for (const Opcode& opcode : family()) index.emplace(opcode.name, &opcode);
  }
  return index;
}

Domain domain_of(std::optional<ptx::Type> type) {
  if (!type) return Domain::any;
  if (type->is_half()) return Domain::half;
  return type->is_float() ? Domain::floating : Domain::integer;
}

}  // namespace

const Opcode* find_opcode(std::string_view name, std::optional<ptx::Type> type) {
  // Never destroyed: a static object's destructor in the host program may still launch a kernel.
  static const OpcodeIndex& index = *new OpcodeIndex(index_opcodes());
  const auto [first, last] = index.equal_range(name);
  for (auto row = first; row != last; ++row) {
    if (row->second->domain == Domain::any || row->second->domain == domain_of(type))
      return row->second;
  }
  return nullptr;
}

}  // namespace casebook::simulator
