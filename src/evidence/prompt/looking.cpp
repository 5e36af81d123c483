#include <fmt/ranges.h>

#include <algorithm>

#include "evidence/inspect/arithmetic.hpp"
#include "evidence/inspect/expression.hpp"
#include "evidence/inspect/memory.hpp"
#include "evidence/inspect/variables.hpp"
#include "evidence/inspect/why.hpp"
#include "evidence/prompt/commands.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace casebook::evidence::prompt {
namespace {

using inspect::CallFrame;
using inspect::Moment;
using inspect::Value;

/// cuda-gdb's own limit on the elements that it prints.
constexpr int most_printed = 200;

Value evaluate(const Debugger& debugger, std::string_view text) {
  if (text.empty()) throw InputError("Argument required (an expression).");
  return inspect::Expression(text, debugger.playback().types)
      .evaluate(debugger.moment(), debugger.frame());
}

std::vector<std::string> variables_text(const Moment& moment, const CallFrame& frame,
                                        bool parameters, std::string_view between, int most) {
  std::vector<std::string> texts;
  for (const inspect::Id id : moment.variables(frame)) {
    const recording::Variable& variable = moment.playback().recording.variables[id];
    if (variable.is_parameter != parameters) continue;
    const Value value = moment.referent(moment.value_of(id, frame.call));
    texts.push_back(fmt::format("{}{}{}", printable_line(variable.name), between,
                                text_of(moment, value, {.most_scalars = most}).text));
  }
  return texts;
}

std::string frame_text(const Moment& moment, const CallFrame& frame) {
  return fmt::format("{} ({}) at {}", function_of(moment.playback(), frame),
                     fmt::join(variables_text(moment, frame, true, "=", 4), ", "),
                     moment.playback().text_of(frame.line));
}

std::string line_text(const inspect::Playback& playback, inspect::Line line) {
  const CodeLine* code = playback.code_of(line);
  return fmt::format("{:<8}{}\n", line.number,
                     code != nullptr ? plain_text(*code) : "in " + playback.text_of(line));
}

void list_variables(Turn& turn, bool parameters) {
  const auto texts = variables_text(turn.debugger.moment(), turn.debugger.frame(), parameters,
                                    " = ", most_printed);
  if (texts.empty()) turn.say("No {}.", parameters ? "arguments" : "locals");
  for (const std::string& text : texts) turn.say("{}", text);
}

void show_frame(Turn& turn) {
  const Debugger& debugger = turn.debugger;
  turn.say("#{:<3}{}", debugger.frame_number(), frame_text(debugger.moment(), debugger.frame()));
  turn.reply.text += line_text(debugger.playback(), debugger.frame().line);
}

}  // namespace

std::string location_text(const Debugger& debugger, bool with_function) {
  const std::string fault = debugger.fault_at(debugger.step());
  std::string text;
  if (with_function) text += frame_text(debugger.moment(), debugger.frame()) + '\n';
  text += line_text(debugger.playback(), debugger.frame().line);
  if (fault.empty()) return text;
  text += fmt::format("This line is about to fault: {}\n", fault);
  for (const inspect::Touch& touch : touches_of(debugger.path(), debugger.step())) {
    if (touch.value.look != inspect::ValueText::Look::wrong) continue;
    text += fmt::format("  {}: {}\n", touch.place, touch.value.text);
  }
  return text;
}

bool take_hex_format(std::string_view& text) {
  if (!text.starts_with('/')) return false;
  if (take_word(text) != "/x") throw InputError("The only format is /x, for hex.");
  return true;
}

