#include "simulator/trace/slicer.hpp"

#include <algorithm>
#include <deque>
#include <map>
#include <set>

#include "simulator/checks/places.hpp"
#include "simulator/machine/machine.hpp"
#include "simulator/trace/source_names.hpp"

namespace casebook::simulator::trace {
namespace {

namespace facts = evidence::facts;
using facts::Line;
using facts::ValueSlice;

/// Findings give shared and local addresses so, even where the code used generic ones.
std::uint64_t within_space(std::uint64_t address) {
  for (const address_space::Window window : {address_space::shared, address_space::local}) {
    if (window.contains(address)) return address - window.base;
  }
  return address;
}

std::size_t bytes_of_all(const evidence::Frames& frames) {
  std::size_t bytes = 0;
  for (const evidence::Frame& frame : frames) bytes += facts::bytes_of(frame);
  return bytes;
}

/// Fills a slice's tables, with each entry once.
class SliceTables {
 public:
  SliceTables(ValueSlice& slice, SourceText& source) : slice_(slice), source_(source) {}

  /// With the most values, the slice must still fit a line of the log.
  bool are_full() const {
    return logged_bytes_ > 256 << 10 || stack_bytes_ > ValueSlice::most_stack_bytes / 2;
  }

  Line line(const evidence::Frame& frame) {
    const auto [scope, is_new] =
        scopes_.try_emplace({frame.function, frame.file}, slice_.scopes.size());
    if (is_new) {
      slice_.scopes.push_back({.function = frame.function, .file = frame.file});
      logged_bytes_ += facts::bytes_of(frame);
    }
    const Line line{scope->second, frame.line};
    if (!lines_.insert(line).second) return line;
    std::optional<facts::Assignment> assignment = assignment_on(source_, frame);
    if (assignment && assignment->variable.size() <= ValueSlice::longest_name) {
      assignment->line = line;
      logged_bytes_ += entry_bytes * (4 + assignment->operators.size());
      slice_.assignments.push_back(std::move(*assignment));
    }
    return line;
  }

  std::uint32_t stack(const evidence::Frames& frames) {
    std::vector<Line> lines;
    for (const evidence::Frame& frame : frames) lines.push_back(line(frame));
    const auto [entry, is_new] = stacks_.try_emplace(lines, slice_.stacks.size());
    if (is_new) {
      logged_bytes_ += entry_bytes * lines.size();
      stack_bytes_ += bytes_of_all(frames);
      slice_.stacks.push_back(std::move(lines));
    }
    return entry->second;
  }

  std::uint32_t object(MemoryObject object) {
    const auto [entry, is_new] = objects_.try_emplace(object.base, slice_.objects.size());
    if (is_new) {
      logged_bytes_ +=
          4 * entry_bytes + bytes_of_all(object.allocated) + bytes_of_all(object.released);
      slice_.objects.push_back(std::move(object));
    }
    return entry->second;
  }

 private:
  static constexpr std::size_t entry_bytes = 28;  ///< about what a Line takes in the log

  ValueSlice& slice_;
  SourceText& source_;
  std::map<std::pair<std::string, std::string>, std::uint32_t> scopes_;
  std::set<Line> lines_;
  std::map<std::vector<Line>, std::uint32_t> stacks_;
  std::map<std::uint64_t, std::uint32_t> objects_;
  std::size_t logged_bytes_ = 0;
  std::size_t stack_bytes_ = 0;
};

class Slicer {
 public:
  Slicer(const ValueGraph& graph, ValueId address, const Blame& blame, const Warp& warp,
         const Symbolize& symbolize)
      : graph_(graph),
        blame_(blame),
        block_(warp.block()),
        kernel_(*block_.launch().kernel),
        symbolize_(symbolize),
        is_signed_(signedness_by_use(graph, address)) {
    slice_.kernel = tables_.line(kernel_.heading());
    slice_.user = tables_.stack(located_frames(warp.running()));
    keep(address);
    const auto origin =
        std::find_if(blame.damaged.begin(), blame.damaged.end(),
                     [](const auto& damaged) { return damaged.second.loss.has_value(); });
    if (origin != blame.damaged.end()) keep(origin->first);
  }

