#pragma once

#include <optional>
#include <unordered_map>

#include "simulator/trace/value_graph.hpp"

namespace casebook::simulator::trace {

/// Undoes the optimiser's rewrites of integer arithmetic: shifts that stand for a multiplication
/// or a cast, and multiplications that stand for a division. Each is checked against the real bits.
class Idioms {
 public:
  explicit Idioms(ValueGraph& graph) : graph_(graph) {}

  /// Adds the value to the graph, in the form that the source most likely had.
  ValueId add(Value value);

 private:
  std::optional<std::int64_t> literal_of(ValueId id) const;
  std::optional<ValueId> unshifted(ValueId id, unsigned depth);
  ValueId cast_and_scale(ValueId wide, bool is_signed, unsigned shift, const Value& result);
  std::optional<ValueId> as_signed_cast(const Value& value);
  std::optional<ValueId> as_unsigned_cast(const Value& value);
  std::optional<ValueId> as_division(const Value& value);
  std::optional<ValueId> as_remainder(const Value& value);
  std::optional<bool> signedness_of_quotient(ValueId quotient, ValueId dividend,
                                             unsigned depth) const;

  ValueGraph& graph_;
  std::unordered_map<ValueId, std::optional<ValueId>> unshifted_;
};

}  // namespace casebook::simulator::trace
