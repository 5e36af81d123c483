#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "evidence/facts/memory_object.hpp"
#include "evidence/frame.hpp"
#include "evidence/trace.hpp"

namespace casebook::evidence::facts {

using ValueId = std::uint32_t;

/// What made a value, in the terms of the source rather than of PTX.
enum class Operation : std::uint8_t {
  // With no inputs.
  literal,
  special,    ///< threadIdx.x or the like
  parameter,  ///< of the kernel
  loaded,     ///< from global, shared or constant memory
  frame,      ///< the address of a call's local variables
  omitted,    ///< its inputs did not fit the slice
  unknown,

  // With two.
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
  multiply_high,

  // With one.
  negate,
  bit_not,
  absolute,
  extend,
  narrow,
  to_integer,
  to_float,
  select,   ///< its input is the one chosen
  rebase,   ///< the same address in another space
  skipped,  ///< its input, after rounds of a loop that were not recorded

  // With any number.
  minimum,
  maximum,
  other,
};

/// Whether a slice may hold the operation with that many inputs.
bool can_take(Operation operation, std::size_t inputs);

/// Bits, and how the code that uses them reads them.
struct Number {
  ValueType type = ValueType::signed_integer;
  std::uint8_t width = 32;
  std::uint64_t bits = 0;

  /// The number that its bits stand for, modulo 2^64.
  std::int64_t integer(bool as_signed) const;
  double real() const;
  /// Even in unsigned arithmetic, such a value is far likelier to be -5 than 4294967291.
  bool is_small_negative() const { return integer(true) < 0 && integer(true) > -(1 << 24); }
};

/// The test that made a select choose as it did.
struct Comparison {
  enum class Relation : std::uint8_t { equal, unequal, less, at_most, greater, at_least };

  Relation relation = Relation::equal;
  Number left;
  Number right;
  bool holds = false;
};

/// A value is not what unbounded integers would have given.
struct Damage {
  std::uint64_t true_bits = 0;  ///< as a signed 64-bit integer
  /// Set where bits were lost; empty where the inputs were already wrong.
  std::optional<OriginKind> loss;
  bool is_signed = true;
};

struct Load {
  std::uint64_t address = 0;            ///< within its space
  std::optional<std::uint32_t> object;  ///< of ValueSlice::objects
};

/// A frame, without a copy of its function's name, which for a template can run to kilobytes.
struct Line {
  std::uint32_t scope = 0;  ///< of ValueSlice::scopes
  int number = 0;

  bool operator==(const Line&) const = default;
  bool operator<(Line other) const {
    return std::pair(scope, number) < std::pair(other.scope, other.number);
  }
};

/// One value that the thread computed.
struct Value {
  Operation operation = Operation::unknown;
  Number number;  ///< never of the type `address`, since an address is read with a sign or without
  bool is_address = false;
  std::vector<ValueId> inputs;
  std::optional<std::uint32_t> stack;  ///< of ValueSlice::stacks
  std::uint32_t instruction = 0;       ///< equal for the rounds of a loop; 0 for none
  /// Of a parameter, a special register, a variable's address, or an `other` operation.
  std::string name;
  std::optional<Damage> damage;
  std::optional<Comparison> test;
  std::optional<Load> load;
  /// For a parameter that is narrowed: the kernel's lines that name it, in rising order.
  std::vector<int> named_on;

  std::optional<OriginKind> loss() const { return damage ? damage->loss : std::nullopt; }
};

/// A source line that is one assignment to a variable, and how its right-hand side is built.
struct Assignment {
  Line line;
  std::string variable;
  bool declares_pointer = false;
  std::vector<Operation> operators;
  std::uint32_t calls = 0;
  bool is_load = false;  ///< it is one subscript
};

/// The part of a thread's data flow that feeds one value.
struct ValueSlice {
  static constexpr std::size_t most_values = 2048;
  static constexpr std::size_t most_inputs = 16;
  static constexpr std::size_t longest_name = 256;
  /// Of all the stacks, with each frame's names written out.
  static constexpr std::size_t most_stack_bytes = std::size_t{16} << 20;

  std::vector<Value> values;              ///< inputs come first, and the result is the last
  Frames scopes;                          ///< each function with its file
  std::vector<std::vector<Line>> stacks;  ///< innermost first
  std::vector<MemoryObject> objects;
  std::vector<Assignment> assignments;
  Line kernel;             ///< where its name stands
  std::uint32_t user = 0;  ///< the stack of the instruction that uses the result

  ValueId result() const { return static_cast<ValueId>(values.size() - 1); }
  Frame frame_of(Line line) const;
  Frames frames_of(std::uint32_t stack) const;
};

/// What a frame counts towards ValueSlice::most_stack_bytes.
std::size_t bytes_of(const Frame& frame);

/// Throws InputError unless every number in the slice refers to something, each operation has its
/// inputs before it, and the limits are kept. Whatever reads a slice may rely on that.
void validate(const ValueSlice& slice);

}  // namespace casebook::evidence::facts
