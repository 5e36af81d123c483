#include "evidence/story/narration.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "evidence/function_name.hpp"
#include "evidence/names.hpp"
#include "evidence/story/notation.hpp"
#include "evidence/story/phrases.hpp"

namespace casebook::evidence::story {
namespace {

/// "3 < 5, which is true"
std::string test_text(const facts::Comparison& test) {
  // In the order of Comparison::Relation.
  constexpr std::array symbols{"==", "!=", "<", "<=", ">", ">="};
  const auto text = [](const facts::Number& number) {
    if (number.type == ValueType::floating) return fmt::format("{:.7g}", number.real());
    return std::to_string(number.integer(number.type == ValueType::signed_integer));
  };
  return fmt::format("{} {} {}, which is {}", text(test.left),
                     symbols.at(static_cast<std::size_t>(test.relation)), text(test.right),
                     test.holds);
}

void add_card(std::vector<TraceValue>& cards, TraceValue card) {
  constexpr std::size_t most_cards = 6;
  const bool is_new = std::none_of(cards.begin(), cards.end(), [&](const auto& other) {
    return other.name == card.name && other.bits == card.bits;
  });
  if (is_new && !card.name.empty() && cards.size() < most_cards) cards.push_back(std::move(card));
}

/// Turns the chosen statements into sentences.
class Narrator {
 public:
  Narrator(const ValueSlice& slice, const Scene& scene)
      : slice_(slice),
        values_(slice.values),
        scene_(scene),
        statements_(gather_statements(slice, scene)),
        chosen_(choose_statements(slice, statements_)),
        notation_(slice, statements_) {
    for (const ValueId id : chosen_) locate_cast(id);
    name_results();
  }

  Trace tell() const {
    Trace trace{opening()};
    for (const ValueId id : chosen_) {
      TraceStep step = step_for(id);
      TraceStep& last = trace.back();
      if (trace.size() == 1 || step.where != last.where || last.mark) {
        trace.push_back(std::move(step));
        continue;
      }
      last.text += ' ' + step.text;
      last.mark = step.mark;
      // The later result is the one to see first.
      std::swap(last.values, step.values);
      for (TraceValue& card : step.values) add_card(last.values, std::move(card));
    }
    return trace;
  }

 private:
  void name_results() {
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
    std::map<Line, const facts::Assignment*> assignments;
    for (const facts::Assignment& written : slice_.assignments)
      assignments[written.line] = &written;
    for (const auto& [id, statement] : statements_.by_result) {
      const auto written = assignments.find(statement.where);
      if (written != assignments.end() && statement.is_on_own_line && !parts.contains(id) &&
          values_[id].operation != Operation::select &&
          notation_.shape(id).matches(*written->second)) {
        notation_.give_name(id, written->second->variable);
      }
    }
  }

  /// The cast of a parameter leaves no line in the code, but the source shows where it is used.
  void locate_cast(ValueId id) {
    const Value& value = values_[id];
    Statement& statement = statements_.by_result.at(id);
    if (!value.loss() || value.operation != Operation::narrow ||
        statement.where.scope != slice_.kernel.scope) {
      return;
    }
    const std::vector<int>& lines = values_[value.inputs[0]].named_on;
    const auto last = std::find_if(lines.rbegin(), lines.rend(),
                                   [&](int line) { return line <= statement.where.number; });
    if (last == lines.rend()) return;
    statement.where.number = *last;
    statement.is_on_own_line = true;
  }

  TraceStep opening() const {
    TraceStep step{.where = slice_.frame_of(slice_.kernel)};
    std::vector<std::string> given;
    for (const ValueId id : chosen_) {
      for (const ValueId operand : notation_.operands(id)) {
        const Operation operation = values_[operand].operation;
        if (operation != Operation::parameter && operation != Operation::special) continue;
        const std::size_t before = step.values.size();
        add_card(step.values, notation_.card(operand, notation_.name(operand)));
        if (step.values.size() == before || operation == Operation::special) continue;
        given.push_back(notation_.name(operand) + " = " + notation_.number(operand));
      }
    }
    step.text = phrases::thread(scene_.finding.thread, scene_.finding.block) + " starts";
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
    const std::string name = values_[id].loss() ? "" : notation_.name(id);
    for (const std::string& part :
         {name, notation_.expression(id, true), notation_.expression(id, false), result}) {
      if (part.empty() || part == previous) continue;
      text += (text.empty() ? "" : " = ") + part;
      previous = part;
    }
    return text;
  }