  ValueSlice cut() {
    for (; !frontier_.empty(); frontier_.pop_front()) follow_inputs(frontier_.front());
    std::map<ValueId, ValueId> renumbered;
    for (auto& [id, value] : kept_) {
      for (ValueId& input : value.inputs) input = renumbered.at(input);
      renumbered[id] = static_cast<ValueId>(slice_.values.size());
      slice_.values.push_back(std::move(value));
    }
    for (const facts::Value& value : slice_.values) {
      if (value.loss() && value.operation == Operation::narrow) {
        find_uses(slice_.values[value.inputs[0]]);
      }
    }
    return std::move(slice_);
  }

 private:
  void keep(ValueId id) {
    if (kept_.contains(id)) return;
    const Value& value = graph_[id];
    facts::Value& fact = kept_[id];
    fact = {.operation = value.operation,
            .number = value.number(is_signed_[id]),
            .is_address = value.is_address,
            .name = name_of(value).substr(0, ValueSlice::longest_name),
            .test = value.operation == Operation::select ? value.test : std::nullopt};
    if (value.is_address) fact.number.bits = within_space(value.bits);
    if (const auto damage = blame_.damaged.find(id); damage != blame_.damaged.end()) {
      fact.damage = damage->second;
    }
    if (value.operation == Operation::loaded) fact.load = load_from(value.origin);
    if (value.place.instruction != nullptr && (fact.load || !value.inputs.empty())) {
      fact.stack = tables_.stack(value.place.frames());
      fact.instruction =
          instructions_.try_emplace(value.place.instruction, instructions_.size() + 1)
              .first->second;
    }
    frontier_.push_back(id);
  }

  void follow_inputs(ValueId id) {
    const std::vector<ValueId>& inputs = graph_[id].inputs;
    facts::Value& fact = kept_.at(id);
    const bool fits = inputs.empty() || (!tables_.are_full() &&
                                         kept_.size() + inputs.size() <= ValueSlice::most_values);
    if (fits && facts::can_take(fact.operation, inputs.size())) {
      fact.inputs = inputs;
      for (const ValueId input : inputs) keep(input);
      return;
    }
    fact.operation = Operation::omitted;
    fact.name.clear();
    if (fact.damage) fact.damage->loss.reset();
  }

  std::string name_of(const Value& value) {
    switch (value.operation) {
      case Operation::parameter:
        return parameter_name(source_, kernel_, value.origin, value.type.bytes);
      case Operation::literal:
        return value.is_address ? variable_at(block_, value.bits) : "";
      case Operation::special:
      case Operation::other:
        return value.label;
      default:
        return "";
    }
  }

  facts::Load load_from(std::uint64_t address) {
    facts::Load load{within_space(address)};
    if (address_space::shared.contains(address)) {
      load.object = tables_.object(shared_object(block_.launch(), load.address));
    } else if (const Allocation* allocation = block_.machine().memory().find(address)) {
      load.object = tables_.object(object_of(*allocation, symbolize_));
    }
    return load;
  }

  /// The lines that could hold the cast of a parameter, which leaves none in the code.
  void find_uses(facts::Value& narrowed) {
    if (narrowed.operation != Operation::parameter || !narrowed.named_on.empty()) return;
    int last = 0;
    for (const std::vector<Line>& stack : slice_.stacks) {
      for (const Line line : stack) {
        if (line.scope == slice_.kernel.scope) last = std::max(last, line.number);
      }
    }
    evidence::Frame use = kernel_.heading();
    while (++use.line <= last) {
      if (line_names(source_, use, narrowed.name)) {
        narrowed.named_on.push_back(tables_.line(use).number);
      }
    }
  }

  const ValueGraph& graph_;
  const Blame& blame_;
  const Block& block_;
  const Function& kernel_;
  const Symbolize& symbolize_;
  std::vector<bool> is_signed_;
  SourceText source_;
  ValueSlice slice_;
  SliceTables tables_{slice_, source_};
  std::map<ValueId, facts::Value> kept_;  ///< by their numbers in the graph
  std::deque<ValueId> frontier_;
  std::map<const Instruction*, std::uint32_t> instructions_;
};

}  // namespace

ValueSlice cut_slice(const ValueGraph& graph, ValueId address, const Blame& blame, const Warp& warp,
                     const Symbolize& symbolize) {
  return Slicer(graph, address, blame, warp, symbolize).cut();
}

}  // namespace casebook::simulator::trace