void print(Turn& turn) {
  const inspect::TextOptions options{
      .addresses = true, .hex = take_hex_format(turn.rest), .most_scalars = most_printed};
  const Moment moment = turn.debugger.moment();
  const std::size_t at = turn.rest.find('@');
  const Value value = evaluate(turn.debugger, turn.rest.substr(0, at));
  if (at == turn.rest.npos) {
    const bool is_pointer = moment.types().is_address(value.type);
    return turn.say("${} = {}{}", ++turn.values_printed,
                    is_pointer ? fmt::format("({}) ", moment.types()[value.type].name) : "",
                    text_of(moment, value, options).text);
  }

  const inspect::Arithmetic apply(moment);
  const std::int64_t count = apply.integer(evaluate(turn.debugger, turn.rest.substr(at + 1)));
  if (count < 1) throw InputError("Non-positive repeat count.");
  const Value first = apply.unary("&", value);
  std::vector<std::string> texts;
  for (std::int64_t i = 0; i < std::min<std::int64_t>(count, most_printed); ++i) {
    const Value index =
        Value::computed(moment.types().builtin(inspect::Builtin::int64), std::uint64_t(i));
    texts.push_back(text_of(moment, apply.element(first, index), options).text);
  }
  turn.say("${} = {{{}{}}}", ++turn.values_printed, fmt::join(texts, ", "),
           count > most_printed ? "..." : "");
}

void whatis(Turn& turn) {
  const inspect::Types& types = turn.debugger.playback().types;
  const inspect::Type& type = types[evaluate(turn.debugger, turn.rest).type];
  turn.say("type = {}", type.name);
  for (const recording::Member& member : type.members) {
    turn.say("    {} {};", types[member.type].name, member.name);
  }
}

void list_locals(Turn& turn) { list_variables(turn, false); }

void list_arguments(Turn& turn) { list_variables(turn, true); }

void backtrace(Turn& turn) {
  const Moment moment = turn.debugger.moment();
  int number = 0;
  for (const CallFrame& one : moment.stack())
    turn.say("#{:<3}{}", number++, frame_text(moment, one));
}

void frame(Turn& turn) {
  if (!turn.rest.empty()) {
    turn.debugger.select_frame(
        parse_number(turn.rest, "The frame", 0, turn.debugger.moment().stack().size() - 1));
  }
  show_frame(turn);
}

void up_or_down(Turn& turn) {
  const bool goes_up = turn.direction == Direction::forward;
  const std::size_t now = turn.debugger.frame_number();
  const std::size_t room = goes_up ? turn.debugger.moment().stack().size() - 1 - now : now;
  if (room == 0) {
    throw InputError(goes_up ? "Initial frame selected; you can't go up."
                             : "Bottom (innermost) frame selected; you can't go down.");
  }
  const std::size_t count = turn.rest.empty() ? 1 : parse_number(turn.rest, "The count", 1, room);
  turn.debugger.select_frame(goes_up ? now + count : now - count);
  show_frame(turn);
}

void list(Turn& turn) {
  const inspect::Playback& playback = turn.debugger.playback();
  inspect::Line line = parse_location(turn.debugger, turn.rest);
  line.number = std::max(1, line.number - 5);
  if (playback.code_of(line) == nullptr) throw InputError("The recording lacks that file.");
  for (const int end = line.number + 10; line.number < end && playback.code_of(line);
       ++line.number) {
    turn.reply.text += line_text(playback, line);
  }
}

void why(Turn& turn) {
  if (turn.rest.empty()) {
    turn.reply.wanted = {.question = facts::Question{.wrong_output = true}};
    return;
  }
  const Value value = turn.debugger.moment().referent(evaluate(turn.debugger, turn.rest));
  turn.reply.wanted = question_about(turn.debugger, value, turn.rest);
}

void origin(Turn& turn) {
  Debugger& debugger = turn.debugger;
  const inspect::Origin found =
      origin_of(debugger, debugger.moment().referent(evaluate(debugger, turn.rest)), turn.rest);
  turn.say("{}", found.text);
  turn.reply.wanted = found.block;
  if (!found.spot) return;
  debugger.go_to(*found.spot);
  turn.reply.text += announce(debugger);
}

}  // namespace casebook::evidence::prompt
