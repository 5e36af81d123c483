#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "simulator/machine/lanes.hpp"
#include "simulator/ptx/syntax.hpp"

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

  bool is_wide() const { return bytes == 8; }
};

/// `.volatile` counts as relaxed.
enum class Ordering : std::uint8_t { weak, relaxed, acquire, release, acquire_release };
enum class Scope : std::uint8_t { block, device };
enum class Rounding : std::uint8_t { nearest, zero, down, up };

/// A decoded instruction.
struct Instruction {
  static constexpr std::size_t max_operands = 6;

  Handler execute = nullptr;
  /// Its place in the order that lets diverged lanes meet again: see flow_order.hpp.
  std::uint32_t rank = 0;
  /// Whether it can change which lanes run next.
  bool steers = false;
  bool guarded = false;
  Operand guard;

  /// Destinations, then sources, in PTX's order with vectors flattened. An address is one source,
  /// its base; a named parameter has none.
  std::array<Operand, max_operands> operands{};
  std::uint8_t destination_count = 0;
  std::uint8_t operand_count = 0;

  ptx::Type type;         ///< the last in the mnemonic, or for cvt and set the destination's
  ptx::Type source_type;  ///< for cvt and set

  /// Added to an address's base. For a named parameter: its offset among the launch's parameters,
  /// or in the call's parameter area.
  std::int64_t displacement = 0;
  enum class Named : std::uint8_t { no, kernel_parameter, frame_parameter } named = Named::no;
  ptx::StateSpace space = ptx::StateSpace::generic;
  std::uint8_t elements = 1;  ///< of a vector access
  Ordering ordering = Ordering::weak;
  Scope scope = Scope::device;
  /// Where its last global access went; the next one usually goes there too.
  mutable const Allocation* recent_allocation = nullptr;

  Rounding rounding = Rounding::nearest;
  bool flushes_subnormals = false;
  bool saturates = false;
  /// What else the handler needs: a branch's target, an index into Function::calls, a mode.
  std::uint32_t detail = 0;

  const ptx::Instruction* syntax = nullptr;

  /// "mul" for mul.wide.s32.
  std::string_view opcode() const { return syntax->mnemonic.substr(0, syntax->mnemonic.find('.')); }
  bool has_modifier(std::string_view modifier) const;
  std::span<const Operand> destinations() const { return {operands.data(), destination_count}; }
  std::span<const Operand> sources() const {
    return {operands.data() + destination_count, operands.data() + operand_count};
  }
};

}  // namespace casebook::simulator
