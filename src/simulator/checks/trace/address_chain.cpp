#include "simulator/checks/trace/address_chain.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "evidence/function_name.hpp"
#include "evidence/names.hpp"
#include "simulator/checks/phrases.hpp"
#include "simulator/checks/places.hpp"
#include "simulator/checks/trace/data_flow.hpp"
#include "simulator/checks/trace/notation.hpp"
#include "simulator/machine/machine.hpp"

namespace casebook::simulator::trace {
namespace {

using evidence::OriginKind;

void add_card(std::vector<evidence::TraceValue>& cards, evidence::TraceValue card) {
  constexpr std::size_t most_cards = 6;
  const bool is_new = std::none_of(cards.begin(), cards.end(), [&](const auto& other) {
    return other.name == card.name && other.bits == card.bits;
  });
  if (is_new && !card.name.empty() && cards.size() < most_cards) cards.push_back(std::move(card));
}

/// Turns the chosen statements into sentences.
class Narrator {
 public:
  Narrator(const ValueGraph& graph, ValueId address, const Blame& blame, const Warp& warp,
           const Findings& findings)
      : graph_(graph),
        address_(address),
        blame_(blame),
        block_(warp.block()),
        findings_(findings),
        statements_(
            gather_statements(graph, address, blame, shown_frame(located_frames(warp.running())))),
        chosen_(choose_statements(graph, address, blame, statements_)),
        notation_(graph, address, blame, statements_) {
    name_values();
  }

  evidence::Trace tell(const Index3& thread) const {
    evidence::Trace trace{opening(thread)};
    for (const ValueId id : chosen_) {
      evidence::TraceStep step = step_for(id);
      evidence::TraceStep& last = trace.back();
      if (trace.size() == 1 || step.where != last.where || (step.mark && last.mark)) {
        trace.push_back(std::move(step));
        continue;
      }
      last.text += ' ' + step.text;
      // The value that lost bits is the one to see.
      if (step.mark) std::swap(last.values, step.values);
      if (step.mark) last.mark = step.mark;
      for (evidence::TraceValue& card : step.values) add_card(last.values, std::move(card));
    }
    return trace;
  }

 private:
  void name_values() {
    SourceText source;
    const auto name_parameters = [&](ValueId id) {
      for (const ValueId operand : notation_.operands(id)) {
        const Value& value = graph_[operand];
        if (value.operation != Operation::parameter) continue;
        notation_.give_name(operand, parameter_name(source, *block_.launch().kernel, value.origin,
                                                    value.type.bytes));
      }
    };
    for (const auto& [id, statement] : statements_.by_result) {
      if (std::binary_search(chosen_.begin(), chosen_.end(), id)) name_parameters(id);
      if (!statement.is_on_own_line || graph_[id].operation == Operation::select) continue;
      std::string name = assigned_name(source, statement.where, notation_.shape(id));
      if (!name.empty()) notation_.give_name(id, std::move(name));
    }
  }

  evidence::TraceStep opening(const Index3& thread) const {
    evidence::TraceStep step{.where = heading_of(*block_.launch().kernel)};
    std::vector<std::string> given;
    for (const ValueId id : chosen_) {
      for (const ValueId operand : notation_.operands(id)) {
        const Operation operation = graph_[operand].operation;
        if (operation != Operation::parameter && operation != Operation::special) continue;
        const std::size_t before = step.values.size();
        add_card(step.values, notation_.card(operand, notation_.name(operand)));
        if (step.values.size() == before || operation == Operation::special) continue;
        given.push_back(notation_.name(operand) + " = " + notation_.number(operand));
      }
    }
    step.text = phrases::capitalised(phrases::thread(thread, block_.index())) + " starts";
    for (std::size_t index = 0; index < given.size(); ++index) {
      step.text += index == 0 ? " with " : index + 1 == given.size() ? " and " : ", ";
      step.text += given[index];
    }
    step.text += given.empty() ? " here." : ".";
    return step;
  }

  /// "index = row * 40 + column = 2 * 40 + 7 = 87", without the parts that add nothing.
  std::string equation(ValueId id, const std::string& result) const {
    std::string text;
    std::string previous;
    const std::string name = blame_.loss_at(id) ? "" : notation_.name(id);
    for (const std::string& part :
         {name, notation_.expression(id, true), notation_.expression(id, false), result}) {
      if (part.empty() || part == previous) continue;
      text += (text.empty() ? "" : " = ") + part;
      previous = part;
    }
    return text;
  }

  std::string loss_sentence(ValueId id, const Damage& damage) const {
    const Value& value = graph_[id];
    const std::string name = notation_.name(id);
    const std::string outcome =
        fmt::format("{} is {}", name.empty() ? "the result" : name, notation_.number(id));
    const std::string type = fmt::format(
        "{} {}-bit integer", damage.is_signed ? "a signed" : "an unsigned", value.width());
    if (damage.loss == OriginKind::saturation) {
      return fmt::format("The float {} does not fit {}. The conversion saturates: {}.",
                         notation_.number(value.inputs[0]), type, outcome);
    }
    if (damage.loss == OriginKind::wrap) {
      return fmt::format("{}, which does not fit {}. It wraps: {}.",
                         equation(id, damage.true_value), type, outcome);
    }
    const unsigned from =
        value.operation == Operation::narrow ? graph_[value.inputs[0]].width() : 2 * value.width();
    return fmt::format("The {}-bit value {} is narrowed to {}{}. It loses its upper bits: {}.",
                       from, equation(id, damage.true_value), type, call_around(value), outcome);
  }

