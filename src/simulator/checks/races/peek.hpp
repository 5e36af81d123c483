#pragma once

#include <cstdint>
#include <initializer_list>
#include <span>

#include "simulator/checks/races/read_use.hpp"

// A peek is a plain read that sees whether an atomic is needed, or with what operand. An old value
// does no harm there, since the atomic decides.
namespace casebook::simulator::races {

/// Whether code peeks beside such an atomic, as at the top of an atomicCAS loop.
bool invites_a_peek(AtomicUpdate update, evidence::Space space);

/// A bit for each AtomicUpdate.
using UpdateSet = std::uint32_t;

constexpr UpdateSet set_of(std::initializer_list<AtomicUpdate> updates) {
  UpdateSet set = 0;
  for (const AtomicUpdate update : updates) set |= 1U << static_cast<unsigned>(update);
  return set;
}

/// What a thread's code can do after a read.
struct Sequel {
  bool is_tested = false;  ///< the value may decide a branch
  /// The atomics that the value may go into, or whose running it may decide.
  UpdateSet guided = 0;
  /// All later atomics; but none if the read follows a barrier, and so looks for a finished result.
  UpdateSet pending = 0;
};

/// `calls` starts with a load, and goes on with the calls that led to it.
Sequel sequel_of(std::span<const CodePlace> calls);

}  // namespace casebook::simulator::races
