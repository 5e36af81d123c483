#include "simulator/machine/loops.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <span>

#include "simulator/machine/machine.hpp"

namespace casebook::simulator {
namespace {

const RoundEnd* round_end_at(const Function& function, const Instruction& instruction) {
  const auto found = std::ranges::find(function.round_ends, &instruction, &RoundEnd::at);
  return found == function.round_ends.end() ? nullptr : &*found;
}

void execute_round_end(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  const RoundEnd& end = *round_end_at(*warp.running().activation->function, instruction);
  warp.block().machine().notify(&Observer::on_loop_round, warp, *end.loop, lanes);
  end.own_handler(warp, instruction, lanes);
}

void find_loops(Function& function, const FlowGraph& graph, std::span<const std::uint32_t> order) {
  std::map<std::uint32_t, std::uint32_t> last_by_first;
  for (std::uint32_t rank = 0; rank < order.size(); ++rank) {
    for (const std::uint32_t next : graph[order[rank]]) {
      if (function.code[next].rank <= rank) last_by_first[function.code[next].rank] = rank;
    }
  }
  for (const auto& [first, last] : last_by_first) function.loops.push_back({first, last});
  // An inner loop can come after the last way back.
  for (Loop& outer : function.loops) {
    for (const Loop& inner : function.loops) {
      if (outer.holds(inner.first_rank))
        outer.last_rank = std::max(outer.last_rank, inner.last_rank);
    }
  }
}

/// An instruction that runs for every lane that goes from `latch` to `head`, and for no other lane
/// that stays in the loop. A handler runs only for the lanes that pass its guard.
std::optional<std::uint32_t> witness_of(const Function& function, const FlowGraph& graph,
                                        std::uint32_t latch, std::uint32_t head) {
  const Instruction& instruction = function.code[latch];
  if (instruction.opcode == Opcode::indexed_branch) return std::nullopt;
  const bool jumps_back = instruction.opcode == Opcode::branch && instruction.detail == head;
  if (jumps_back || !instruction.guarded) return latch;
  const auto ways_in = std::ranges::count_if(
      graph, [&](const auto& nexts) { return std::ranges::count(nexts, latch) != 0; });
  const bool follows_plainly = latch != 0 && ways_in == 1 && !function.code[latch - 1].guarded &&
                               graph[latch - 1] == std::vector{latch};
  const bool else_leaves = instruction.opcode != Opcode::branch ||
                           function.code[instruction.detail].rank > instruction.rank;
  return follows_plainly && else_leaves ? std::optional(latch - 1) : std::nullopt;
}

void report_rounds(Function& function, const FlowGraph& graph, std::span<const std::uint32_t> order,
                   const Loop& loop) {
  const auto body = order.subspan(loop.first_rank, loop.last_rank + 1 - loop.first_rank);
  const std::uint32_t head = body.front();
  std::vector<std::uint32_t> meetings;
  for (const std::uint32_t index : body) {
    const Opcode opcode = function.code[index].opcode;
    if (opcode == Opcode::barrier || opcode == Opcode::call) meetings.push_back(index);
  }
  if (meetings.empty()) return;
  std::vector<bool> follows = reached_from(graph, meetings, [&](std::uint32_t index) {
    return index != head && loop.holds(function.code[index].rank);
  });
  for (const std::uint32_t index : meetings) follows[index] = true;

  std::vector<Instruction*> witnesses;
  for (const std::uint32_t index : body) {
    if (!follows[index] || std::ranges::count(graph[index], head) == 0) continue;
    const std::optional<std::uint32_t> witness = witness_of(function, graph, index, head);
    // To count only some of the ways back would make equal rounds look unequal.
    if (!witness || round_end_at(function, function.code[*witness]) != nullptr) return;
    witnesses.push_back(&function.code[*witness]);
  }
  for (Instruction* witness : witnesses) {
    function.round_ends.push_back({witness, &loop, witness->execute});
    witness->execute = execute_round_end;
  }
}

}  // namespace

FlowGraph flow_graph(const Function& function) {
  FlowGraph graph(function.code.size());
  for (std::uint32_t index = 0; index < graph.size(); ++index) {
    const Instruction& instruction = function.code[index];
    if (instruction.opcode == Opcode::branch) graph[index] = {instruction.detail};
    if (instruction.opcode == Opcode::indexed_branch)
      graph[index] = function.branch_tables[instruction.detail];
    const Effects::Flow flow = instruction.effects.flow;
    const bool leaves = flow == Effects::Flow::branch || flow == Effects::Flow::leave;
    if (!leaves || instruction.guarded) graph[index].push_back(index + 1);
  }
  return graph;
}

void analyse_flow(Function& function) {
  const FlowGraph graph = flow_graph(function);
  const std::vector<std::uint32_t> order = flow_order(graph);
  std::uint32_t rank = 0;
  for (const std::uint32_t index : order) function.code[index].rank = rank++;
  find_loops(function, graph, order);
  for (const Loop& loop : function.loops) report_rounds(function, graph, order, loop);
}

Handler own_handler(const Function& function, const Instruction& instruction) {
  const RoundEnd* end = round_end_at(function, instruction);
  return end != nullptr ? end->own_handler : instruction.execute;
}

}  // namespace casebook::simulator
