#include "simulator/machine/decoder.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "simulator/machine/launch.hpp"
#include "simulator/machine/literal.hpp"

namespace casebook::simulator {

using Shape = ptx::Operand::Shape;

std::vector<std::string_view> modifiers_of(std::string_view mnemonic) {
  std::vector<std::string_view> modifiers;
  for (std::size_t dot = mnemonic.find('.'); dot != std::string_view::npos;
       dot = mnemonic.find('.', dot + 1)) {
    const std::string_view rest = mnemonic.substr(dot + 1);
    modifiers.push_back(rest.substr(0, rest.find_first_of(". \t\r\n")));
  }
  return modifiers;
}

Decoder::Decoder(Symbols& symbols, const ptx::Instruction& syntax)
    : instruction{.location = syntax.location},
      symbols_(symbols),
      syntax_(syntax),
      modifiers_(modifiers_of(syntax.mnemonic)) {}

void Decoder::mean(Opcode opcode) {
  instruction.opcode = opcode;
  instruction.effects = effects_of(opcode);
}

bool Decoder::has(std::string_view modifier) const {
  return std::find(modifiers_.begin(), modifiers_.end(), modifier) != modifiers_.end();
}

bool Decoder::take(std::string_view modifier) {
  const auto found = std::find(modifiers_.begin(), modifiers_.end(), modifier);
  if (found == modifiers_.end()) return false;
  modifiers_.erase(found);
  return true;
}

std::optional<std::uint32_t> Decoder::take_one_of(std::initializer_list<std::string_view> choices) {
  for (std::uint32_t position = 0; position < choices.size(); ++position) {
    if (take(choices.begin()[position])) return position;
  }
  return std::nullopt;
}

std::uint32_t Decoder::require_one_of(std::initializer_list<std::string_view> choices) {
  const std::optional<std::uint32_t> position = take_one_of(choices);
  if (!position) reject();
  return *position;
}

void Decoder::take_all_starting_with(std::string_view prefix) {
  std::erase_if(modifiers_,
                [prefix](std::string_view modifier) { return modifier.starts_with(prefix); });
}

ptx::Type Decoder::take_type() {
  const ptx::Type type = take_type_or_bfloat();
  require(!type.is_bfloat);
  return type;
}

ptx::Type Decoder::take_type_or_bfloat() {
  for (const std::string_view modifier : modifiers_) {
    const std::optional<ptx::Type> type = ptx::type_named(modifier);
    if (!type) continue;
    take(modifier);
    (instruction.type.bytes == 0 ? instruction.type : instruction.source_type) = *type;
    return *type;
  }
  reject();
}

std::optional<ptx::Type> Decoder::last_type() const {
  std::optional<ptx::Type> last;
  for (const std::string_view modifier : modifiers_) {
    if (const std::optional<ptx::Type> type = ptx::type_named(modifier)) last = type;
  }
  return last;
}

const ptx::Operand& Decoder::peek(std::size_t ahead) const {
  require(ahead < operands_left());
  return syntax_.operands[next_operand_ + ahead];
}

const ptx::Operand& Decoder::take_operand() {
  const ptx::Operand& operand = peek();
  require(!operand.terms.empty() || operand.shape == Shape::list);
  ++next_operand_;
  return operand;
}

Operand Decoder::resolve(const ptx::Term& term, ptx::Type type, Width width) {
  if (term.name.empty()) return symbols_.constant(literal_bits(term, type), type.bytes);
  std::optional<Operand> operand = symbols_.find_register(term.name, scope());
  if (!operand) reject_name(term.name);
  // Handlers take an operand's stride from the type, so a mismatch would read past the register.
  const bool fits =
      operand->is_wide() == (type.bytes == 8) || (width == Width::any && operand->is_wide());
  require(fits && term.bits == 0 && (!term.negated || type.is_predicate()));
  operand->negated = term.negated;
  return *operand;
}

void Decoder::add_source(Operand operand) {
  if (instruction.operand_count < Instruction::max_operands) {
    instruction.operands[instruction.operand_count++] = operand;
    return;
  }
  require(instruction.meeting == Meeting::matrix);
  std::vector<std::vector<Operand>>& lists = symbols_.function().long_operand_lists;
  if (instruction.long_operand_list == nullptr)
    lists.emplace_back(instruction.operands.begin(), instruction.operands.end());
  lists.back().push_back(operand);
  instruction.long_operand_list = lists.back().data();
  ++instruction.operand_count;
}

void Decoder::add_destination(const ptx::Term& term, ptx::Type type, Width width) {
  const Operand operand =
      term.name == "_" ? symbols_.new_register(type.bytes) : resolve(term, type, width);
  require(operand.bank == Operand::Bank::registers);
  add_source(operand);
  ++instruction.destination_count;
}

void Decoder::destination(ptx::Type type, Width width) {
  const ptx::Operand& operand = take_operand();
  require(operand.shape == Shape::scalar || operand.shape == Shape::vector);
  require(operand.terms.size() == instruction.elements);
  for (const ptx::Term& term : operand.terms) add_destination(term, type, width);
}

void Decoder::destinations(ptx::Type type, unsigned count) {
  instruction.elements = static_cast<std::uint8_t>(count);
  destination(type);
  instruction.elements = 1;
}

void Decoder::sources(ptx::Type type, unsigned count) {
  instruction.elements = static_cast<std::uint8_t>(count);
  source(type);
  instruction.elements = 1;
}

void Decoder::destination_and_predicate(ptx::Type type) {
  if (peek().shape != Shape::pair) return destination(type);
  const ptx::Operand& pair = take_operand();
  add_destination(pair.terms[0], type, Width::exact);
  add_destination(pair.terms[1], ptx::types::pred, Width::exact);
}

void Decoder::source(ptx::Type type, Width width) {
  const ptx::Operand& operand = take_operand();
  require(operand.shape == Shape::scalar || operand.shape == Shape::vector);
  require(operand.terms.size() == instruction.elements);
  for (const ptx::Term& term : operand.terms) add_source(resolve(term, type, width));
}

void Decoder::source_or_symbol(ptx::Type type) {
  const ptx::Term& term = take_operand().terms[0];
  if (term.name.empty() || symbols_.find_register(term.name, scope())) {
    return add_source(resolve(term, type, Width::exact));
  }
  const std::optional<SymbolAddress> symbol = symbols_.find_address(term.name, scope());
  if (!symbol) reject_name(term.name);
  add_source(symbol->base);
  instruction.displacement = static_cast<std::int64_t>(term.bits + symbol->displacement);
}

void Decoder::address(std::uint32_t size) {
  // No instruction reaches memory unless its row says so.
  require(instruction.effects.memory || instruction.opcode == Opcode::prefetch);
  require(peek().shape == Shape::address && peek().terms.size() == 1);
  const ptx::Term& term = take_operand().terms[0];
  std::uint64_t displacement = term.bits;
  const std::optional<ParameterSlot> parameter = symbols_.find_parameter(term.name, scope());

  if (parameter && instruction.space == ptx::StateSpace::parameter) {
    require(size <= parameter->size && displacement <= parameter->size - size);
    displacement += parameter->offset;
    instruction.named = symbols_.is_kernel_parameter(term.name, scope())
                            ? Instruction::Named::kernel_parameter
                            : Instruction::Named::frame_parameter;
  } else if (term.name.empty()) {
    add_source(symbols_.constant(0, 8));
  } else if (const std::optional<Operand> base = symbols_.find_register(term.name, scope())) {
    add_source(*base);
  } else if (const std::optional<SymbolAddress> symbol =
                 symbols_.find_address(term.name, scope())) {
    add_source(symbol->base);
    displacement += symbol->displacement;
    if (instruction.space == ptx::StateSpace::generic) instruction.space = symbol->space;
  } else {
    reject_name(term.name);
  }
  instruction.displacement = static_cast<std::int64_t>(displacement);
}

std::uint32_t Decoder::label(std::string_view name) const {
  const ptx::Label* found = symbols_.find_label(name, scope());
  if (found == nullptr) reject_name(name);
  return found->instruction;
}

void Decoder::bind_guard() {
  if (!syntax_.guard) return;
  instruction.guard = resolve(*syntax_.guard, ptx::types::pred, Width::exact);
  instruction.guarded = true;
}

void Decoder::require(bool condition) const {
  if (!condition) reject();
}

void Decoder::require_all_used() const { require(modifiers_.empty() && operands_left() == 0); }

void Decoder::reject() const {
  throw Unsupported(fmt::format("the PTX instruction {}", syntax_.mnemonic));
}

void Decoder::reject_name(std::string_view name) const {
  throw Unsupported(
      fmt::format("the operand {} of the PTX instruction {}", name, syntax_.mnemonic));
}

}  // namespace casebook::simulator
