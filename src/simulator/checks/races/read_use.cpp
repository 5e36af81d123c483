#include "simulator/checks/races/read_use.hpp"

#include <algorithm>
#include <vector>

#include "simulator/checks/races/value_routes.hpp"

namespace casebook::simulator::races {
namespace {

using Code = std::span<const Instruction>;

bool is_same_operand(Operand one, Operand other) {
  return one.bank == other.bank && one.offset == other.offset;
}

/// Flow order keeps a loop's instructions together, so a range of ranks stands for it.
struct Loop {
  std::uint32_t first;
  std::uint32_t last;

  bool holds(const Instruction& instruction) const {
    return first <= instruction.rank && instruction.rank <= last;
  }
};

/// Indexed branches, which come from a `switch`, neither close a loop nor leave one here.
std::vector<const Instruction*> successors(Code code, const Instruction& instruction) {
  std::vector<const Instruction*> next;
  if (instruction.opcode == Opcode::branch) next.push_back(&code[instruction.detail]);
  const Effects::Flow flow = instruction.effects.flow;
  const bool leaves = flow == Effects::Flow::branch || flow == Effects::Flow::leave;
  if ((!leaves || instruction.guarded) && &instruction != &code.back()) {
    next.push_back(&instruction + 1);
  }
  return next;
}

std::vector<Loop> loops_around(Code code, const Instruction& inner) {
  std::vector<Loop> loops;
  for (const Instruction& instruction : code) {
    if (instruction.rank < inner.rank) continue;
    for (const Instruction* next : successors(code, instruction)) {
      if (next->rank <= inner.rank) loops.push_back({next->rank, instruction.rank});
    }
  }
  return loops;
}

/// Whether nothing that the loop carries from round to round feeds the read's address.
bool keeps_its_address(const Function& function, const Instruction& read, Loop loop) {
  RegisterSet set_before(function);
  for (const Instruction& instruction : function.code) {
    if (instruction.rank < loop.first) set_before.add(instruction.destinations());
  }
  RegisterSet carried(function);
  for (const Instruction& instruction : function.code) {
    if (loop.holds(instruction) && set_before.has_any(instruction.destinations())) {
      carried.add(instruction.destinations());
    }
  }
  carried.spread(function.code);
  return !carried.has(read.sources().front());
}

/// Follows a value through one function, from the read or from the call that returns it.
class ValueFlow {
 public:
  explicit ValueFlow(std::span<const CodePlace> calls)
      : calls_(calls),
        function_(*calls.front().first),
        source_(*calls.front().second),
        loops_(loops_around(function_.code, source_)),
        holders_(function_) {
    holders_.add(source_.destinations());
    for (const Instruction* next = &source_ + 1; is_call() && fetches_a_result(*next); ++next) {
      holders_.add(next->destinations());
    }
    holders_.spread(function_.code);
  }

  ReadUse use() const {
    ReadUse use = ReadUse::unused;
    for (const Instruction& instruction : function_.code) use = std::max(use, use_by(instruction));
    return use;
  }

 private:
  bool is_call() const { return source_.opcode == Opcode::call; }

  ReadUse use_by(const Instruction& user) const {
    if (user.guarded && holders_.has(user.guard)) return use_as_guard(user);
    const std::span<const Operand> sources = user.sources();
    if (!holders_.has_any(sources)) return ReadUse::unused;
    if (user.opcode == Opcode::store && holders_.has_any(user.stored_values())) {
      return use_when_stored(user);
    }
    // An index from an atomic is a slot to fill, and says nothing of what others have done.
    const bool is_followed = user.is_address(0) && holders_.has(sources.front()) &&
                             user.effects.reads_memory() && source_.opcode == Opcode::load;
    return is_followed || user.opcode == Opcode::indexed_branch ? ReadUse::tested : ReadUse::data;
  }

  ReadUse use_as_guard(const Instruction& user) const {
    ReadUse use = ReadUse::tested;
    const std::vector<const Instruction*> next = successors(function_.code, user);
    for (const Loop loop : loops_) {
      const bool can_leave = user.effects.flow == Effects::Flow::leave ||
                             std::any_of(next.begin(), next.end(),
                                         [&](const Instruction* to) { return !loop.holds(*to); });
      if (!loop.holds(user)) continue;
      // What a called function reads is not known here.
      const bool rereads = is_call() || keeps_its_address(function_, source_, loop);
      if (can_leave && rereads && !is_call()) return ReadUse::polled;
      if (can_leave || rereads)
        use = std::max(use, can_leave ? ReadUse::looped : ReadUse::retested);
    }
    return use;
  }

  /// Where the value cannot be followed, it gets the most that it might be used for.
  ReadUse use_when_stored(const Instruction& store) const {
    if (stores_a_result(function_, store)) {
      return calls_.size() > 1 ? ValueFlow(calls_.subspan(1)).use() : ReadUse::looped;
    }
    if (goes_to_global_memory(function_, store)) return ReadUse::data;
    const auto can_come_round = [&](Loop loop) {
      const auto meets_others = [&](const Instruction& instruction) {
        return loop.holds(instruction) && instruction.effects.sync != Effects::Sync::none;
      };
      return loop.holds(store) &&
             (store.space != ptx::StateSpace::shared ||
              std::any_of(function_.code.begin(), function_.code.end(), meets_others));
    };
    return !function_.is_kernel || std::any_of(loops_.begin(), loops_.end(), can_come_round)
               ? ReadUse::looped
               : ReadUse::tested;
  }

  std::span<const CodePlace> calls_;
  const Function& function_;
  const Instruction& source_;
  std::vector<Loop> loops_;
  RegisterSet holders_;
};

bool reads_alike(const Function& function, const Instruction& one, const Instruction& other) {
  if (other.opcode != Opcode::load || !other.is_volatile) return false;
  if (is_same_operand(one.sources().front(), other.sources().front())) {
    return one.displacement == other.displacement;
  }
  const evidence::Frames frames = function.frames_at(one);
  return frames.front().line != 0 && frames == function.frames_at(other);
}

}  // namespace

std::vector<CodePlace> calls_of(const Instruction& instruction, const Activation& innermost) {
  std::vector<CodePlace> calls;
  const Instruction* at = &instruction;
  for (const Activation* call = &innermost; call != nullptr; call = call->caller)
    calls.emplace_back(call->function, std::exchange(at, call->call));
  return calls;
}

ReadUse use_of_read(std::span<const CodePlace> calls) {
  const auto [function, read] = calls.front();
  const ReadUse own = ValueFlow(calls).use();
  if (own < ReadUse::tested || own > ReadUse::retested || !read->is_volatile) return own;
  // The first round of a polling loop often stands before it.
  std::vector<CodePlace> twin(calls.begin(), calls.end());
  for (const Instruction& other : function->code) {
    if (other.rank <= read->rank || !reads_alike(*function, *read, other)) continue;
    twin.front().second = &other;
    return std::max(own, ValueFlow(twin).use());
  }
  return own;
}

}  // namespace casebook::simulator::races
