#include "simulator/checks/races/peek.hpp"

#include <map>
#include <set>
#include <utility>
#include <vector>

#include "simulator/checks/races/value_routes.hpp"
#include "simulator/machine/loops.hpp"
#include "simulator/machine/module.hpp"

namespace casebook::simulator::races {
namespace {

/// What an instruction can do. For a call that takes in its callees: under -G every atomic is one.
struct Abilities {
  UpdateSet updates = 0;
  bool loads_nearby = false;  ///< from memory that may be shared or local
  bool stores_nearby = false;
  bool meets_block = false;
  bool tests = false;

  void add(const Instruction& instruction) {
    const bool is_nearby =
        instruction.named == Instruction::Named::no && instruction.space != ptx::StateSpace::global;
    if (instruction.opcode == Opcode::atomic) updates |= set_of({instruction.update});
    loads_nearby |= is_nearby && instruction.opcode == Opcode::load;
    stores_nearby |= is_nearby && instruction.opcode == Opcode::store;
    meets_block |= instruction.opcode == Opcode::barrier;
    tests |= instruction.guarded || instruction.opcode == Opcode::indexed_branch;
  }
};

Abilities abilities_of_call(Function& callee) {
  Abilities all;
  for (const Function* function : reachable_functions(callee)) {
    for (const Instruction& instruction : function->code) all.add(instruction);
  }
  return all;
}

/// For each instruction.
std::vector<Abilities> abilities_in(const Function& function) {
  std::map<const Function*, Abilities> by_callee;
  std::vector<Abilities> each;
  for (const Instruction& instruction : function.code) {
    Abilities& own = each.emplace_back();
    own.add(instruction);
    if (instruction.opcode != Opcode::call) continue;
    if (Function* const callee = function.call_at(instruction).callee) {
      const auto [entry, is_new] = by_callee.try_emplace(callee);
      if (is_new) entry->second = abilities_of_call(*callee);
      own = entry->second;
    } else if (function.call_at(instruction).builtin.empty()) {
      own = {.updates = ~UpdateSet{0}, .loads_nearby = true, .stores_nearby = true, .tests = true};
    }
  }
  return each;
}

/// How a value has left the registers of a function.
struct Escapes {
  bool as_result = false;
  bool into_memory = false;  ///< shared or local, where any later load may find it
};

/// All that a value may affect in one function, from the read or from the call that holds it.
class Influence {
 public:
  /// For a call, `escapes` are those from its callee.
  Influence(CodePlace source, Escapes escapes)
      : function_(*source.first),
        source_(static_cast<std::uint32_t>(source.second - function_.code.data())),
        graph_(flow_graph(function_)),
        abilities_(abilities_in(function_)),
        follows_(reached_from(graph_, {source_})),
        fed_(graph_.size()),
        steered_(graph_.size()),
        holders_(function_),
        escapes_{.into_memory = escapes.into_memory} {
    holders_.add(source.second->destinations());
    if (escapes.as_result) hold_results_of(source_);
    while (spread()) continue;
  }

  Escapes escapes() const { return escapes_; }

  void add_to(Sequel& sequel) const {
    for (std::uint32_t index = 0; index < graph_.size(); ++index) {
      const UpdateSet updates = follows_[index] ? abilities_[index].updates : 0;
      sequel.pending |= updates;
      sequel.is_tested |= steered_[index] || (fed_[index] && abilities_[index].tests);
      if (steered_[index]) sequel.guided |= updates;
      // An exchange stores its operand whatever it finds, so an old one loses an update.
      if (fed_[index]) sequel.guided |= updates & ~set_of({AtomicUpdate::exchange});
    }
  }

  bool follows_a_barrier() const {
    std::vector<std::uint32_t> barriers;
    for (std::uint32_t index = 0; index < graph_.size(); ++index) {
      if (abilities_[index].meets_block && index != source_) barriers.push_back(index);
    }
    return reached_from(graph_, barriers)[source_];
  }

 private:
  // Each that returns a bool says whether it came to anything new.

