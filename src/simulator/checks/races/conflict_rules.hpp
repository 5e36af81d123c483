#pragma once

#include <cstdint>

#include "simulator/checks/races/sites.hpp"

// Which accesses to the same bytes need an order between them. PTX lets `volatile` ones overlap as
// atomics do, yet promises nothing of their order. That is enough for a flag, and not for data.
namespace casebook::simulator::races {

/// Atomic, relaxed or stronger. A library's `volatile` in global memory is taken to mean that too.
bool is_strong(const CodeSite& site, evidence::Space space);

/// Whether it reads in order to learn how far other threads have come.
bool reads_a_flag(const CodeSite& site, evidence::Space space);

enum class Conflict : std::uint8_t {
  none,
  /// An old value would do, unless the reader was told through a flag that the new one is there.
  if_announced,
  narrow_scope,  ///< they would not conflict within one block
  always,
};

/// At least one of the two writes.
Conflict conflict_between(const CodeSite& earlier, const CodeSite& later, evidence::Space space,
                          Distance distance);

}  // namespace casebook::simulator::races
