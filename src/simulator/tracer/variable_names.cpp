#include "simulator/tracer/variable_names.hpp"

#include <algorithm>

#include "simulator/machine/address_space.hpp"
#include "simulator/tracer/deeds.hpp"
#include "simulator/tracer/host_source.hpp"

namespace casebook::simulator::tracer {
namespace {

bool holds_address(const rec::Type& type) {
  return type.kind == rec::Type::Kind::pointer || type.kind == rec::Type::Kind::reference;
}

}  // namespace

ValueId VariableNames::named(ValueId value, const Slot& slot, Role role, const Spot& spot) {
  Value copy{Operation::copy, graph_[value].type, graph_[value].bits, {value}, spot};
  copy.role = role;
  copy.name = program_.variable(*slot.home).name + slot.scalar.suffix;
  copy.declared_type = slot.scalar.type;
  copy.scope = {slot.call, slot.home->body};
  copy.is_address = holds_address(program_.type(slot.scalar.type));
  if (role == Role::argument) copy.spot.where = program_.caller_of(copy.scope);
  return graph_.add(std::move(copy));
}

/// A function's prologue sets its parameters, at its heading.
ValueId VariableNames::assigned(ValueId value, const Slot& slot, const Spot& spot) {
  const recorder::Home& home = *slot.home;
  const Scope scope{slot.call, home.body};
  const bool is_passed = home.is_parameter && !home.given && slot.call == spot.call &&
                         (home.body != 0 || spot.where.line == program_.body(scope).heading) &&
                         passed_.emplace(slot.call, &home, slot.scalar.suffix).second;
  if (!is_passed) return named(value, slot, Role::assigned, spot);
  const bool is_kernels = home.body == 0 && !slot.call->caller;
  return is_kernels ? value : named(value, slot, Role::argument, spot);
}

ValueId VariableNames::set(ValueId value, const recorder::Home& home, const Spot& spot) {
  const auto scalar = program_.scalar_in(program_.variable(home).type, 0, home.size);
  return scalar ? assigned(value, {&home, spot.call, *scalar}, spot) : value;
}

ValueId VariableNames::give(ValueId value, const recorder::Home& home, const Spot& spot) {
  const auto scalar = program_.scalar_in(program_.variable(home).type, 0, home.size);
  return scalar ? named(value, {&home, spot.call, *scalar}, Role::argument, spot) : value;
}

ValueId VariableNames::give_back(ValueId value, const Spot& spot) {
  const Function& function = *spot.call->function;
  const recorder::FunctionPlan& plan = program_.plan(function);
  // The members of a struct keep their own names.
  const bool is_scalar =
      function.results.size() == 1 && function.results[0].size == function.results[0].type.bytes;
  if (!plan.has_debug_info || !plan.bodies[0].is_shown || !is_scalar) return value;
  const Value& given = graph_[graph_.behind_copies(value)];
  Value copy{Operation::copy, graph_[value].type, graph_[value].bits, {value}, spot};
  copy.role = Role::returned;
  copy.name = plan.bodies[0].function;
  copy.declared_type = given.declared_type;
  // One `ret` serves all the function's `return` statements.
  if (graph_[value].spot.where.scope == spot.where.scope && graph_[value].role == Role::temporary) {
    const ValueId first = graph_[value].passes_on() ? graph_[value].inputs[0] : value;
    if (graph_[value].chooser && graph_[first].spot.call == spot.call)
      copy.spot.where = graph_[first].spot.where;
  }
  return graph_.add(std::move(copy));
}

std::optional<VariableNames::Slot> VariableNames::slot_at(std::uint64_t address, unsigned size,
                                                          const Spot& spot) {
  const Instruction* at = spot.instruction;
  for (const CallRecord* call = spot.call; call != nullptr;
       at = call->call, call = call->caller.get()) {
    const std::uint64_t slot = Activation::local_slot(call->serial);
    if (address / address_space::local_slot_size != slot) continue;
    std::uint64_t offset = address - address_space::local_slot_base(slot);
    if (offset >= address_space::frame_parameter_offset) {
      offset += call->function->local_bytes - address_space::frame_parameter_offset;
    }
    const recorder::Home* const home = program_.home_at(*call, offset, *at);
    if (home == nullptr) break;
    const auto scalar = program_.scalar_in(program_.variable(*home).type,
                                           offset - home->in_frame.value_or(0), size);
    if (scalar) return Slot{home, call, *scalar};
  }
  return std::nullopt;
}

ValueId VariableNames::store(ValueId value, std::uint64_t address, const Spot& spot) {
  const std::optional<Slot> slot = slot_at(address, spot.instruction->type.bytes, spot);
  return slot ? assigned(value, *slot, spot) : value;
}

ValueId VariableNames::load(ValueId value, std::uint64_t address, const Spot& spot) {
  const std::optional<Slot> slot = slot_at(address, spot.instruction->type.bytes, spot);
  return slot ? named(value, *slot, Role::read, spot) : value;
}

void VariableNames::name_from_heading(Value& value, const Function& kernel) {
  const auto slot = std::ranges::find(kernel.parameters, value.origin, &ParameterSlot::offset);
  // A member of a struct is not the parameter.
  if (slot == kernel.parameters.end() || slot->size != slot->type.bytes ||
      slot->size != value.type.bytes)
    return;
  value.name = parameter_name(program_.sources(), kernel.heading(), last_name(kernel.name()),
                              slot - kernel.parameters.begin(), kernel.parameters.size());
}

void VariableNames::name_parameter(Value& value) {
  const Function& kernel = *value.spot.thread.launch().kernel;
  const recorder::FunctionPlan& plan = program_.plan(kernel);
  if (!plan.has_debug_info) return name_from_heading(value, kernel);
  std::vector<const recorder::Home*> homes;
  for (const Id id : plan.bodies[0].homes) {
    if (plan.homes[id].is_parameter) homes.push_back(&plan.homes[id]);
  }
  // A parameter with no name has no home, and then their order proves nothing.
  if (homes.size() != kernel.parameters.size()) return;
  for (std::size_t index = 0; index < homes.size(); ++index) {
    const std::uint64_t offset = value.origin - kernel.parameters[index].offset;
    if (offset >= kernel.parameters[index].size) continue;
    const rec::Variable& variable = program_.variable(*homes[index]);
    const std::optional<Scalar> scalar =
        program_.scalar_in(variable.type, offset, value.type.bytes);
    if (!scalar) return;
    value.name = variable.name + scalar->suffix;
    value.declared_type = scalar->type;
    value.scope = {value.spot.call, 0};
    while (value.scope.call->caller) value.scope.call = value.scope.call->caller.get();
    value.is_address = holds_address(program_.type(scalar->type));
  }
}

}  // namespace casebook::simulator::tracer
