#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "evidence/trace.hpp"
#include "simulator/trace/value_graph.hpp"

namespace casebook::simulator::trace {

/// A value on the way to the address that is not what unbounded integers would have given.
struct Damage {
  std::string true_value;
  /// Set where bits were lost; empty where the inputs were already wrong.
  std::optional<evidence::OriginKind> loss;
  bool is_signed = true;
};

struct Blame {
  std::map<ValueId, Damage> damaged;
  std::int64_t address_error = 0;  ///< added to the address, it undoes the losses

  std::optional<evidence::OriginKind> loss_at(ValueId id) const {
    const auto found = damaged.find(id);
    return found != damaged.end() ? found->second.loss : std::nullopt;
  }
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
