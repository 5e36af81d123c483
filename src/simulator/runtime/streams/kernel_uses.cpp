#include "simulator/runtime/streams/kernel_uses.hpp"

namespace casebook::simulator {

std::vector<races::CodePlace> calls_of(const MemoryAccess& access) {
  return races::calls_of(access.instruction, *access.warp.running().activation);
}

Use use_by(const Instruction& instruction, evidence::Access access) {
  const bool writes = access != evidence::Access::read;
  const bool is_strong =
      access == evidence::Access::atomic || instruction.ordering != Ordering::weak;
  if (!is_strong || instruction.scope == Scope::block) return {writes};
  return {writes,
          writes && instruction.is_volatile ? Use::Strength::only_volatile : Use::Strength::atomic};
}

Use KernelUses::of(const MemoryAccess& access) {
  Use use = use_by(access.instruction, access.access);
  if (access.instruction.is_volatile && !use.writes && read_use_of(access) == races::ReadUse::data)
    use.strength = Use::Strength::only_volatile;
  return use;
}

bool KernelUses::reads_a_flag(const MemoryAccess& access) {
  return access.access != evidence::Access::write && read_use_of(access) >= races::ReadUse::tested;
}

races::ReadUse KernelUses::read_use_of(const MemoryAccess& access) {
  const auto [known, is_new] = read_uses_.try_emplace(&access.instruction);
  if (is_new) known->second = races::use_of_read(calls_of(access));
  return known->second;
}

}  // namespace casebook::simulator