  /// An argument's conversion can carry the line of the function that takes it.
  static std::string call_around(const Value& value) {
    if (value.place.instruction == nullptr) return "";
    const evidence::Frames frames = value.place.frames();
    if (frames.size() < 2 || frames[0] != shown_frame(frames)) return "";
    return fmt::format(" in the call of {} at {}", evidence::short_name(frames[0].function),
                       file_and_line(frames[1]));
  }

  std::string load_sentence(ValueId id) const {
    const std::uint64_t address = graph_[id].origin;
    const std::string name = notation_.name(id);
    std::string place = evidence::format_address(address);
    if (address_space::shared.contains(address)) {
      place = phrases::shared_byte(block_.launch(), address - address_space::shared.base);
    } else if (const Allocation* allocation = block_.machine().memory().find(address)) {
      place = phrases::allocation_byte(*allocation, address - allocation->base);
      const evidence::Frames made = findings_.frames_of(allocation->allocated);
      if (!made.empty()) place += ", made at " + file_and_line(shown_frame(made));
    }
    return fmt::format("The thread loads {}{} from {}.", name.empty() ? "" : name + " = ",
                       notation_.number(id), place);
  }

  std::string sentence(ValueId id) const {
    const Value& value = graph_[id];
    if (blame_.loss_at(id)) return loss_sentence(id, blame_.damaged.at(id));
    if (value.operation == Operation::loaded) return load_sentence(id);
    if (value.operation == Operation::select) {
      return value.label.empty() ? fmt::format("This line chooses {}.", notation_.number(id))
                                 : fmt::format("As compiled, this line tests {}. It passes on {}.",
                                               value.label, notation_.number(id));
    }
    const std::string text = equation(id, notation_.number(id)) + '.';
    if (id == address_) return "The address is " + text;
    return statements_.by_result.at(id).repeats ? "After earlier rounds of the loop, " + text
                                                : text;
  }

  evidence::TraceStep step_for(ValueId id) const {
    evidence::TraceStep step{.where = statements_.by_result.at(id).where,
                             .text = sentence(id),
                             .mark = blame_.loss_at(id)};
    const std::string name = notation_.name(id);
    const char* unnamed = id == address_ ? "address" : step.mark ? "what is left" : "result";
    add_card(step.values, notation_.card(id, name.empty() ? unnamed : name));
    for (const ValueId operand : notation_.operands(id)) {
      add_card(step.values, notation_.card(operand, notation_.name(operand)));
    }
    return step;
  }

  const ValueGraph& graph_;
  ValueId address_;
  const Blame& blame_;
  const Block& block_;
  const Findings& findings_;
  Statements statements_;
  std::vector<ValueId> chosen_;
  Notation notation_;
};

}  // namespace

AddressChain::AddressChain(const Tracer& tracer, const Warp& warp, unsigned lane)
    : warp_(warp),
      lane_(lane),
      address_(follow_address(tracer.tape_of(warp), warp, lane, graph_)) {}

evidence::Trace AddressChain::steps(const Findings& findings, const Blame& blame) const {
  return Narrator(graph_, address_, blame, warp_, findings).tell(warp_.thread(lane_));
}

std::vector<ValueId> AddressChain::pointer_path() const {
  std::vector<ValueId> path{address_};
  while (true) {
    const std::vector<ValueId>& inputs = graph_[path.back()].inputs;
    const auto pointer = std::find_if(inputs.begin(), inputs.end(),
                                      [&](ValueId id) { return graph_[id].is_address; });
    if (pointer == inputs.end()) return path;
    path.push_back(*pointer);
  }
}

const Value* AddressChain::base_pointer() const {
  const Value& base = graph_[pointer_path().back()];
  return base.is_address ? &base : nullptr;
}

std::string AddressChain::base_name() const {
  const Value& base = graph_[pointer_path().back()];
  if (base.operation != Operation::parameter) return "";
  SourceText source;
  return parameter_name(source, *warp_.block().launch().kernel, base.origin, base.type.bytes);
}

std::optional<evidence::Frame> AddressChain::where_taken() const {
  const std::vector<ValueId> path = pointer_path();
  const Value& base = graph_[path.back()];
  if (base.operation != Operation::frame) return std::nullopt;
  for (auto id = path.rbegin(); id != path.rend(); ++id) {
    const Value& value = graph_[*id];
    if (value.operation != Operation::add || value.place.call != base.place.call) continue;
    const evidence::Frames frames = value.place.frames();
    if (frames.front().line != 0) return frames.front();
  }
  return std::nullopt;
}

}  // namespace casebook::simulator::trace
