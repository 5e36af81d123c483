#include "simulator/machine/module.hpp"

#include <fmt/format.h>

#include <bit>
#include <cstring>
#include <set>

#include "simulator/machine/decode.hpp"
#include "simulator/machine/literal.hpp"
#include "simulator/machine/machine.hpp"
#include "simulator/machine/parameter_layout.hpp"
#include "simulator/machine/shared_packing.hpp"
#include "simulator/ptx/parser.hpp"

namespace casebook::simulator {

struct Module::Linkage {
  /// The definition that each name stands for. A local one is here for the host to find.
  std::unordered_map<std::string_view, Function*> functions;
  std::unordered_map<std::string_view, const ptx::Variable*> variables;
  std::unordered_map<const ptx::Variable*, Module*> owners;

  std::unordered_map<const ptx::Variable*, const Allocation*> placed;
  std::unordered_map<const ptx::Variable*, std::uint32_t> shared_slots;
  std::vector<SharedVariable> shared_variables{1};
  const Function* packed_for = nullptr;
};

std::vector<Function*> reachable_functions(Function& kernel) {
  std::vector<Function*> functions{&kernel};
  std::set<Function*> seen{&kernel};
  for (std::size_t next = 0; next < functions.size(); ++next) {
    Function& function = *functions[next];
    decode(function);
    for (const Call& call : function.calls) {
      if (call.callee != nullptr && seen.insert(call.callee).second)
        functions.push_back(call.callee);
    }
  }
  return functions;
}

Module::Module(Machine& machine, std::string text, const Module* linked_with)
    : machine_(machine),
      text_(std::move(text)),
      linkage_(linked_with != nullptr ? linked_with->linkage_ : std::make_shared<Linkage>()),
      shared_variables_(&linkage_->shared_variables) {
  try {
    syntax_ = std::make_unique<ptx::Module>(ptx::parse_module(text_));
  } catch (const ptx::SyntaxError& error) {
    throw Unsupported(fmt::format("this program's PTX ({})", error.what()));
  }
  for (const ptx::Variable& variable : syntax_->variables) declarations_[variable.name] = &variable;
  for (const ptx::Function& syntax : syntax_->functions) {
    if (syntax.body.empty()) continue;
    const auto [entry, is_new] = functions_.try_emplace(syntax.name);
    if (!is_new) continue;
    Function& function = entry->second;
    function.module = this;
    function.syntax = &syntax;
    function.symbol = syntax.name;
    function.is_kernel = syntax.is_kernel;
    function.max_threads = syntax.max_threads;
    function.address = machine.register_function(function);
    for (const ptx::Variable& parameter : syntax.parameters) {
      function.parameters.push_back(append_slot(function.signature_bytes, parameter));
    }
    for (const ptx::Variable& result : syntax.results) {
      function.results.push_back(append_slot(function.signature_bytes, result));
    }
  }
  define_names();
}

void Module::define_names() {
  for (auto& [name, function] : functions_) {
    Function*& known = linkage_->functions[name];
    if (known == nullptr || known->syntax->binding < function.syntax->binding) known = &function;
  }
  for (const auto& [name, variable] : declarations_) {
    if (variable->is_extern) continue;
    linkage_->owners[variable] = this;
    const ptx::Variable*& known = linkage_->variables[name];
    if (known == nullptr || known->binding < variable->binding) known = variable;
  }
}

Module::~Module() = default;

int Module::target() const { return syntax_->target; }

bool Module::is_debug() const { return syntax_->is_debug; }

Function* Module::function(std::string_view name) {
  const auto own = functions_.find(name);
  if (own != functions_.end() && own->second.syntax->binding == ptx::Binding::local) {
    return &own->second;
  }
  const auto linked = linkage_->functions.find(name);
  return linked == linkage_->functions.end() ? nullptr : linked->second;
}

const ptx::Variable* Module::declaration(std::string_view name) const {
  const auto found = declarations_.find(name);
  const ptx::Variable* const own = found == declarations_.end() ? nullptr : found->second;
  if (own != nullptr && !own->is_extern && own->binding == ptx::Binding::local) return own;
  const auto linked = linkage_->variables.find(name);
  return linked == linkage_->variables.end() ? own : linked->second;
}

const Allocation* Module::variable(std::string_view name) {
  const ptx::Variable* declared = declaration(name);
  if (declared == nullptr || declared->space == ptx::StateSpace::shared) return nullptr;
  return &place(*declared);
}

const Allocation& Module::place(const ptx::Variable& variable) {
  auto& placed = linkage_->placed;
  if (const auto known = placed.find(&variable); known != placed.end()) return *known->second;
  // Its initial value may name what only its own file sees.
  const auto owner = linkage_->owners.find(&variable);
  if (owner != linkage_->owners.end() && owner->second != this)
    return owner->second->place(variable);
  if (variable.is_extern) {
    throw Unsupported(fmt::format("the variable {} of another file", demangle(variable.name)));
  }
  Allocation::Kind kind = Allocation::Kind::variable;
  if (variable.space == ptx::StateSpace::constant) kind = Allocation::Kind::constant;
  if (variable.is_managed) kind = Allocation::Kind::managed;
  Allocation& allocation = machine_.memory().allocate(kind, variable.size, {});
  allocation.name = demangle(variable.name);
  // Recorded first, since its initial value may point to itself.
  placed[&variable] = &allocation;
  std::byte* next = allocation.bytes;
  for (const ptx::InitialValue& value : variable.initial) {
    const std::uint64_t bits = initial_bits(value, variable.type);
    std::memcpy(next, &bits, variable.type.bytes);
    next += variable.type.bytes;
  }
  return allocation;
}

std::uint64_t Module::initial_bits(const ptx::InitialValue& value, ptx::Type type) {
  std::uint64_t bits = literal_bits(value.term, type);
  if (const Function* target = function(value.term.name)) {
    bits += target->address;
  } else if (const Allocation* pointee = variable(value.term.name)) {
    bits += pointee->base;
  } else if (!value.term.name.empty()) {
    // Such as __cxa_pure_virtual in a vtable. A call to it is reported as one to no function.
    bits = 0;
  }
  return value.byte_mask == 0 ? bits
                              : (bits & value.byte_mask) >> std::countr_zero(value.byte_mask);
}

std::uint32_t Module::shared_slot(const ptx::Variable& variable) {
  if (variable.is_extern) return 0;
  const auto [entry, is_new] = linkage_->shared_slots.try_emplace(
      &variable, static_cast<std::uint32_t>(shared_variables_->size()));
  if (is_new) {
    shared_variables_->push_back(
        {demangle(variable.name), variable.size, variable.alignment, &variable});
  }
  if (!address_space::shared.contains(address_space::shared.base +
                                      address_space::shared_slot_base(entry->second))) {
    throw Unsupported("a file with this many __shared__ variables");
  }
  return entry->second;
}

std::uint32_t Module::reserved_slot() {
  // Barriers in the first 32 bytes, then a word of 8 for each warp.
  static const ptx::Variable& reserved = *new ptx::Variable{.name = "reserved for wide tiles",
                                                            .space = ptx::StateSpace::shared,
                                                            .size = 32 + 32 * 8,
                                                            .alignment = 16};
  const std::uint32_t slot = shared_slot(reserved);
  (*shared_variables_)[slot].is_reserved = true;
  return slot;
}

std::uint64_t Module::constant_bytes() const {
  std::uint64_t bytes = 0;
  for (const ptx::Variable& variable : syntax_->variables) {
    if (variable.space == ptx::StateSpace::constant) bytes += variable.size;
  }
  return bytes;
}

void Module::mention_shared(std::uint32_t slot, Function& function, Operand constant) {
  (*shared_variables_)[slot].mentions.emplace_back(&function, constant);
  update_mentions(slot);
}

void Module::update_mentions(std::uint32_t slot) {
  const SharedVariable& variable = (*shared_variables_)[slot];
  Lanes<std::uint64_t> address;
  address.fill(address_space::shared_slot_base(slot) + variable.skew());
  for (const auto& [function, constant] : variable.mentions)
    std::memcpy(function->constants.data() + constant.offset, address.data(), sizeof address);
}

void Module::pack_shared(Function& kernel) {
  if (linkage_->packed_for == &kernel) return;
  std::vector<std::uint32_t> slots = shared_slots_of(kernel);
  const bool is_known = sort_as_packed(kernel, slots);
  std::uint64_t end = 0;
  std::uint32_t previous = 0;
  for (const std::uint32_t slot : slots) {
    SharedVariable& variable = (*shared_variables_)[slot];
    variable.packed_offset = is_known ? align_up(end, variable.alignment) : 0;
    variable.previous_slot = std::exchange(previous, slot);
    end = variable.packed_offset + variable.size;
    update_mentions(slot);
  }
  linkage_->packed_for = &kernel;
}

std::uint64_t Module::static_shared_bytes(Function& kernel) {
  if (kernel.static_shared_bytes) return *kernel.static_shared_bytes;
  std::uint64_t bytes = 0;
  for (const std::uint32_t slot : shared_slots_of(kernel)) bytes += (*shared_variables_)[slot].size;
  kernel.static_shared_bytes = bytes;
  return bytes;
}

}  // namespace casebook::simulator
