#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "evidence/facts/value_slice.hpp"
#include "simulator/trace/value_graph.hpp"

namespace casebook::simulator::trace {

/// The values on the way to an address that are not what unbounded integers would have given.
struct Blame {
  std::map<ValueId, evidence::facts::Damage> damaged;
  std::int64_t address_error = 0;  ///< added to the address, it undoes the losses
};

enum class Suspicion : std::uint8_t {
  /// Every loss counts. For when the address that results can be checked.
  any_loss,
  /// Only losses that no correct program has: none that negative offsets or hashing would explain.
  plain_mistakes,
};

/// Recomputes the address with integers that do not wrap, narrow or saturate.
Blame find_losses(const ValueGraph& graph, ValueId address, Suspicion suspicion);

/// PTX adds and multiplies without a sign: it is what uses a value that shows whether it has one.
std::vector<bool> signedness_by_use(const ValueGraph& graph, ValueId address);

}  // namespace casebook::simulator::trace