  std::string loss_sentence(ValueId id, const facts::Damage& damage) const {
    const Value& value = values_[id];
    const std::string name = notation_.name(id);
    const std::string outcome =
        fmt::format("{} is {}", name.empty() ? "the result" : name, notation_.number(id));
    const std::string type = fmt::format(
        "{} {}-bit integer", damage.is_signed ? "a signed" : "an unsigned", value.number.width);
    if (damage.loss == OriginKind::saturation) {
      return fmt::format("The float {} does not fit {}. The conversion saturates: {}.",
                         notation_.is_written_out(value.inputs[0])
                             ? equation(value.inputs[0], notation_.number(value.inputs[0]))
                             : notation_.number(value.inputs[0]),
                         type, outcome);
    }
    if (damage.loss == OriginKind::wrap) {
      return fmt::format("{}, which does not fit {}. It wraps: {}.",
                         equation(id, notation_.true_number(id)), type, outcome);
    }
    const int from = value.operation == Operation::narrow ? values_[value.inputs[0]].number.width
                                                          : 2 * value.number.width;
    return fmt::format("The {}-bit value {} is narrowed to {}{}. It loses its upper bits: {}.",
                       from, equation(id, notation_.true_number(id)), type, call_around(value),
                       outcome);
  }

  /// An argument's conversion can carry the line of the function that takes it.
  std::string call_around(const Value& value) const {
    if (!value.stack) return "";
    const Frames frames = slice_.frames_of(*value.stack);
    if (frames.size() < 2 || frames[0] != scene_.shown(frames)) return "";
    return fmt::format(" in the call of {} at {}", short_name(frames[0].function),
                       phrases::file_and_line(frames[1]));
  }

  std::string load_sentence(ValueId id) const {
    const facts::Load load = values_[id].load.value_or(facts::Load{});
    const std::string name = notation_.name(id);
    std::string place = format_address(load.address);
    if (load.object) {
      const facts::MemoryObject& object = slice_.objects[*load.object];
      place = phrases::byte_of(object, load.address);
      if (!object.allocated.empty()) {
        place += ", made at " + phrases::file_and_line(scene_.shown(object.allocated));
      }
    }
    return fmt::format("The thread loads {}{} from {}.", name.empty() ? "" : name + " = ",
                       notation_.number(id), place);
  }

  std::string sentence(ValueId id) const {
    const Value& value = values_[id];
    if (value.damage && value.loss()) return loss_sentence(id, *value.damage);
    if (value.operation == Operation::loaded) return load_sentence(id);
    if (value.operation == Operation::select) {
      if (!value.test) return fmt::format("This line chooses {}.", notation_.number(id));
      return fmt::format("As compiled, this line tests {}. It passes on {}.",
                         test_text(*value.test), notation_.number(id));
    }
    const std::string text = equation(id, notation_.number(id)) + '.';
    if (id == slice_.result()) return "The address is " + text;
    if (statements_.by_result.at(id).underflows)
      return "In unsigned arithmetic, which has no negative numbers, " + text;
    return statements_.by_result.at(id).repeats ? "After earlier rounds of the loop, " + text
                                                : text;
  }

  TraceStep step_for(ValueId id) const {
    TraceStep step{.where = slice_.frame_of(statements_.by_result.at(id).where),
                   .text = sentence(id),
                   .mark = values_[id].loss()};
    const std::string name = notation_.name(id);
    const char* unnamed = id == slice_.result() ? "address" : step.mark ? "computed" : "result";
    add_card(step.values, notation_.card(id, name.empty() ? unnamed : name));
    for (const ValueId operand : notation_.operands(id)) {
      add_card(step.values, notation_.card(operand, notation_.name(operand)));
    }
    return step;
  }

  const ValueSlice& slice_;
  const std::vector<Value>& values_;
  const Scene& scene_;
  Statements statements_;
  std::vector<ValueId> chosen_;
  Notation notation_;
};

}  // namespace

void narrate(const ValueSlice& slice, const Scene& scene, Trace& trace) {
  const Trace steps = Narrator(slice, scene).tell();
  trace.insert(trace.end(), steps.begin(), steps.end());
}

}  // namespace casebook::evidence::story
