#include "simulator/tracer/pointers.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "simulator/machine/address_space.hpp"

namespace casebook::simulator::tracer {
namespace {

std::optional<ValueId> pointer_behind(const ValueGraph& graph, const Value& value) {
  if (value.passes_on()) return value.inputs[0];
  const auto pointer =
      std::ranges::find_if(value.inputs, [&](ValueId id) { return graph[id].is_address; });
  return pointer != value.inputs.end() ? std::optional(*pointer) : std::nullopt;
}

/// nvcc takes a local's address by adding a literal to the frame's.
std::optional<Base> local_base(Flow& flow, const std::vector<ValueId>& path) {
  const Value& frame = flow.graph[path.back()];
  const auto sum = std::find_if(path.rbegin(), path.rend(), [&](ValueId id) {
    return flow.graph[id].operation == Operation::add;
  });
  if (sum == path.rend()) return std::nullopt;
  const Value& taken = flow.graph[*sum];
  const Value& offset = flow.graph[taken.inputs[1]];
  if (offset.operation != Operation::literal || taken.spot.call != frame.spot.call)
    return std::nullopt;
  const recorder::Home* const home =
      flow.program.home_at(*taken.spot.call, offset.bits, *taken.spot.instruction);
  if (home == nullptr) return std::nullopt;
  const rec::Variable& variable = flow.program.variable(*home);
  return Base{variable.name, variable.type,
              address_space::local.base + frame.bits + home->in_frame.value_or(0), false,
              variable.declared};
}

}  // namespace

std::vector<ValueId> pointer_path(Flow& flow, ValueId address) {
  std::vector<ValueId> path;
  for (std::optional<ValueId> next = address; next;
       next = pointer_behind(flow.graph, flow.graph[*next])) {
    path.push_back(*next);
    flow.link(*next);
  }
  return path;
}

std::optional<Base> named_base(Flow& flow, const std::vector<ValueId>& path, bool skips_pointers) {
  for (const ValueId id : skips_pointers ? std::vector<ValueId>() : path) {
    const Value& value = flow.graph[id];
    const rec::Type& type = flow.program.type(value.declared_type);
    const bool is_pointer = type.kind == rec::Type::Kind::pointer;
    if (value.operation == Operation::loaded || value.role == Role::returned) return std::nullopt;
    if (is_pointer || type.kind == rec::Type::Kind::reference)
      return Base{value.name, type.element, value.bits, is_pointer};
  }
  const Value& first = flow.graph[path.back()];
  if (first.operation == Operation::frame) return local_base(flow, path);
  if (first.operation != Operation::literal || !first.is_address) return std::nullopt;
  const std::uint64_t address =
      first.bits + (first.bits < address_space::shared.size ? address_space::shared.base : 0);
  const std::optional<rec::Variable> variable =
      flow.program.static_at(address, first.spot.thread.launch());
  if (!variable) return std::nullopt;
  return Base{variable->name, variable->type, address, false, variable->declared};
}

std::optional<Element> element_of(Flow& flow, const Value& access) {
  if (!access.address) return std::nullopt;
  std::vector<ValueId> path;
  for (std::optional<ValueId> next = access.address; next;
       next = pointer_behind(flow.graph, flow.graph[*next])) {
    path.push_back(*next);
    if (!flow.graph[*next].name.empty()) break;
  }
  const std::optional<Base> base = named_base(flow, path);
  const std::int64_t size = base ? flow.program.type(base->type).size : 0;
  if (!base || size == 0) return std::nullopt;
  const auto offset = static_cast<std::int64_t>(access.origin - base->address);
  const std::int64_t within = (offset % size + size) % size;
  if (!base->is_pointer && within != offset) return std::nullopt;
  const std::optional<Scalar> scalar =
      flow.program.scalar_in(base->type, within, access.type.bytes);
  if (!scalar) return std::nullopt;
  if (base->name == "this" && offset == within && scalar->suffix.starts_with('.')) {
    return Element{base->name, scalar->suffix.substr(1), *scalar};
  }
  const std::string index = base->is_pointer ? fmt::format("[{}]", (offset - within) / size) : "";
  return Element{base->name, base->name + index + scalar->suffix, *scalar};
}

}  // namespace casebook::simulator::tracer
