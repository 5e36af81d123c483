#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "simulator/tracer/program.hpp"
#include "simulator/tracer/tapes.hpp"

namespace casebook::simulator::tracer {

using ValueId = std::uint32_t;

enum class Operation : std::uint8_t {
  unknown,
  literal,
  special,    ///< threadIdx.x or the like
  parameter,  ///< of the kernel; `origin` is its offset
  frame,      ///< the address of a call's local variables

  // These pass their one input on.
  copy,
  rebase,    ///< the same address in another space
  skipped,   ///< after rounds of a loop that the tape has dropped
  stored,    ///< to the generic address `origin`
  loaded,    ///< from there; it has its input once it is linked to the store
  shuffled,  ///< from the lane `origin`; likewise

  add,
  subtract,
  multiply,
  multiply_high,
  divide,
  remainder,
  shift_left,
  shift_right,
  bit_and,
  negate,
  bit_not,
  bit_xor,
  minimum,
  maximum,
  absolute,
  extend,
  narrow,
  to_integer,
  to_float,
  compare,
  pieces,  ///< made of bytes of its inputs
  other,
  test,     ///< a branch reads its input
  updated,  ///< an atomic leaves it at `origin`; its bits are not known
  written,  ///< the host's write that is number `origin` of the log, or one that was not traced
};

/// What a value is to the source.
enum class Role : std::uint8_t {
  temporary,
  assigned,
  argument,
  returned,
  read,  ///< from a variable in memory, or after dropped rounds: it has the name, and sets nothing
  address,  ///< of an access
};

/// Where and when a value was made.
struct Spot {
  Thread thread;
  const Instruction* instruction = nullptr;
  const CallRecord* call = nullptr;
  Where where;
  Time time;
};

/// One value that a thread computed.
struct Value {
  Operation operation = Operation::unknown;
  /// Signedness counts only for operations that depend on it; for `extend` it is the input's.
  ptx::Type type;
  std::uint64_t bits = 0;
  std::vector<ValueId> inputs;
  Spot spot;

  std::optional<ValueId> guard;    ///< the test that let it be made
  std::optional<ValueId> chooser;  ///< the test that chose it among the values of several paths
  std::optional<ValueId> address;  ///< of a load or a store
  std::optional<ValueId> writer;   ///< of a load's bytes, also if it wrote others or it is the host
  std::uint64_t origin = 0;

  Role role = Role::temporary;
  std::string name;
  Id declared_type = none;
  Scope scope;  ///< of its variable

  bool is_address = false;
  bool is_split = false;  ///< its upper part is used on its own, so it is two values in one
  bool is_linked = false;

  unsigned width() const { return 8U * type.bytes; }
  std::int64_t integer(bool as_signed) const;
  /// Its bits as a float of its width.
  double real() const;
  bool passes_on() const {
    return operation >= Operation::copy && operation <= Operation::shuffled && !inputs.empty();
  }
};

/// The data flow of some threads. Nothing feeds itself, but an input may have been added later.
class ValueGraph {
 public:
  /// Cuts the bits to the type, and works out whether the value is an address.
  ValueId add(Value value);
  ValueId literal(ptx::Type type, std::uint64_t bits, const Spot& spot);
  /// The value as an integer of that many bytes.
  ValueId resized(ValueId id, std::uint8_t bytes, bool is_signed, const Spot& spot);

  Value& operator[](ValueId id) { return values_[id]; }
  const Value& operator[](ValueId id) const { return values_[id]; }
  ValueId size() const { return static_cast<ValueId>(values_.size()); }

  /// All that feeds `root`, each after its inputs.
  std::vector<ValueId> feeding(ValueId root) const;
  /// The value that an unnamed copy stands for.
  ValueId behind_copies(ValueId id) const;
  /// The same, also past the variables that held it.
  ValueId behind_names(ValueId id) const;

 private:
  std::deque<Value> values_;
};

ptx::Type integer_type(std::uint8_t bytes, bool is_signed);

}  // namespace casebook::simulator::tracer
