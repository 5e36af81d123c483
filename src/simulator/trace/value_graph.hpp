#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "evidence/facts/value_slice.hpp"
#include "simulator/trace/tape.hpp"

namespace casebook::simulator::trace {

using evidence::facts::Operation;
using evidence::facts::ValueId;

/// One value that a thread computed, while the machine that ran it is still there to ask.
struct Value {
  Operation operation = Operation::unknown;
  /// Signedness counts only for operations that depend on it; for `extend` it is the input's.
  ptx::Type type;
  std::uint64_t bits = 0;
  std::vector<ValueId> inputs;
  ProgramPoint place;
  std::string label;         ///< the name of a special register, or of an `other` operation
  std::uint64_t origin = 0;  ///< a parameter's offset, or the generic address of a load
  std::optional<evidence::facts::Comparison> test;  ///< of a predicate, and a select that reads it
  bool is_address = false;
  bool is_split = false;  ///< its upper part is used on its own, so it is two values in one

  unsigned width() const { return 8U * type.bytes; }
  evidence::facts::Number number(bool as_signed = true) const;
  std::int64_t integer(bool as_signed) const { return number().integer(as_signed); }
  double real() const { return number().real(); }
};

/// The data flow of one thread. A value's inputs come before it.
class ValueGraph {
 public:
  /// Cuts the bits to the type, and works out whether the value is an address.
  ValueId add(Value value);
  ValueId literal(ptx::Type type, std::uint64_t bits);
  /// The value as an integer of that many bytes.
  ValueId resized(ValueId id, std::uint8_t bytes, bool is_signed, ProgramPoint place);

  Value& operator[](ValueId id) { return values_[id]; }
  const Value& operator[](ValueId id) const { return values_[id]; }
  /// Whether each value up to `root` feeds it.
  std::vector<bool> feeding(ValueId root) const;

 private:
  std::deque<Value> values_;
};

ptx::Type integer_type(std::uint8_t bytes, bool is_signed);

}  // namespace casebook::simulator::trace
