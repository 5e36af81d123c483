#pragma once

#include <cstdint>

#include "simulator/checks/undefined/call_shadow.hpp"
#include "simulator/checks/undefined/sites.hpp"

// Shadows on their way between registers and memory, before the instruction runs.
namespace casebook::simulator::undefined {

/// Where an access goes: each lane to its offset plus `shift`.
struct Target {
  ShadowMemory& memory;
  const Lanes<std::uint64_t>& offsets;
  std::uint64_t shift = 0;
  /// Both null for parameters, whose undefined bytes all have an origin.
  const MemoryAccess* access = nullptr;
  const ObjectShadow* object = nullptr;
};

/// Some lanes of the running strand, at an instruction that accesses memory.
struct Transfer {
  const Warp& warp;
  const Instruction& instruction;
  LaneMask lanes;
  CallShadow& call;
  Sites& sites;

  void load(const Target& target) const;
  void store(const Target& target) const;
  void update(const Target& target) const;
  /// printf reads its arguments.
  void print(const Target& target, std::uint32_t size) const;
  /// A store or an atomic goes to global memory.
  void publish() const;

 private:
  /// Bytes that nothing has written get their origin here.
  Shadow read(const Target& target, unsigned lane, std::uint64_t offset, std::uint32_t size) const;
  Shadow source(std::size_t index, unsigned lane) const;
};

}  // namespace casebook::simulator::undefined
