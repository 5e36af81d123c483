#include "simulator/machine/debug_names.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "simulator/machine/machine.hpp"
#include "simulator/machine/parameter_layout.hpp"
#include "simulator/ptx/parser.hpp"

namespace casebook::simulator {

ptx::DebugSections debug_sections(const Module& module) {
  if (!module.syntax().is_debug) return {};
  try {
    return ptx::assemble_debug_sections(module.syntax());
  } catch (const ptx::SyntaxError& error) {
    throw Unsupported(fmt::format("this program's debug information ({})", error.what()));
  }
}

const std::map<int, std::string>& source_files(const Module& module) {
  return module.syntax().files;
}

FunctionNames names_in(const Function& function) {
  FunctionNames names;
  const ptx::Body& body = *function.body;
  for (const ptx::Label& label : body.labels) names.labels[label.name] = label.instruction;

  for (std::size_t index = 0; index < function.code.size(); ++index) {
    const std::span<const Operand> written = function.code[index].destinations();
    if (written.empty()) continue;
    const std::vector<ptx::Term>& terms = body.instructions[index].operands.at(0).terms;
    for (std::size_t n = 0; n < std::min(written.size(), terms.size()); ++n)
      names.registers.try_emplace(terms[n].name, written[n]);
  }

  std::uint32_t end = 0;
  for (const ptx::Variable& variable : body.variables) {
    if (variable.space == ptx::StateSpace::local && variable.scope == 0)
      names.in_frame[variable.name] = append_slot(end, variable).offset;
  }
  for (std::size_t n = 0; n < function.parameters.size(); ++n) {
    const std::string_view name = function.syntax->parameters[n].name;
    if (function.is_kernel) {
      names.kernel_parameters[name] = function.parameters[n].offset;
    } else {
      names.in_frame[name] = function.local_bytes + function.parameters[n].offset;
    }
  }
  return names;
}

std::optional<std::uint64_t> static_address(const Module& module, std::string_view symbol) {
  const auto shared_address = [&](std::size_t slot) {
    return address_space::shared.base + address_space::shared_slot_base(slot) +
           module.shared_variables()[slot].skew();
  };
  for (std::size_t slot = 1; slot < module.shared_variables().size(); ++slot) {
    if (module.shared_variables()[slot].syntax->name == symbol) return shared_address(slot);
  }
  const ptx::Variable* const declared = module.declaration(symbol);
  if (declared != nullptr && declared->space == ptx::StateSpace::shared)
    return declared->is_extern ? std::optional(shared_address(0)) : std::nullopt;

  // Asking the module would place it, and so move all later allocations.
  const std::string name = demangle(symbol);
  for (const Allocation& allocation : module.machine().memory().allocations()) {
    if (allocation.live && allocation.name == name) return allocation.base;
  }
  return std::nullopt;
}

}  // namespace casebook::simulator
