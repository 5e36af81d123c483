#pragma once

#include <cstdint>

#include "simulator/checks/findings.hpp"
#include "simulator/runtime/streams/footprint.hpp"

namespace casebook::simulator {

/// An instruction or a system call of the host program that touches CUDA's memory.
struct HostTouch {
  std::uint64_t address = 0;
  std::uint64_t size = 1;
  bool writes = false;
  std::uintptr_t instruction = 0;

  ByteRange range_in(const Allocation& allocation) const {
    return {address - allocation.base, address - allocation.base + size};
  }
  /// From the instruction outwards. Only a signal handler that interrupted it can ask.
  HostStack stack() const;
};

void report_host_race(const Findings& findings, const Allocation& allocation,
                      FootprintIndex::Hit hit, bool host_writes, const HostStack& stack,
                      facts::HostRace::Cause cause);

/// The host cannot reach the address at all.
void report_bad_host_access(const Findings& findings, const DeviceMemory& memory,
                            const HostTouch& touch);

}  // namespace casebook::simulator
