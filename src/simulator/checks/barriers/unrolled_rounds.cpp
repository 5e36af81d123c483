#include "simulator/checks/barriers/unrolled_rounds.hpp"

#include <algorithm>
#include <set>
#include <string>

#include "simulator/checks/places.hpp"
#include "simulator/machine/module.hpp"

namespace casebook::simulator::barriers {
namespace {

bool are_in_the_same_loops(CodePlace one, CodePlace other) {
  return std::ranges::all_of(one.function->loops, [&](const Loop& loop) {
    return loop.holds(one.at->rank) == loop.holds(other.at->rank);
  });
}

/// The topmost line that the code comes to, from the first barrier with these frames up to `last`.
int top_line_before(CodePlace last) {
  const Function& function = *last.function;
  const evidence::Frames frames = function.frames_at(*last.at);
  std::uint32_t first_rank = last.at->rank;
  for (const Instruction& other : function.code) {
    if (other.opcode == last.at->opcode && function.frames_at(other) == frames)
      first_rank = std::min(first_rank, other.rank);
  }
  int top = frames.back().line;
  for (const Instruction& other : function.code) {
    if (other.rank < first_rank || other.rank > last.at->rank) continue;
    if (const int line = function.frames_at(other).back().line; line != 0)
      top = std::min(top, line);
  }
  return top;
}

/// Only the first copy of an inlined barrier names its caller, so the later copies of two places
/// can look alike. Within one round, fewer barriers lie between two than that round has places.
bool are_a_round_apart(CodePlace earlier, CodePlace later) {
  const Function& function = *later.function;
  const int top_line = top_line_before(later);
  std::set<std::string> places;
  std::size_t distance = 0;
  for (const Instruction& other : function.code) {
    if (other.opcode != later.at->opcode || other.rank > later.at->rank) continue;
    const evidence::Frames frames = function.frames_at(other);
    if (frames.back().line >= top_line) places.insert(place_key(frames));
    if (other.rank > earlier.at->rank) ++distance;
  }
  return distance >= places.size();
}

}  // namespace

Copies compare_copies(const CodePath& earlier, const CodePath& later) {
  const auto [first, second] = std::ranges::mismatch(earlier, later);
  if (first == earlier.end() || second == later.end() || first->function != second->function ||
      first->function->module->is_debug()) {
    return Copies::unrelated;
  }
  if (!are_in_the_same_loops(*first, *second)) return Copies::of_two_loops;
  const evidence::Frames frames = frames_of(later);
  const bool is_copy = frames.back().line != 0 && frames == frames_of(earlier);
  return is_copy && leads_on_to(*first, *second) && are_a_round_apart(*first, *second)
             ? Copies::rounds_apart
             : Copies::unrelated;
}

}  // namespace casebook::simulator::barriers
