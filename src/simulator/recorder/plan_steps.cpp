#include "simulator/recorder/plan_steps.hpp"

#include <algorithm>
#include <map>

#include "simulator/machine/loops.hpp"

namespace casebook::simulator::recorder {
namespace {

/// An inlined body claims all from its first instruction to its last, and some of its caller's may
/// lie in between.
bool could_be_in(const Body& body, const Body& outer, Line line, const Lines& lines) {
  if (!body.is_shown) return line.file == body.heading.file || !lines.is_own(line);
  const bool is_in_later_caller = outer.heading.file == line.file &&
                                  body.heading.number < outer.heading.number &&
                                  outer.heading.number <= line.number;
  return line.file == body.heading.file && line.number >= body.heading.number &&
         !is_in_later_caller;
}

/// None for an instruction that has no line of its body's.
std::optional<Place> folded_place(Place place, Line line, const FunctionPlan& plan,
                                  const Lines& lines) {
  if (line.number == 0) return std::nullopt;
  for (const Body* body = &plan.bodies[place.body];
       body->outer != none && !could_be_in(*body, plan.bodies[body->outer], line, lines);
       body = &plan.bodies[place.body]) {
    place = body->call_site;
  }
  const Body& body = plan.bodies[place.body];
  if (!body.is_shown) return body.caller;
  if (lines.is_own(body.heading) && !lines.is_own(line)) return std::nullopt;
  place.line = line;
  return place;
}

/// nvcc gives its own jumps the line of a closing brace or of the last statement.
bool has_jump_statement(Line line, const Lines& lines, SourceText& sources) {
  if (!lines.is_own(line)) return false;
  return std::ranges::any_of(sources.line(lines.path(line), line.number), [](const auto& token) {
    return token == "break" || token == "continue" || token == "return" || token == "goto";
  });
}

/// Code where paths meet keeps the line of what stands before it, which not all of them ran. If it
/// only jumps on or returns, that line is not its own.
void silence_joins(const Function& function, const FlowGraph& graph, FunctionPlan& plan) {
  const std::vector<Instruction>& code = function.code;
  std::vector<bool> is_target(code.size());
  for (std::uint32_t from = 0; from < code.size(); ++from) {
    for (const std::uint32_t to : graph[from]) is_target[to] = is_target[to] || to != from + 1;
  }
  const auto only_passes_on = [](const Instruction& instruction) {
    return instruction.opcode == Opcode::move || instruction.opcode == Opcode::return_to_caller ||
           (instruction.opcode == Opcode::branch && !instruction.guarded) ||
           instruction.named == Instruction::Named::frame_parameter;
  };
  bool has_worked = false;  // under the present `.loc`
  for (std::size_t first = 0; first < code.size(); ++first) {
    if (first > 0 && code[first].location != code[first - 1].location) has_worked = false;
    if (is_target[first] && has_worked) {
      std::size_t end = first;
      while (end < code.size() && code[end].location == code[first].location &&
             !code[end].effects.steers()) {
        ++end;
      }
      const bool returns = end < code.size() && code[end].opcode == Opcode::return_to_caller;
      const auto run = std::span(code).subspan(first, std::min(end + 1, code.size()) - first);
      if (returns || std::ranges::all_of(run, only_passes_on)) {
        for (std::size_t at = first; at < first + run.size(); ++at) {
          InstructionPlan& planned = plan.instructions[at];
          planned.is_silent |= code[at].location == code[first].location && planned.sets.empty() &&
                               (only_passes_on(code[at]) || code[at].opcode == Opcode::load);
        }
      }
    }
    has_worked |= !plan.instructions[first].is_silent;
  }
}

/// Other loops show their rounds by going from line to line.
void mark_one_line_loops(const Function& function, const FlowGraph& graph, FunctionPlan& plan,
                         const std::vector<bool>& is_folded) {
  const std::vector<Instruction>& code = function.code;
  for (std::uint32_t from = 0; from < code.size(); ++from) {
    if (code[from].opcode != Opcode::branch || is_folded[from]) continue;
    for (const std::uint32_t to : graph[from]) {
      if (code[to].rank > code[from].rank) continue;
      const Place& head = plan.instructions[from].place;
      bool is_one_line = true;
      for (std::size_t at = 0; at < code.size() && is_one_line; ++at) {
        const InstructionPlan& planned = plan.instructions[at];
        const bool is_inside = code[to].rank <= code[at].rank && code[at].rank <= code[from].rank;
        is_one_line = !is_inside || planned.is_silent || planned.place.line == head.line;
      }
      if (!is_one_line) continue;
      plan.instructions[from].ends_round = true;
      // An empty loop has nothing else to show.
      plan.instructions[from].is_silent = false;
    }
  }
}

}  // namespace

void plan_steps(const Function& function, Lines& lines, SourceText& sources, FunctionPlan& plan) {
  const Body& outermost = plan.bodies[0];
  if (std::ranges::none_of(plan.bodies, &Body::is_shown)) {
    for (InstructionPlan& planned : plan.instructions) planned.place = {};
    return;
  }

  std::map<std::int32_t, Line> line_of_location;
  std::vector<bool> is_folded(function.code.size());
  Place previous = outermost.is_shown ? Place{0, outermost.heading, outermost.scope} : Place{};
  for (std::size_t position = 0; position < function.code.size(); ++position) {
    const Instruction& instruction = function.code[position];
    InstructionPlan& planned = plan.instructions[position];
    const auto [known, is_new] = line_of_location.try_emplace(instruction.location);
    if (is_new) known->second = lines.of(function.frames_at(instruction));

    const std::optional<Place> place = folded_place(planned.place, known->second, plan, lines);
    planned.place = previous = place.value_or(previous);
    is_folded[position] = planned.place.line != known->second;
    if (!place) {
      // What others must see needs a place, and so does the thread's start.
      planned.is_silent = position != 0 && instruction.effects.sync == Effects::Sync::none;
    } else if (instruction.opcode == Opcode::branch && !instruction.guarded) {
      planned.is_silent = is_folded[position] || !has_jump_statement(place->line, lines, sources);
    }
  }
  const FlowGraph graph = flow_graph(function);
  silence_joins(function, graph, plan);
  mark_one_line_loops(function, graph, plan, is_folded);
}

}  // namespace casebook::simulator::recorder
