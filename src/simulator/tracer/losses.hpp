#pragma once

#include <cstdint>
#include <map>
#include <optional>

#include "evidence/trace.hpp"
#include "simulator/tracer/value_graph.hpp"

namespace casebook::simulator::tracer {

/// A value is not what unbounded integers would have given.
struct Damage {
  std::int64_t true_value = 0;
  /// Set where bits were lost; empty where the inputs were already wrong.
  std::optional<evidence::OriginKind> loss;
  bool is_signed = true;
};

/// The values on the way to another that are damaged.
struct Blame {
  std::map<ValueId, Damage> damaged;
  std::int64_t error = 0;  ///< added to that value, it undoes the losses

  bool has_loss() const;
};

enum class Suspicion : std::uint8_t {
  /// Every loss counts. For when the address that results can be checked.
  any_loss,
  /// Only losses that no correct program has: none that negative offsets or hashing would explain.
  plain_mistakes,
};

/// Recomputes the value with integers that do not wrap, narrow or saturate.
Blame find_losses(const ValueGraph& graph, const Program& program, ValueId root, bool is_signed,
                  Suspicion suspicion);

}  // namespace casebook::simulator::tracer
