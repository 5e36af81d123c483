#include "simulator/recorder/planner.hpp"

#include <dwarf.h>

#include <algorithm>

#include "evidence/function_name.hpp"
#include "simulator/machine/address_space.hpp"
#include "simulator/recorder/plan_assignments.hpp"
#include "simulator/recorder/plan_booleans.hpp"
#include "simulator/recorder/plan_steps.hpp"

namespace casebook::simulator::recorder {
namespace {

/// A register's number spells its name: 0x257231 is "%r1".
std::string register_name(std::uint64_t number) {
  std::string name;
  for (; number != 0; number >>= 8) name.insert(name.begin(), static_cast<char>(number));
  return name;
}

template <typename Value>
std::optional<Value> look_up(const std::unordered_map<std::string_view, Value>& names,
                             std::string_view name) {
  const auto found = names.find(name);
  return found != names.end() ? std::optional(found->second) : std::nullopt;
}

/// Puts the entry's instructions there, and returns where they begin and end.
std::pair<std::uint32_t, std::uint32_t> cover(const DebugInfo& info, const FunctionNames& names,
                                              const Die& die, Place place, FunctionPlan& plan) {
  std::uint32_t first = UINT32_MAX;
  std::uint32_t last = 0;
  for (const Die::Range range : die.ranges()) {
    const auto begin = look_up(names.labels, info.symbol(range.begin));
    const auto end = look_up(names.labels, info.symbol(range.end));
    if (!begin || !end) continue;
    for (std::uint32_t position = *begin; position < *end; ++position)
      plan.instructions[position].place = place;
    first = std::min(first, *begin);
    last = std::max(last, *end);
  }
  return {std::min(first, last), last};
}

}  // namespace

const FunctionPlan& Planner::plan(const Function& function) {
  const auto [entry, is_new] = plans_.try_emplace(&function);
  FunctionPlan& plan = entry->second;
  if (!is_new) return plan;

  const std::string name = function.name();
  const evidence::Frame heading = function.heading();
  Body body{.function = evidence::short_name(name),
            .heading = lines_.at(heading.file, heading.line),
            .end = next_id(function.code)};
  body.is_shown = function.is_kernel || lines_.is_own(name, body.heading);
  if (body.is_shown) body.scope = add_scope(none);
  const Place outermost{.body = 0, .scope = body.scope};
  plan.bodies.push_back(std::move(body));
  plan.instructions.assign(function.code.size(), {.place = outermost});

  const DebugInfo& info = info_of(*function.module);
  const FunctionNames names = names_in(function);
  if (const std::optional<Die> die = info.function(names)) {
    plan.has_debug_info = true;
    read_children({info, names, plan}, *die, outermost, 0);
    plan_booleans(function, lines_, sources_, out_, plan);
  }
  plan_assignments(function, plan);
  plan_steps(function, lines_, sources_, plan);
  plan_constants(plan);
  return plan;
}

const DebugInfo& Planner::info_of(const Module& module) {
  const auto [entry, is_new] = infos_.try_emplace(&module, module, lines_);
  if (is_new) {
    for (const Die& die : entry->second.variables()) statics_.push_back({&entry->second, die});
  }
  return entry->second;
}

Id Planner::add_scope(Id parent) {
  out_.scopes.push_back({parent});
  return next_id(out_.scopes) - 1;
}

void Planner::read_children(const Reading& reading, const Die& parent, Place place,
                            std::uint32_t begin) {
  const bool is_shown = reading.plan.bodies[place.body].is_shown;
  for (const Die& die : parent.children()) {
    const int tag = die.tag();
    if (tag == DW_TAG_inlined_subroutine) {
      read_inlined(reading, die, place);
    } else if (tag == DW_TAG_lexical_block) {
      const Place inner{.body = place.body, .scope = is_shown ? add_scope(place.scope) : none};
      read_children(reading, die, inner,
                    cover(reading.info, reading.names, die, inner, reading.plan).first);
    } else if (is_shown && (tag == DW_TAG_variable || tag == DW_TAG_formal_parameter)) {
      read_variable(reading, die, place, begin);
    }
  }
}

void Planner::read_inlined(const Reading& reading, const Die& die, Place outer) {
  std::vector<Body>& bodies = reading.plan.bodies;
  outer.line = reading.info.call_site(die);
  Body body{.heading = reading.info.declaration(die),
            .outer = outer.body,
            .call_site = outer,
            .caller = bodies[outer.body].is_shown ? outer : bodies[outer.body].caller};
  // A library's names are long, and slow to demangle.
  if (lines_.is_own(body.heading)) {
    const std::string name = die.full_name();
    body.is_shown = lines_.is_own(name, body.heading);
    body.function = evidence::short_name(name);
  }
  if (body.is_shown) body.scope = add_scope(none);
  const Place inner{.body = next_id(bodies), .scope = body.scope};
  const auto [begin, end] = cover(reading.info, reading.names, die, inner, reading.plan);
  body.begin = begin;
  body.end = end;
  if (body.is_shown && begin < end) reading.plan.instructions[begin].enters.push_back(inner.body);
  bodies.push_back(std::move(body));
  read_children(reading, die, inner, begin);
}

void Planner::read_variable(const Reading& reading, const Die& die, Place place,
                            std::uint32_t begin) {
  const auto& [info, names, plan] = reading;
  if (die.name().empty()) return;
  Home home{.variable = next_id(out_.variables),
            .body = place.body,
            .is_parameter = die.tag() == DW_TAG_formal_parameter,
            .declared = info.declaration(die),
            .scope_begin = begin};
  for (const Die::Location& location : die.locations()) {
    const std::string_view symbol = info.symbol(location.value);
    if (location.kind == Die::Location::Kind::constant) {
      home.constants.push_back(
          {look_up(names.labels, info.symbol(location.begin)), location.value});
    } else if (location.kind == Die::Location::Kind::in_register) {
      if (const auto operand = look_up(names.registers, register_name(location.value)))
        home.registers.push_back(*operand);
    } else if (const auto in_frame = look_up(names.in_frame, symbol)) {
      home.in_frame = *in_frame + DebugInfo::offset(location.value);
    } else if (const auto parameter = look_up(names.kernel_parameters, symbol)) {
      home.in_kernel_parameters = *parameter + DebugInfo::offset(location.value);
    } else {
      statics_.push_back({&info, die, place.scope});
      return;
    }
  }

  const Id type = types_.add(die.type());
  home.size = out_.types[type].size;
  if (home.size > rec::largest_private_variable) return;
  // `this` has no line.
  if (home.declared.file == none) home.declared = plan.bodies[place.body].heading;
  out_.variables.push_back({die.name(), type, place.scope, home.declared, home.is_parameter});
  if (home.size == 0) return;
  if (home.size > sizeof(std::uint64_t)) {
    home.registers.clear();
    home.constants.clear();
  }
  if (home.in_frame) plan.homes_in_frame.push_back(next_id(plan.homes));
  plan.bodies[place.body].homes.push_back(next_id(plan.homes));
  plan.homes.push_back(std::move(home));
}

std::vector<Planner::Static> Planner::statics(std::uint64_t dynamic_shared_bytes) {
  std::vector<Static> used;
  for (const auto& [info, die, scope] : statics_) {
    const Line declared = info->declaration(die);
    const std::vector<Die::Location> locations = die.locations();
    if (!lines_.is_own(declared) || locations.empty()) continue;
    if (locations[0].kind != Die::Location::Kind::at_address) continue;
    const auto address = static_address(info->module(), info->symbol(locations[0].value));
    if (!address) continue;
    const Id type = types_.add(die.type());
    const bool is_shared = address_space::shared.contains(*address);
    if (is_shared && out_.types[type].size == 0 && dynamic_shared_bytes == 0) continue;
    used.push_back({{die.name(), is_shared ? types_.fitted(type, dynamic_shared_bytes) : type,
                     scope, declared},
                    *address});
  }
  return used;
}

}  // namespace casebook::simulator::recorder
