#include "simulator/tracer/statement.hpp"

#include <unordered_map>
#include <unordered_set>

namespace casebook::simulator::tracer {
namespace {

using Lead = Statement::Lead;

/// A library's call can hide thousands of values behind one line.
constexpr std::size_t most_members = 4096;

class Gatherer {
 public:
  Gatherer(Flow& flow, ValueId root)
      : flow_(flow), graph_(flow.graph), where_(graph_[root].spot.where), statement_{root} {}

  Statement gather() {
    const Value& root = graph_[statement_.root];
    if (root.operation == Operation::written) {
      if (root.writer) lead(*root.writer, Lead::Kind::data);
    } else if (is_fetched(root)) {
      take_operand(statement_.root, Lead::Kind::data);
    } else {
      take_member(statement_.root, Lead::Kind::data);
    }
    while (!pending_.empty() && statement_.members.size() < most_members) {
      const Lead next = pending_.back();
      pending_.pop_back();
      is_in_stores_address_ |= root.address == next.value && !is_fetched(root);
      if (!seen_.insert(next.value).second) continue;
      if (is_member(graph_[next.value])) {
        take_member(next.value, next.kind);
      } else {
        take_operand(next.value, next.kind);
      }
    }
    return std::move(statement_);
  }

 private:
  static bool is_fetched(const Value& value) {
    return value.operation == Operation::loaded || value.operation == Operation::shuffled;
  }

  bool is_member(const Value& value) const {
    if (value.role != Role::temporary && value.role != Role::address) return false;
    if (is_fetched(value) || value.operation == Operation::parameter ||
        value.operation == Operation::special)
      return false;
    if (is_of_another_round(value)) return false;
    const bool only_hands_on = value.operation == Operation::copy ||
                               value.operation == Operation::rebase ||
                               value.operation == Operation::pieces;
    return value.spot.where == where_ || value.inputs.empty() || only_hands_on;
  }

  /// An optimised loop sets no variable at which one round's statement would end.
  bool is_of_another_round(const Value& value) const {
    const auto taken = rounds_.find(value.spot.instruction);
    return taken != rounds_.end() && taken->second != value.spot.time && !value.inputs.empty() &&
           !flow_.program.plan(*value.spot.call->function).has_debug_info;
  }

  void lead(ValueId value, Lead::Kind kind) {
    statement_.leads.push_back({source_of(graph_, value), kind});
  }

  /// The test of a `?:` or an `&&` on this line is a part of the expression.
  void take_controls(const Value& value) {
    if (value.chooser) {
      const bool is_inner = graph_[*value.chooser].spot.where == where_ &&
                            value.spot.where == where_ && !ends_loop(graph_[*value.chooser]);
      if (is_inner)
        pending_.push_back({*value.chooser, Lead::Kind::index});
      else
        lead(*value.chooser, Lead::Kind::control);
    }
    if (value.guard && &value == &graph_[statement_.root]) lead(*value.guard, Lead::Kind::control);
  }

  /// A loop on this line chooses too, but with the values of an earlier round.
  bool ends_loop(const Value& test) const {
    if (test.operation != Operation::test) return false;
    for (const Control& control :
         flow_.program.flow(*test.spot.call->function).controls_of(*test.spot.instruction)) {
      if (control.branch == test.spot.instruction) return true;
    }
    return false;
  }

  void take_member(ValueId id, Lead::Kind kind) {
    const Value& value = graph_[id];
    statement_.members.push_back(id);
    if (value.operation != Operation::test && value.spot.call != nullptr &&
        value.spot.call->caller == nullptr)
      rounds_.try_emplace(value.spot.instruction, value.spot.time);
    take_controls(value);
    if (value.operation == Operation::updated) {
      flow_.link(id);
      if (value.writer) lead(*value.writer, kind);
    }
    if (value.address) pending_.push_back({*value.address, Lead::Kind::index});
    for (auto input = value.inputs.rbegin(); input != value.inputs.rend(); ++input)
      pending_.push_back({*input, kind});
  }

  void take_operand(ValueId id, Lead::Kind kind) {
    statement_.operands.push_back(id);
    if (is_in_stores_address_) statement_.indices.push_back(id);
    const Value& value = graph_[id];
    const bool is_own = value.spot.where == where_;
    if (!is_own || (!is_fetched(value) && value.role != Role::read)) return lead(id, kind);
    flow_.link(id);
    if (value.address) pending_.push_back({*value.address, Lead::Kind::index});
    if (value.writer || !value.inputs.empty())
      lead(value.writer ? *value.writer : value.inputs[0], kind);
    if (id == statement_.root) take_controls(value);
  }

  Flow& flow_;
  const ValueGraph& graph_;
  const Where where_;
  Statement statement_;
  std::vector<Lead> pending_;
  bool is_in_stores_address_ = false;  ///< which is gone through last
  std::unordered_set<ValueId> seen_;
  std::unordered_map<const Instruction*, Time>
      rounds_;  ///< of the members in the kernel's own code
};

}  // namespace

Statement statement_of(Flow& flow, ValueId root) { return Gatherer(flow, root).gather(); }

ValueId source_of(const ValueGraph& graph, ValueId id) {
  while (true) {
    const Value& value = graph[id];
    const bool only_hands_on =
        value.role == Role::temporary && value.inputs.size() == 1 &&
        (value.operation == Operation::copy || value.operation == Operation::rebase ||
         value.operation == Operation::pieces);
    if (!only_hands_on && value.role != Role::read) return id;
    id = value.inputs[0];
  }
}

}  // namespace casebook::simulator::tracer
