#include "simulator/recorder/plan_booleans.hpp"

#include <algorithm>

namespace casebook::simulator::recorder {
namespace {

/// Whether it turns a condition into a byte that its own statement makes no further use of.
bool yields_boolean(std::span<const Instruction> code) {
  const Instruction& first = code.front();
  if (first.opcode != Opcode::select || first.type.bytes != 2) return false;
  const auto is_result = [&](const Operand& source) {
    return source.bank == Operand::Bank::registers && source.offset == first.operands[0].offset;
  };
  for (const Instruction& later : code.subspan(1)) {
    if (later.location != first.location) break;
    if (later.opcode != Opcode::move && std::ranges::any_of(later.sources(), is_result))
      return false;
  }
  return true;
}

struct Target {
  std::string name;
  bool is_declared_here = false;
};

/// The plain variables before `=`, `|=`, `&=` or `^=`.
std::vector<Target> targets_in(Tokens tokens) {
  const auto is_any = [&](std::size_t at, std::initializer_list<std::string_view> texts) {
    return at < tokens.size() && std::ranges::count(texts, tokens[at].text) != 0;
  };
  std::vector<Target> targets;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    const std::size_t sign = is_any(at + 1, {"|", "&", "^"}) ? at + 2 : at + 1;
    if (!tokens[at].is_name() || !is_any(sign, {"="}) || is_any(sign + 1, {"="})) continue;
    if (!is_any(at - 1, {".", "->", "*", "&"}))
      targets.push_back({tokens[at].text, is_any(at - 1, {"bool"})});
  }
  return targets;
}

/// The one that is declared last before the line; null if that is no `bool`.
Home* boolean_named(const std::string& name, Id body, Line line, const rec::Recording& out,
                    FunctionPlan& plan) {
  Home* latest = nullptr;
  for (const Id id : plan.bodies[body].homes) {
    Home& home = plan.homes[id];
    if (out.variables[home.variable].name != name || home.declared.number > line.number) continue;
    if (latest == nullptr || home.declared.number > latest->declared.number) latest = &home;
  }
  const bool is_boolean =
      latest != nullptr &&
      out.types[out.variables[latest->variable].type].kind == rec::Type::Kind::boolean;
  return is_boolean ? latest : nullptr;
}

}  // namespace

void plan_booleans(const Function& function, Lines& lines, SourceText& sources, rec::Recording& out,
                   FunctionPlan& plan) {
  for (std::size_t position = 0; position < function.code.size(); ++position) {
    const Place place = plan.instructions[position].place;
    if (!plan.bodies[place.body].is_shown) continue;
    if (!yields_boolean(std::span(function.code).subspan(position))) continue;
    const Line line = lines.own_of(function.frames_at(function.code[position]));
    if (line.file == none) continue;
    const std::vector<Target> targets = targets_in(sources.line(lines.path(line), line.number));
    if (targets.size() != 1) continue;

    const auto& [name, is_declared_here] = targets[0];
    Home* home = boolean_named(name, place.body, line, out, plan);
    if (is_declared_here && (home == nullptr || home->declared != line)) {
      plan.bodies[place.body].homes.push_back(next_id(plan.homes));
      home = &plan.homes.emplace_back(Home{
          .variable = next_id(out.variables), .body = place.body, .size = 1, .declared = line});
      out.variables.push_back({name, next_id(out.types), place.scope, line});
      out.types.push_back({rec::Type::Kind::boolean, "bool", 1});
    }
    if (home != nullptr && !home->in_frame)
      home->registers.push_back(function.code[position].operands[0]);
  }
}

}  // namespace casebook::simulator::recorder
