#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string_view>
#include <vector>

#include "simulator/machine/instruction.hpp"
#include "simulator/machine/symbols.hpp"
#include "simulator/ptx/syntax.hpp"

namespace casebook::simulator {

inline std::string_view stem_of(std::string_view mnemonic) {
  return mnemonic.substr(0, mnemonic.find('.'));
}
/// {"wide", "s32"} for "mul.wide.s32".
std::vector<std::string_view> modifiers_of(std::string_view mnemonic);

/// Reads one instruction for an opcode's decoding function, which takes the modifiers that it
/// knows and binds the operands in order. Whatever is left over makes the instruction unsupported,
/// so nothing is ever ignored by accident. Methods throw Unsupported.
class Decoder {
 public:
  /// ld, st and cvt accept a register that is wider than their type.
  enum class Width : std::uint8_t { exact, any };

  Decoder(Symbols& symbols, const ptx::Instruction& syntax);

  /// "mul" for mul.wide.s32.
  std::string_view stem() const { return stem_of(syntax_.mnemonic); }
  /// Gives the instruction an opcode, and with it its effects.
  void mean(Opcode opcode);

  /// Whether the modifier is there, and not taken yet.
  bool has(std::string_view modifier) const;
  bool take(std::string_view modifier);
  std::vector<std::string_view> modifiers_left() const { return modifiers_; }
  /// The position in `choices` of the one that is there.
  std::optional<std::uint32_t> take_one_of(std::initializer_list<std::string_view> choices);
  std::uint32_t require_one_of(std::initializer_list<std::string_view> choices);
  /// The one that is there, as a value of an enumeration that lists them in order from `first`.
  template <typename Choice>
  Choice require_choice(Choice first, std::initializer_list<std::string_view> choices) {
    return static_cast<Choice>(static_cast<std::uint32_t>(first) + require_one_of(choices));
  }
  void take_all_starting_with(std::string_view prefix);
  /// Takes the first type that is left, and makes it the instruction's if it has none yet.
  ptx::Type take_type();
  /// For the few instructions that take bfloat16 before sm_90.
  ptx::Type take_type_or_bfloat();
  std::optional<ptx::Type> last_type() const;

  /// Each of these binds the next operand, with all its elements.
  void destination(ptx::Type type, Width width = Width::exact);
  void source(ptx::Type type, Width width = Width::exact);
  /// `{a, b, ...}`, with so many elements.
  void destinations(ptx::Type type, unsigned count);
  void sources(ptx::Type type, unsigned count);
  /// `d` or `d|p`.
  void destination_and_predicate(ptx::Type type);
  /// `[a+4]`, in Instruction::space, for an access of so many bytes.
  void address(std::uint32_t size);
  /// A register, a number, or the address of a symbol, plus Instruction::displacement.
  void source_or_symbol(ptx::Type type);

  std::size_t operands_left() const { return syntax_.operands.size() - next_operand_; }
  const ptx::Operand& peek(std::size_t ahead = 0) const;
  const ptx::Operand& take_operand();
  void add_source(Operand operand);
  std::uint32_t label(std::string_view name) const;

  Symbols& symbols() const { return symbols_; }
  std::uint32_t scope() const { return syntax_.scope; }
  void bind_guard();
  void require(bool condition) const;
  void require_all_used() const;
  [[noreturn]] void reject() const;

  Instruction instruction;

 private:
  void add_destination(const ptx::Term& term, ptx::Type type, Width width);
  Operand resolve(const ptx::Term& term, ptx::Type type, Width width);
  [[noreturn]] void reject_name(std::string_view name) const;

  Symbols& symbols_;
  const ptx::Instruction& syntax_;
  std::vector<std::string_view> modifiers_;
  std::size_t next_operand_ = 0;
};

}  // namespace casebook::simulator