  bool spread() {
    bool grew = false;
    for (std::uint32_t index = 0; index < graph_.size(); ++index) {
      if (!follows_[index]) continue;
      const Instruction& instruction = function_.code[index];
      const bool is_fed = holders_.has_any(instruction.sources()) ||
                          (escapes_.into_memory && abilities_[index].loads_nearby);
      const bool is_guarded = instruction.guarded && holders_.has(instruction.guard);
      if (is_fed) grew |= feed(index);
      if (is_guarded) grew |= mark(steered_, index);
      if ((is_fed || is_guarded) && instruction.effects.steers()) grew |= steer_arms_of(index);
    }
    return grew;
  }

  bool feed(std::uint32_t index) {
    if (!mark(fed_, index)) return false;
    const Instruction& instruction = function_.code[index];
    if (instruction.opcode != Opcode::store ||
        instruction.named != Instruction::Named::frame_parameter ||
        stores_a_result(function_, instruction)) {
      return true;
    }
    // An argument, which is stored just before its call.
    while (index + 1 < graph_.size() && function_.code[index].opcode != Opcode::call) ++index;
    mark(fed_, index);
    return true;
  }

  bool mark(std::vector<bool>& marks, std::uint32_t index) {
    if (marks[index]) return false;
    marks[index] = true;
    pass_on(index);
    return true;
  }

  void pass_on(std::uint32_t index) {
    const Instruction& instruction = function_.code[index];
    const bool is_store = instruction.opcode == Opcode::store;
    holders_.add(instruction.destinations());
    if (instruction.opcode == Opcode::call) hold_results_of(index);
    escapes_.as_result |= is_store && stores_a_result(function_, instruction);
    if (abilities_[index].stores_nearby && !escapes_.into_memory)
      escapes_.into_memory = !is_store || !goes_to_global_memory(function_, instruction);
  }

  void hold_results_of(std::uint32_t call) {
    for (const Instruction* next = &function_.code[call + 1]; fetches_a_result(*next); ++next)
      holders_.add(next->destinations());
  }

  /// Up to where they meet again. As in a warp, the arm that is furthest behind goes first.
  bool steer_arms_of(std::uint32_t branch) {
    bool grew = false;
    std::set<std::pair<std::uint32_t, std::uint32_t>> fronts;
    std::vector<bool> is_entered(graph_.size());
    const auto advance = [&](std::uint32_t from) {
      for (const std::uint32_t next : graph_[from]) {
        if (!is_entered[next]) fronts.emplace(function_.code[next].rank, next);
        is_entered[next] = true;
      }
    };
    advance(branch);
    bool has_left = function_.code[branch].effects.flow == Effects::Flow::leave;
    while (fronts.size() > (has_left ? 0U : 1U)) {
      const std::uint32_t index = fronts.extract(fronts.begin()).value().second;
      has_left |= function_.code[index].effects.flow == Effects::Flow::leave;
      grew |= mark(steered_, index);
      advance(index);
    }
    return grew;
  }

  const Function& function_;
  std::uint32_t source_;
  FlowGraph graph_;
  std::vector<Abilities> abilities_;
  std::vector<bool> follows_;
  std::vector<bool> fed_;      ///< an operand may come from the value
  std::vector<bool> steered_;  ///< it may decide whether the instruction runs
  RegisterSet holders_;
  Escapes escapes_;
};

}  // namespace

bool invites_a_peek(AtomicUpdate update, evidence::Space space) {
  switch (update) {
    case AtomicUpdate::compare_and_swap:
      return true;
    case AtomicUpdate::minimum:
    case AtomicUpdate::maximum:
    case AtomicUpdate::bit_and:
    case AtomicUpdate::bit_or:
    case AtomicUpdate::exchange:
      return space == evidence::Space::global;
    default:
      return false;
  }
}

Sequel sequel_of(std::span<const CodePlace> calls) {
  Sequel sequel;
  Escapes escapes;
  bool follows_a_barrier = false;
  for (const CodePlace& place : calls) {
    const Influence influence(place, escapes);
    influence.add_to(sequel);
    escapes = influence.escapes();
    follows_a_barrier |= influence.follows_a_barrier();
  }
  if (follows_a_barrier) sequel.pending = 0;
  return sequel;
}

}  // namespace casebook::simulator::races
