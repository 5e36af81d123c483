#include "simulator/checks/barriers/code_path.hpp"

#include <algorithm>
#include <iterator>

#include "simulator/checks/barriers/source_arms.hpp"
#include "simulator/checks/places.hpp"
#include "simulator/checks/source_text.hpp"
#include "simulator/machine/loops.hpp"
#include "simulator/machine/module.hpp"

namespace casebook::simulator::barriers {
namespace {

using Indices = std::vector<std::uint32_t>;

std::uint32_t index_of(CodePlace place) {
  return static_cast<std::uint32_t>(place.at - place.function->code.data());
}

bool is_in_loop(CodePlace place) {
  return std::ranges::any_of(place.function->loops,
                             [&](const Loop& loop) { return loop.holds(place.at->rank); });
}

FlowGraph reversed(const FlowGraph& graph) {
  FlowGraph back(graph.size());
  for (std::uint32_t node = 0; node < graph.size(); ++node) {
    for (const std::uint32_t next : graph[node]) back[next].push_back(node);
  }
  return back;
}

/// With the starts themselves.
std::vector<bool> closure(const FlowGraph& graph, const Indices& starts) {
  std::vector<bool> reached = reached_from(graph, starts);
  for (const std::uint32_t start : starts) reached[start] = true;
  return reached;
}

/// The instruction, and those that unrolling or the like has made of the same source.
Indices copies_of(CodePlace place) {
  const Function& function = *place.function;
  if (function.module->is_debug()) return {index_of(place)};
  const evidence::Frames frames = function.frames_at(*place.at);
  Indices copies;
  for (const Instruction& other : function.code) {
    if (other.opcode == place.at->opcode && function.frames_at(other) == frames)
      copies.push_back(index_of({&function, &other}));
  }
  return copies;
}

/// Under -G, library code that is inlined in the user's, such as `block.sync()`, has no line of
/// theirs. The last one before it stands in.
evidence::Frames written_frames(const Function& function, const Instruction& instruction) {
  if (function.module->is_debug() && !is_librarys(function)) {
    for (auto index = &instruction - function.code.data(); index >= 0; --index) {
      evidence::Frames frames = function.frames_at(function.code[index]);
      const bool is_itself = &function.code[index] == &instruction;
      if (!is_librarys(frames.back()) && (is_itself || frames.back().line != 0)) return frames;
    }
  }
  return function.frames_at(instruction);
}

/// Of the inlined calls, outermost first.
std::vector<int> inlined_lines(const Function& function, const Instruction& instruction) {
  std::vector<int> lines;
  for (const evidence::Frame& frame : written_frames(function, instruction))
    lines.insert(lines.begin(), frame.line);
  return lines;
}

/// Without the ways back to the heads of loops.
FlowGraph forward_graph(const Function& function) {
  FlowGraph forward = flow_graph(function);
  for (std::uint32_t index = 0; index < forward.size(); ++index) {
    std::erase_if(forward[index], [&](std::uint32_t next) {
      return function.code[next].rank <= function.code[index].rank;
    });
  }
  return forward;
}

/// Within one round of any loop.
const Instruction* nearest_bypass(CodePlace place) {
  const Function& function = *place.function;
  const FlowGraph graph = flow_graph(function);
  const std::vector<bool> leads_there =
      closure(reversed(forward_graph(function)), {index_of(place)});
  const Instruction* nearest = nullptr;
  for (std::uint32_t index = 0; index < graph.size(); ++index) {
    const Instruction& branch = function.code[index];
    const auto misses = [&](std::uint32_t next) {
      return !leads_there[next] && function.code[next].rank > place.at->rank;
    };
    if (&branch == place.at || !leads_there[index] || std::ranges::none_of(graph[index], misses))
      continue;
    if (nearest == nullptr || branch.rank > nearest->rank) nearest = &branch;
  }
  return nearest;
}

/// The optimiser moves other instructions into a loop, with their lines.
bool stays_put(const Instruction& instruction) {
  return instruction.effects.steers() || instruction.effects.writes_memory();
}

bool is_written_below(CodePlace write, const std::vector<bool>& stretch) {
  const Function& function = *write.function;
  const std::vector<int> lines = inlined_lines(function, *write.at);
  if (std::ranges::count(lines, 0) != 0) return false;
  for (std::uint32_t index = 0; index < stretch.size(); ++index) {
    const Instruction& other = function.code[index];
    if (stretch[index] && stays_put(other) && inlined_lines(function, other) >= lines) return false;
  }
  return true;
}

/// Whether paths meet before the instruction, with no branch in between.
bool is_at_join(std::uint32_t index, const FlowGraph& graph, const FlowGraph& back) {
  while (index != 0 && back[index].size() == 1 && graph[back[index][0]].size() == 1)
    index = back[index][0];
  return back[index].size() > 1;
}

/// The optimiser can merge the write of an early return or an `else` with one after the barrier.
/// The PTX is then that of a skip, and only the source tells them apart.
bool may_be_merged(CodePlace write, CodePlace barrier, const std::vector<bool>& stretch) {
  const Function& function = *write.function;
  const std::vector<int> lines = inlined_lines(function, *write.at);
  std::vector<int> first = inlined_lines(function, *barrier.at);
  const auto depth = std::ranges::mismatch(lines, first).in1 - lines.begin();
  if (depth >= std::min(std::ssize(lines), std::ssize(first))) return true;
  const Instruction* const bypass = nearest_bypass(barrier);
  for (std::uint32_t index = 0; index < stretch.size(); ++index) {
    const Instruction& other = function.code[index];
    if (&other != bypass && !(stretch[index] && stays_put(other))) continue;
    const std::vector<int> own = inlined_lines(function, other);
    if (std::ranges::mismatch(lines, own).in1 - lines.begin() == depth && std::ssize(own) > depth &&
        own[depth] != 0) {
      first = std::min(first, own);
    }
  }

  SourceText source;
  const Tokens tokens = source.file(written_frames(function, *write.at).rbegin()[depth].file);
  int open_braces = 0;
  bool follows_else = false;
  for (const Token& token : tokens) {
    if (token.line < first[depth]) continue;
    if (token.line > lines[depth] || (token.line == lines[depth] && token == ";")) break;
    if (token == "return") return true;
    open_braces = std::max(0, open_braces + (token == "{" ? 1 : 0) - (token == "}" ? 1 : 0));
    follows_else = token == "else" || (follows_else && token != ";" && token != "}");
  }
  return tokens.empty() || open_braces != 0 || follows_else;
}

bool can_leave_without(const Indices& writes, CodePlace barrier, const FlowGraph& graph) {
  const std::vector<bool> reached =
      reached_from(graph, {index_of(barrier)},
                   [&](std::uint32_t index) { return std::ranges::count(writes, index) == 0; });
  for (std::uint32_t index = 0; index < graph.size(); ++index) {
    if (reached[index] && graph[index].empty()) return true;
  }
  return false;
}

/// In the PTX, the other arm of the barrier's `if` is the same as an early return. So the source
/// decides. `is_work` says that the write is an atomic, or in a loop.
bool works_in_other_arm(CodePlace write, CodePlace barrier, bool is_work) {
  const evidence::Frames own = written_frames(*write.function, *write.at);
  const evidence::Frames other = written_frames(*barrier.function, *barrier.at);
  const auto [at_write, at_barrier] =
      std::mismatch(own.rbegin(), own.rend(), other.rbegin(), other.rend());
  if (at_write == own.rend() || at_barrier == other.rend() || at_write->file != at_barrier->file)
    return false;
  SourceText source;
  const int line = at_write->line;
  const Tokens arm = arm_opposite(source.file(at_write->file), line, at_barrier->line);
  const auto returns = [&](const Token& token) { return token.line >= line && token == "return"; };
  const auto works = [&](const Token& token) {
    return token.line <= line &&
           (token == "for" || token == "while" || token.text.starts_with("atomic"));
  };
  return !arm.empty() && std::ranges::none_of(arm, returns) &&
         (is_work || std::ranges::any_of(arm, works));
}

bool shows_skip_in_function(CodePlace write, CodePlace barrier, bool is_work) {
  if (barrier.function->frames_at(*barrier.at).back().line == 0) return false;
  const FlowGraph graph = flow_graph(*barrier.function);
  const FlowGraph back = reversed(graph);
  const Indices barriers = copies_of(barrier);
  const Indices writes = copies_of(write);
  const std::vector<bool> leads_to_barrier = closure(back, barriers);
  if (leads_to_barrier[index_of(write)]) return false;

  // The barrier, or the loop around it, whether that is unrolled or not.
  std::vector<bool> stretch = closure(graph, barriers);
  if (!stretch[index_of(write)] && works_in_other_arm(write, barrier, is_work)) return true;
  for (std::uint32_t index = 0; index < graph.size(); ++index)
    stretch[index] = stretch[index] && leads_to_barrier[index];

  // A write that only some ways out of a loop lead to belongs to a return from within it.
  const std::vector<bool> leads_to_write = closure(back, writes);
  for (std::uint32_t index = 0; index < graph.size(); ++index) {
    const auto misses = [&](std::uint32_t next) { return !stretch[next] && !leads_to_write[next]; };
    if (stretch[index] && std::ranges::any_of(graph[index], misses)) return false;
  }
  const bool is_unrolled_whole = barriers.size() > 1 && !is_in_loop(barrier);
  if (is_unrolled_whole && can_leave_without(writes, barrier, graph)) return false;
  return is_written_below(write, stretch) &&
         !(is_at_join(index_of(write), graph, back) && may_be_merged(write, barrier, stretch));
}

}  // namespace

evidence::Frames frames_of(const CodePath& path) {
  evidence::Frames frames;
  for (const auto& [function, at] : path) {
    const evidence::Frames inner = located_frames(*function, *at);
    frames.insert(frames.begin(), inner.begin(), inner.end());
  }
  return frames;
}

bool shows_skip(const CodePath& write, const CodePath& barrier) {
  const auto [in_write, in_barrier] = std::ranges::mismatch(write, barrier);
  if (in_write == write.end() || in_barrier == barrier.end()) return false;
  // In a call that a loop repeats, the write may be that of an earlier round.
  if (std::any_of(write.begin(), in_write, is_in_loop)) return false;
  const bool is_work =
      write.back().at->opcode == Opcode::atomic || std::any_of(in_write, write.end(), is_in_loop);
  return in_write->function == in_barrier->function &&
         shows_skip_in_function(*in_write, *in_barrier, is_work);
}

bool leads_on_to(CodePlace from, CodePlace to) {
  return closure(forward_graph(*from.function), {index_of(from)})[index_of(to)];
}

evidence::Frames bypass_of(const CodePath& barrier) {
  for (CodePath path = barrier; !path.empty(); path.pop_back()) {
    if (const Instruction* branch = nearest_bypass(path.back())) {
      path.back().at = branch;
      return frames_of(path);
    }
  }
  return {};
}

}  // namespace casebook::simulator::barriers
