#include "simulator/tracer/program.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace casebook::simulator::tracer {

const recorder::InstructionPlan& Program::plan(const Instruction& instruction,
                                               const CallRecord& call) {
  return plan(*call.function).instructions[&instruction - call.function->code.data()];
}

const ControlFlow& Program::flow(const Function& function) {
  return flows_.try_emplace(&function, function).first->second;
}

Where Program::resolve(const recorder::Place& place, const CallRecord& call) {
  if (place.body != none) return {{&call, place.body}, place.line};
  return call.caller ? where(*call.call, *call.caller) : Where{{&call, 0}};
}

Where Program::where(const Instruction& instruction, const CallRecord& call) {
  return resolve(plan(instruction, call).place, call);
}

Where Program::caller_of(Scope scope) { return resolve(body(scope).caller, *scope.call); }

evidence::Frame Program::frame(rec::Line line) const {
  if (line.file == none) return {};
  return {.file = lines_.path(line), .line = line.number};
}

evidence::Frame Program::frame(const Where& where) {
  evidence::Frame located = frame(where.line);
  located.function = body(where.scope).function;
  return located;
}

const rec::Type& Program::type(Id id) const {
  static const rec::Type nothing;
  return id == none ? nothing : symbols_.types[id];
}

std::optional<Scalar> Program::scalar_in(Id id, std::uint64_t offset, std::uint64_t size) const {
  using enum rec::Type::Kind;
  for (std::string suffix;;) {
    const rec::Type& outer = type(id);
    if (outer.kind == array && type(outer.element).size != 0) {
      id = outer.element;
      suffix += fmt::format("[{}]", offset / type(id).size);
      offset %= type(id).size;
    } else if (outer.kind == structure) {
      const auto member = std::ranges::find_if(outer.members, [&](const rec::Member& any) {
        return any.bits == 0 && any.offset <= offset &&
               offset + size <= any.offset + type(any.type).size;
      });
      if (member == outer.members.end()) return std::nullopt;
      id = member->type;
      if (!member->name.empty()) suffix += '.' + member->name;
      offset -= member->offset;
    } else if (outer.kind != opaque && outer.kind != array && offset == 0 && outer.size == size) {
      return Scalar{std::move(suffix), id};
    } else {
      return std::nullopt;
    }
  }
}

std::optional<rec::Variable> Program::static_at(std::uint64_t address, const Launch& launch) {
  const auto [entry, is_new] = statics_.try_emplace({address, &launch});
  if (!is_new) return entry->second;
  for (const recorder::Planner::Static& known : planner_.statics(launch.dynamic_shared_bytes)) {
    if (known.address == address) entry->second = known.variable;
  }
  return entry->second;
}

const recorder::Home* Program::home_at(const CallRecord& call, std::uint64_t offset,
                                       const Instruction& instruction) {
  const recorder::FunctionPlan& planned = plan(*call.function);
  const auto position = static_cast<std::uint32_t>(&instruction - call.function->code.data());
  for (const Id id : planned.homes_in_frame) {
    const recorder::Home& home = planned.homes[id];
    if (offset - home.in_frame.value_or(0) < home.size && planned.bodies[home.body].holds(position))
      return &home;
  }
  return nullptr;
}

}  // namespace casebook::simulator::tracer
