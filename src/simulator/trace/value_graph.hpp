#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <vector>

#include "simulator/trace/tape.hpp"

namespace casebook::simulator::trace {

using ValueId = std::uint32_t;

enum class Operation : std::uint8_t {
  // With no inputs.
  literal,
  special,    ///< `label` is "threadIdx.x" or the like
  parameter,  ///< of the kernel; `origin` is its offset
  loaded,     ///< from global, shared or constant memory; `origin` is the generic address
  frame,      ///< the address of a call's local variables
  unknown,

  add,
  subtract,
  multiply,
  divide,
  remainder,
  shift_left,
  shift_right,
  bit_and,
  bit_or,
  bit_xor,
  negate,
  bit_not,
  minimum,
  maximum,
  absolute,
  multiply_high,
  extend,
  narrow,
  to_integer,
  to_float,
  select,   ///< its input is the one chosen; `label` says why
  rebase,   ///< the same address in another space
  skipped,  ///< its input, after rounds of a loop that the tape has dropped
  other,    ///< `label` is the opcode
};

/// One value that a thread computed.
struct Value {
  Operation operation = Operation::unknown;
  /// Signedness counts only for operations that depend on it; for `extend` it is the input's.
  ptx::Type type;
  std::uint64_t bits = 0;
  std::vector<ValueId> inputs;
  ProgramPoint place;
  std::string label;
  std::uint64_t origin = 0;
  bool is_address = false;
  bool is_split = false;  ///< its upper part is used on its own, so it is two values in one

  unsigned width() const { return 8U * type.bytes; }
  /// The number that its bits stand for, modulo 2^64.
  std::int64_t integer(bool as_signed) const;
  double real() const;
  /// Even in unsigned arithmetic, such a value is far likelier to be -5 than 4294967291.
  bool is_small_negative() const { return integer(true) < 0 && integer(true) > -(1 << 24); }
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
