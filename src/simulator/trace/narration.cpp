#include "simulator/trace/narration.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "evidence/function_name.hpp"
#include "evidence/names.hpp"
#include "simulator/checks/phrases.hpp"
#include "simulator/checks/places.hpp"
#include "simulator/machine/machine.hpp"
#include "simulator/trace/notation.hpp"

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
      if (trace.size() == 1 || step.where != last.where || last.mark) {
        trace.push_back(std::move(step));
        continue;
      }
      last.text += ' ' + step.text;
      last.mark = step.mark;
      // The later result is the one to see first.
      std::swap(last.values, step.values);
      for (evidence::TraceValue& card : step.values) add_card(last.values, std::move(card));
    }
    return trace;
  }

 private:
  void name_values() {
    SourceText source;
    for (const ValueId id : chosen_) {
      for (const ValueId operand : notation_.operands(id)) name_input(source, operand);
      locate_cast(source, id);
    }
    // Of the statements on a line, only the last can be what it assigns.
    std::set<ValueId> parts;
    for (const auto& [id, statement] : statements_.by_result) {
      for (const ValueId operand : notation_.operands(id)) {
        const auto part = statements_.by_result.find(operand);
        if (part != statements_.by_result.end() && part->second.where == statement.where &&
            part->second.is_last_round) {
          parts.insert(operand);
        }
      }
    }
    for (const auto& [id, statement] : statements_.by_result) {
      if (!statement.is_on_own_line || parts.contains(id) ||
          graph_[id].operation == Operation::select)
        continue;
      std::string name = assigned_name(source, statement.where, notation_.shape(id));
      if (!name.empty()) notation_.give_name(id, std::move(name));
    }
  }

  void name_input(SourceText& source, ValueId id) {
    const Value& value = graph_[id];
    if (value.operation == Operation::parameter) {
      notation_.give_name(
          id, parameter_name(source, *block_.launch().kernel, value.origin, value.type.bytes));
    } else if (value.operation == Operation::literal && value.is_address) {
      notation_.give_name(id, phrases::variable_at(block_, value.bits));
    }
  }

  /// The cast of a parameter leaves no line in the code, but the source shows where it is used.
  void locate_cast(SourceText& source, ValueId id) {
    const Value& value = graph_[id];
    if (!blame_.loss_at(id) || value.operation != Operation::narrow) return;
    const evidence::Frame heading = heading_of(*block_.launch().kernel);
    Statement& statement = statements_.by_result.at(id);
    if (graph_[value.inputs[0]].operation != Operation::parameter ||
        statement.where.function != heading.function)
      return;
    const int line = last_line_naming(source, heading.file, heading.line + 1, statement.where.line,
                                      notation_.name(value.inputs[0]));
    if (line == 0) return;
    statement.where.line = line;
    statement.is_on_own_line = true;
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
                         notation_.is_written_out(value.inputs[0])
                             ? equation(value.inputs[0], notation_.number(value.inputs[0]))
                             : notation_.number(value.inputs[0]),
                         type, outcome);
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
    if (statements_.by_result.at(id).underflows)
      return "In unsigned arithmetic, which has no negative numbers, " + text;
    return statements_.by_result.at(id).repeats ? "After earlier rounds of the loop, " + text
                                                : text;
  }

  evidence::TraceStep step_for(ValueId id) const {
    evidence::TraceStep step{.where = statements_.by_result.at(id).where,
                             .text = sentence(id),
                             .mark = blame_.loss_at(id)};
    const std::string name = notation_.name(id);
    const char* unnamed = id == address_ ? "address" : step.mark ? "computed" : "result";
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

evidence::Trace narrate(const ValueGraph& graph, ValueId address, const Blame& blame,
                        const Warp& warp, unsigned lane, const Findings& findings) {
  return Narrator(graph, address, blame, warp, findings).tell(warp.thread(lane));
}

}  // namespace casebook::simulator::trace
