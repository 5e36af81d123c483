#include "simulator/machine/symbols.hpp"

#include <algorithm>
#include <cstring>

#include "simulator/machine/machine.hpp"
#include "simulator/machine/parameter_layout.hpp"
#include "simulator/machine/special_registers.hpp"

namespace casebook::simulator {
namespace {

std::uint32_t lane_stride(std::uint8_t bytes) { return bytes == 8 ? 8 : 4; }

}  // namespace

Symbols::Symbols(Function& function)
    : function_(function), scopes_(function.body->scope_parents.size()) {
  declare_signature();
  declare_variables();
  for (const ptx::Label& label : function.body->labels)
    scopes_[label.scope].labels[label.name] = &label;
}

void Symbols::declare_signature() {
  const ptx::Function& syntax = *function_.syntax;
  const auto declare = [&](const std::vector<ptx::Variable>& variables,
                           const std::vector<ParameterSlot>& slots) {
    for (std::size_t i = 0; i < variables.size(); ++i) {
      if (variables[i].space != ptx::StateSpace::parameter) continue;
      scopes_[0].variables[variables[i].name] = {&variables[i], slots[i], function_.is_kernel};
    }
  };
  declare(syntax.parameters, function_.parameters);
  declare(syntax.results, function_.results);
}

void Symbols::declare_variables() {
  std::vector<std::vector<const ptx::Variable*>> by_scope(scopes_.size());
  for (const ptx::Variable& variable : function_.body->variables)
    by_scope[variable.scope].push_back(&variable);

  // Each call has a scope of its own, and scopes side by side share their part of the frame.
  std::vector<std::uint32_t> parameters_end(scopes_.size());
  parameters_end[0] = function_.is_kernel ? 0 : function_.signature_bytes;
  for (std::uint32_t scope = 0; scope < scopes_.size(); ++scope) {
    std::uint32_t& end = parameters_end[scope] =
        parameters_end[function_.body->scope_parents[scope]];
    for (const ptx::Variable* variable : by_scope[scope]) {
      if (variable->numbered != 0) {
        scopes_[scope].numbered_registers[variable->name] = variable;
        continue;
      }
      Declared& declared = scopes_[scope].variables[variable->name] = {variable};
      if (variable->space == ptx::StateSpace::parameter)
        declared.slot = append_slot(end, *variable);
      if (variable->space == ptx::StateSpace::local)
        declared.slot = append_slot(function_.local_bytes, *variable);
    }
    function_.parameter_area_bytes = std::max(function_.parameter_area_bytes, end);
  }
}

template <typename Find>
auto Symbols::search(std::uint32_t scope, Find find) const {
  while (true) {
    const auto found = find(scope);
    if (found || scope == 0) return found;
    scope = function_.body->scope_parents[scope];
  }
}

const Symbols::Declared* Symbols::find_declared(std::string_view name, std::uint32_t scope) const {
  return search(scope, [&](std::uint32_t around) {
    const auto found = scopes_[around].variables.find(name);
    return found == scopes_[around].variables.end() ? nullptr : &found->second;
  });
}

const ptx::Label* Symbols::find_label(std::string_view name, std::uint32_t scope) const {
  return search(scope, [&](std::uint32_t around) {
    const auto found = scopes_[around].labels.find(name);
    return found == scopes_[around].labels.end() ? nullptr : found->second;
  });
}

std::optional<Operand> Symbols::find_register(std::string_view name, std::uint32_t scope) {
  const std::string_view stem = name.substr(0, name.find_last_not_of("0123456789") + 1);
  const ptx::Variable* variable = search(scope, [&](std::uint32_t around) -> const ptx::Variable* {
    const Names& names = scopes_[around];
    if (const auto plain = names.variables.find(name); plain != names.variables.end())
      return plain->second.variable;
    const auto numbered = names.numbered_registers.find(stem);
    return numbered == names.numbered_registers.end() || stem == name ? nullptr : numbered->second;
  });
  if (variable == nullptr && name == "%reserved_smem_offset_1")
    return constant(address_space::shared_slot_base(function_.module->reserved_slot()), 4);
  if (variable == nullptr) return special_register(name);
  if (variable->space != ptx::StateSpace::reg || variable->type.bytes == 0) return std::nullopt;

  const auto [entry, is_new] = scopes_[variable->scope].registers_in_use.try_emplace(name);
  if (is_new) entry->second = new_register(variable->type.bytes);
  return entry->second;
}

std::optional<ParameterSlot> Symbols::find_parameter(std::string_view name,
                                                     std::uint32_t scope) const {
  const Declared* declared = find_declared(name, scope);
  if (declared == nullptr || declared->variable->space != ptx::StateSpace::parameter)
    return std::nullopt;
  return declared->slot;
}

bool Symbols::is_kernel_parameter(std::string_view name, std::uint32_t scope) const {
  const Declared* declared = find_declared(name, scope);
  return declared != nullptr && declared->of_kernel;
}

std::optional<SymbolAddress> Symbols::find_address(std::string_view name, std::uint32_t scope) {
  using enum ptx::StateSpace;
  Module& module = *function_.module;
  const auto fixed = [this](ptx::StateSpace space, std::uint64_t address) {
    Operand base = this->constant(address, 8);
    base.is_symbol = true;
    return SymbolAddress{space, base};
  };
  const Declared* declared = find_declared(name, scope);
  const ptx::Variable* variable =
      declared != nullptr ? declared->variable : module.declaration(name);
  if (variable == nullptr) {
    const Function* callee = module.function(name);
    return callee != nullptr ? std::optional(fixed(generic, callee->address)) : std::nullopt;
  }
  if (variable->type.bytes == 0) return std::nullopt;
  if (variable->space == global || variable->space == ptx::StateSpace::constant) {
    return fixed(variable->space, module.place(*variable).base);
  }
  if (variable->space == shared)
    return SymbolAddress{shared, shared_address(module.shared_slot(*variable))};
  if (declared == nullptr || variable->space == reg) return std::nullopt;
  if (declared->of_kernel) {
    return fixed(parameter, module.machine().kernel_parameters().base + declared->slot.offset);
  }
  const std::uint64_t area =
      variable->space == parameter ? address_space::frame_parameter_offset : 0;
  return SymbolAddress{local, frame_base(),
                       static_cast<std::int64_t>(area + declared->slot.offset)};
}

/// No literal shares this constant, since it changes from kernel to kernel.
Operand Symbols::shared_address(std::uint32_t slot) {
  const auto [entry, is_new] = shared_addresses_.try_emplace(slot);
  if (!is_new) return entry->second;
  BankBytes& bank = function_.constants;
  entry->second = {static_cast<std::uint32_t>(bank.size()), Operand::Bank::constants, 8};
  entry->second.is_symbol = true;
  bank.resize(bank.size() + sizeof(Lanes<std::uint64_t>));
  function_.shared_slots.push_back(slot);
  function_.module->mention_shared(slot, function_, entry->second);
  return entry->second;
}

Operand Symbols::frame_base() {
  if (function_.frame_base.bytes == 0) function_.frame_base = new_register(8);
  return function_.frame_base;
}

Operand Symbols::constant(std::uint64_t bits, std::uint8_t bytes) {
  const auto [entry, is_new] = constants_.try_emplace({bits, bytes});
  if (!is_new) return entry->second;
  BankBytes& bank = function_.constants;
  entry->second = {static_cast<std::uint32_t>(bank.size()), Operand::Bank::constants, bytes};
  const auto* value = reinterpret_cast<const std::byte*>(&bits);
  for (unsigned lane = 0; lane < warp_size; ++lane)
    bank.insert(bank.end(), value, value + lane_stride(bytes));
  return entry->second;
}

Operand Symbols::new_register(std::uint8_t bytes) {
  const Operand operand{function_.register_bytes, Operand::Bank::registers, bytes};
  function_.register_bytes += lane_stride(bytes) * warp_size;
  return operand;
}

}  // namespace casebook::simulator
