#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>

#include "simulator/machine/lanes.hpp"
#include "simulator/machine/modifiers.hpp"
#include "simulator/machine/opcode.hpp"
#include "simulator/ptx/state_space.hpp"
#include "simulator/ptx/type.hpp"

namespace casebook::simulator {

class Warp;
struct Allocation;
struct Instruction;

/// Executes an instruction for the given lanes of the warp's running strand.
using Handler = void (*)(Warp&, const Instruction&, LaneMask);

/// Every operand is 32 values in a bank: 8 bytes each if it is 64 bits wide, else 4.
struct Operand {
  enum class Bank : std::uint8_t {
    registers,  ///< of the running call; `offset` identifies a register within its function
    constants,  ///< literals, and the addresses of variables and functions
    specials,   ///< %tid.x and its kin
  };

  std::uint32_t offset = 0;
  Bank bank = Bank::constants;
  std::uint8_t bytes = 0;  ///< as declared; 1 for a predicate, which holds 0 or 1; 0 if absent
  bool negated = false;
  bool is_symbol = false;  ///< it stands for the address of a variable or a function

  bool is_wide() const { return bytes == 8; }
};

/// The name of an instruction's row, such as "popc", for a reader. It cannot be compared: what an
/// instruction does is in its other members.
class DisplayName {
 public:
  DisplayName() = default;
  explicit DisplayName(const char* name) : name_(name) {}
  std::string shown() const { return name_; }

 private:
  const char* name_ = "";
};

/// An instruction, decoded once. It keeps nothing of its text.
struct Instruction {
  /// Only one whose meeting is Meeting::matrix can have more.
  static constexpr std::size_t max_operands = 6;

  Handler execute = nullptr;
  /// Its place in the order that lets diverged lanes meet again: see flow_order.hpp.
  std::uint32_t rank = 0;
  /// So many instructions from here on only compute, and so many of the first of them are settled.
  std::uint32_t straight_run = 0;
  std::uint32_t settled_run = 0;
  /// Its results are the same in every block of a launch, and nothing else writes their registers.
  bool is_settled = false;
  Effects effects;  ///< those of its opcode
  Opcode opcode = Opcode::unsupported;
  bool guarded = false;

  std::uint8_t destination_count = 0;
  std::uint8_t operand_count = 0;
  ptx::Type type;         ///< the first in the mnemonic: for cvt and set, the destination's
  ptx::Type source_type;  ///< for a conversion or a comparison
  Operand guard;
  /// Destinations, then sources, in PTX's order with vectors flattened. An address is one source,
  /// its base; a named parameter has none.
  std::array<Operand, max_operands> operands{};
  /// Null unless there are more than `operands` holds, which then has the first of them.
  const Operand* long_operand_list = nullptr;

  /// Added to an address's base. For a named parameter: its offset among the launch's parameters,
  /// or in the call's parameter area.
  std::int64_t displacement = 0;
  /// Where its last global access went; the next one usually goes there too.
  mutable const Allocation* recent_allocation = nullptr;
  enum class Named : std::uint8_t { no, kernel_parameter, frame_parameter } named = Named::no;
  ptx::StateSpace space = ptx::StateSpace::generic;
  std::uint8_t elements = 1;  ///< of a vector access
  Ordering ordering = Ordering::weak;
  bool is_volatile = false;  ///< then its ordering is relaxed
  Scope scope = Scope::device;
  bool is_system_wide = false;  ///< `.sys`, which takes in the host
  AtomicUpdate update = AtomicUpdate::none;

  Rounding rounding = Rounding::nearest;
  bool rounds_to_integer = false;  ///< a conversion does, whatever its destination's type
  bool flushes_subnormals = false;
  bool saturates = false;
  bool rectifies = false;      ///< `.relu`: a negative result becomes 0
  bool stays_finite = false;   ///< `.satfinite`
  bool passes_on_nan = false;  ///< a minimum or maximum does, with `.NaN`
  ProductPart product = ProductPart::low;
  bool reads_carry = false;
  bool writes_carry = false;
  Comparison comparison = Comparison::none;
  Combiner combiner = Combiner::none;

  BarrierForm barrier;
  Meeting meeting = Meeting::none;

  /// For the machine alone: a branch's target, an index into a table of the function, a shift.
  std::uint32_t detail = 0;
  /// Its place in the source, which Function::frames_at looks up; negative if it has none.
  std::int32_t location = -1;
  DisplayName name;

  std::span<const Operand> all_operands() const {
    return {long_operand_list != nullptr ? long_operand_list : operands.data(), operand_count};
  }
  std::span<const Operand> destinations() const { return all_operands().first(destination_count); }
  std::span<const Operand> sources() const { return all_operands().subspan(destination_count); }
  /// Whether that one of its sources is the base of the address that it accesses.
  bool is_address(std::size_t source) const {
    return source == 0 && effects.memory && named == Named::no;
  }
  /// In bytes, for one lane of a load, a store or an atomic.
  std::uint32_t access_size() const { return type.bytes * elements; }
  /// What a store writes, an element each.
  std::span<const Operand> stored_values() const { return sources().last(elements); }
};

}  // namespace casebook::simulator
