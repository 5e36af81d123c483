#pragma once

#include <unordered_map>
#include <vector>

#include "simulator/checks/races/read_use.hpp"
#include "simulator/machine/observer.hpp"
#include "simulator/runtime/streams/footprint.hpp"

namespace casebook::simulator {

/// The access, and then the calls that led to it.
std::vector<races::CodePlace> calls_of(const MemoryAccess& access);

/// A volatile read counts as that of a flag here.
Use use_by(const Instruction& instruction, evidence::Access access);

/// What a kernel's access means to other streams and to the host.
class KernelUses {
 public:
  Use of(const MemoryAccess& access);
  /// Whether the code goes by the value that it reads, as by that of a flag or a lock.
  bool reads_a_flag(const MemoryAccess& access);

 private:
  races::ReadUse read_use_of(const MemoryAccess& access);

  std::unordered_map<const Instruction*, races::ReadUse> read_uses_;
};

}  // namespace casebook::simulator
