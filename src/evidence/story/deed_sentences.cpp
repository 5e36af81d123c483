#include "evidence/story/deed_sentences.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "evidence/names.hpp"
#include "evidence/story/equation.hpp"
#include "evidence/story/phrases.hpp"
#include "support/text.hpp"

namespace casebook::evidence::story {
namespace {

using facts::Deed;
using facts::Turn;

/// "a = 1, b = 2 and 3"
std::string listed_values(const std::vector<TraceValue>& values) {
  std::string text;
  for (std::size_t index = 0; index < values.size(); ++index) {
    if (index != 0) text += index + 1 == values.size() ? " and " : ", ";
    if (!values[index].name.empty()) text += values[index].name + " = ";
    text += text_of(values[index]);
  }
  return text;
}

std::string clause(std::string_view lead, const std::vector<TraceValue>& values) {
  return values.empty() ? "" : fmt::format(", {} {}", lead, listed_values(values));
}

std::string result_text(const Deed& deed) { return deed.value ? text_of(*deed.value) : "a value"; }

/// A pointer's value says little, unless another pointer is made from it.
std::vector<TraceValue> worth_naming(const Deed& deed, std::vector<TraceValue> operands) {
  const bool is_pointer = deed.value && deed.value->type == ValueType::address;
  std::erase_if(operands, [&](const TraceValue& operand) {
    return operand.type == ValueType::address && !is_pointer;
  });
  // So many, as a tensor core's packed registers are, tell a reader nothing.
  constexpr std::ptrdiff_t most_nameless = 5;
  const auto is_nameless = [](const TraceValue& operand) { return operand.name.empty(); };
  if (std::ranges::count_if(operands, is_nameless) > most_nameless)
    std::erase_if(operands, is_nameless);
  const auto is_result = [&](const TraceValue& operand) {
    return deed.value && operand.bits == deed.value->bits;
  };
  const bool is_fetch = (deed.expression.ends_with(']') || contains(deed.expression, "->")) &&
                        std::ranges::any_of(operands, is_result);
  if (is_fetch || (operands.size() == 1 && is_result(operands[0]))) operands.clear();
  return operands;
}

/// A comparison or a choice would run into the equals signs around it.
std::string set_apart(const std::string& expression) {
  int depth = 0;
  for (std::size_t at = 0; at < expression.size(); ++at) {
    depth += contains("([{", expression.substr(at, 1)) - contains(")]}", expression.substr(at, 1));
    const std::string_view rest = std::string_view(expression).substr(at);
    for (const std::string_view sign : {"?", "==", "!=", " < ", " > ", " <= ", " >= "}) {
      if (depth == 0 && rest.starts_with(sign)) return '(' + expression + ')';
    }
  }
  return expression;
}

/// "269 * 8000000", "logf(0)"
std::string operation_text(const Turn& turn) {
  std::vector<std::string> inputs(turn.inputs.size());
  std::ranges::transform(turn.inputs, inputs.begin(), text_of);
  const bool is_operator = turn.operation.find_first_of("+-*/%<") == 0;
  if (!is_operator) return fmt::format("{}({})", turn.operation, fmt::join(inputs, ", "));
  if (inputs.size() == 2 && inputs[1].starts_with('-')) inputs[1] = '(' + inputs[1] + ')';
  return fmt::to_string(fmt::join(inputs, " " + turn.operation + " "));
}

/// "a signed 32-bit integer"
std::string integer_type(const TraceValue& value) {
  return fmt::format("{} {}-bit integer",
                     value.type == ValueType::signed_integer ? "a signed" : "an unsigned",
                     value.width);
}

/// What follows the equals sign of an operation that wraps, less the last full stop.
std::string wrap_outcome(const Turn& turn) {
  const std::string held = text_of(turn.result);
  return fmt::format("{}, which does not fit {}. It wraps to {}",
                     turn.result.true_value.value_or(held), integer_type(turn.result), held);
}

/// Whether its sentence ends by working out its expression.
bool ends_in_equation(const Deed& deed) {
  using enum Deed::Kind;
  if (deed.expression.empty() || deed.bearing != Deed::Bearing::none) return false;
  const bool sets = deed.kind == assignment || deed.kind == store || deed.kind == atomic;
  return sets ? !deed.is_statement
              : deed.kind == argument || deed.kind == returned || deed.kind == computed;
}

/// Where the whole expression is the operation that wraps, one equation does for both.
bool equation_tells_wrap(const Deed& deed) {
  if (!deed.turn || deed.turn->kind != OriginKind::wrap || !ends_in_equation(deed)) return false;
  const auto [numbers, unused] = substitute(set_apart(deed.expression), deed.operands);
  return numbers == operation_text(*deed.turn) && worth_naming(deed, unused).empty();
}

/// "row * 40 + column = 2 * 40 + 7 = 87", without the parts that add nothing.
std::string worked_out(const Deed& deed) {
  if (deed.expression.empty())
    return result_text(deed) + clause("from", worth_naming(deed, deed.operands));
  const std::string expression = set_apart(deed.expression);
  const auto [numbers, unused] = substitute(expression, deed.operands);
  std::string text = expression;
  std::string previous = text;
  // Where bits are lost, that is no equation: the turn tells the rest.
  const bool is_exact = !deed.turn || deed.turn->kind == OriginKind::not_finite ||
                        deed.turn->kind == OriginKind::host_pointer;
  for (const std::string& part : {numbers, is_exact ? result_text(deed) : numbers}) {
    if (part != previous) text += " = " + part;
    previous = part;
  }
  if (deed.turn && equation_tells_wrap(deed)) return text + " = " + wrap_outcome(*deed.turn);
  return text + clause("with", worth_naming(deed, unused));
}

std::string setting(const Deed& deed) {
  const std::string target = deed.target.empty() ? "the value" : deed.target;
  if (!deed.is_statement) return fmt::format("{} = {}.", target, worked_out(deed));
  std::vector<TraceValue> others = deed.operands;
  std::string from;
  const auto own = std::ranges::find(others, deed.value ? deed.value->name : "", &TraceValue::name);
  if (own != others.end()) {
    from = " from " + text_of(*own);
    others.erase(own);
  }
  if (from == " from " + result_text(deed)) {
    return fmt::format("`{}` leaves {} at {}{}.", deed.expression, target, result_text(deed),
                       clause("with", others));
  }
  others = worth_naming(deed, others);
  return fmt::format("`{}` {} {}{} to {}{}{}.", deed.expression, from.empty() ? "sets" : "takes",
                     target, from, result_text(deed),
                     deed.repeats ? " in this round of the loop" : "", clause("with", others));
}

/// "bytes 8 to 11 of an allocation of 64 bytes"
std::string written_bytes(const Deed& deed) {
  if (!deed.object) return "memory";
  const std::string object = phrases::object(*deed.object);
  if (deed.offset == 0 && deed.size == deed.object->size) return "all of " + object;
  if (deed.size <= 1) return fmt::format("byte {} of {}", deed.offset, object);
  return fmt::format("bytes {} to {} of {}", deed.offset, deed.offset + deed.size - 1, object);
}

std::string store_sentence(const Deed& deed) {
  if (!deed.expression.empty()) return setting(deed);
  const std::string place = deed.target.empty() ? written_bytes(deed) : deed.target;
  if (deed.kind == Deed::Kind::atomic) {
    return fmt::format("{} updates {}{}.", deed.name, place, clause("with", deed.operands));
  }
  return fmt::format("This line writes {} to {}{}.", result_text(deed), place,
                     clause("from", worth_naming(deed, deed.operands)));
}

std::string test_sentence(const Deed& deed) {
  const bool holds = deed.value && deed.value->bits != 0;
  std::string text;
  if (!deed.expression.empty()) {
    auto [numbers, unused] = substitute(deed.expression, deed.operands);
    // A constant, a call or an element keeps its name there, but the comparison knows its value.
    const bool is_a_flag = numbers == "true" || numbers == "false";
    if (!is_a_flag && deed.compared.size() == 2 &&
        std::ranges::any_of(numbers,
                            [](unsigned char letter) { return std::isalpha(letter) != 0; })) {
      numbers = fmt::format("{} {} {}", text_of(deed.compared[0]), deed.relation,
                            text_of(deed.compared[1]));
    }
    const bool adds_nothing = numbers == deed.expression || is_a_flag;
    text = fmt::format("`{}` is {}{}{}", deed.expression, holds, adds_nothing ? "" : ": " + numbers,
                       clause("with", worth_naming({}, unused)));
  } else if (deed.compared.size() == 2) {
    std::vector<TraceValue> named = deed.operands;
    std::erase_if(named, [](const TraceValue& operand) { return operand.name.empty(); });
    text = fmt::format("This line tests {} {} {}, which is {}{}", text_of(deed.compared[0]),
                       deed.relation, text_of(deed.compared[1]), holds, clause("with", named));
  } else {
    text = "This line decides which way to go" + clause("from", deed.operands);
  }
  return text + '.';
}

std::string bearing_sentence(const Deed& deed) {
  const std::string line = deed.skipped_line == deed.where.line
                               ? "this line"
                               : fmt::format("line {}", deed.skipped_line);
  switch (deed.bearing) {
    case Deed::Bearing::skips_line:
      return fmt::format(" So this thread does not run {}.", line);
    case Deed::Bearing::skips_write:
      return fmt::format(" So this thread skips the write on {}.", line);
    case Deed::Bearing::ends_writes:
      return fmt::format(" So this thread makes no further write on {}.", line);
    case Deed::Bearing::nearest_write:
      return " No write comes nearer than this one to the bytes in question.";
    case Deed::Bearing::none:
      break;
  }
  return "";
}

std::string launch_sentence(const Deed& deed) {
  std::string text = "The host launches " + deed.name;
  if (deed.shape) {
    const auto count = [](const Index3& shape, std::string_view noun) {
      if (shape[1] == 1 && shape[2] == 1) return counted(shape[0], noun);
      return fmt::format("{} {}s", format_index(shape), noun);
    };
    text += fmt::format(" on {} of {}", count(deed.shape->grid, "block"),
                        count(deed.shape->block, "thread"));
  }
  if (deed.size != 0) text += fmt::format(" and {} of shared memory", counted(deed.size, "byte"));
  return text + clause("with", deed.operands) + '.';
}

std::string allocation_sentence(const Deed& deed) {
  const facts::MemoryObject object = deed.object.value_or(facts::MemoryObject{});
  std::string text = fmt::format("This line allocates {} at {}.", counted(object.size, "byte"),
                                 format_address(object.base));
  if (deed.size <= object.size) return text;
  return fmt::format(
      "{} That is {}2^32 bytes short of {}, the product of {}. The size may have wrapped in "
      "32-bit arithmetic on the host.",
      text,
      deed.size - object.size == 1ULL << 32 ? ""
                                            : fmt::format("{} x ", (deed.size - object.size) >> 32),
      deed.size, listed_values(deed.operands));
}

std::string turn_sentence(const Turn& turn, bool is_on_host) {
  const std::string held = text_of(turn.result);
  const std::string meant = turn.result.true_value.value_or(held);
  const std::string type = integer_type(turn.result);
  const TraceValue first = turn.inputs.empty() ? TraceValue{} : turn.inputs[0];
  switch (turn.kind) {
    case OriginKind::wrap:
      return fmt::format("{}{}.",
                         turn.operation.empty() ? "The result is " : operation_text(turn) + " = ",
                         wrap_outcome(turn));
    case OriginKind::narrowing:
      return fmt::format(
          "The {}-bit value {} is narrowed to {}. It loses its upper bits, and "
          "becomes {}.",
          first.width, meant, type, held);
    case OriginKind::saturation:
      return fmt::format("The float {} does not fit {}. The conversion saturates to {}.",
                         text_of(first), type, held);
    case OriginKind::not_finite:
      if (turn.operation.empty()) {
        return fmt::format("{} is too large for the type that it is converted to, and becomes {}.",
                           text_of(first), held);
      }
      return fmt::format("The {} is made here: {} = {}.", phrases::not_finite(turn.result),
                         operation_text(turn), held);
    case OriginKind::division_by_zero:
      if (is_on_host) return operation_text(turn) + " divides by zero, which stops the program.";
      return fmt::format(
          "{} divides by zero. A GPU does not stop for that: the result is undefined, and here it "
          "is {}.",
          operation_text(turn), held);
    case OriginKind::host_pointer:
      return fmt::format("{} is an address in the host's own memory, which no kernel can reach.",
                         turn.result.name.empty() ? held : turn.result.name);
    case OriginKind::dead_frame:
    case OriginKind::freed:
      break;
  }
  return "";
}

std::string plain_sentence(const Deed& deed) {
  using enum Deed::Kind;
  switch (deed.kind) {
    case assignment:
      return setting(deed);
    case argument:
      return fmt::format("{} is called with {}{}.", deed.name,
                         deed.expression == deed.target ? "" : deed.target + " = ",
                         worked_out(deed));
    case returned:
      return fmt::format("{} returns {}.", deed.name, worked_out(deed));
    case computed:
      if (deed.expression.empty() && deed.operands.size() > 1 && deed.value && !deed.turn &&
          deed.operands[0].name.empty() && deed.operands[0].bits == deed.value->bits) {
        return fmt::format(
            "This line passes on the bits {:#x}{}.", deed.value->bits,
            clause("with", worth_naming(deed, {deed.operands.begin() + 1, deed.operands.end()})));
      }
      return fmt::format("This line yields {}.", worked_out(deed));
    case test:
      return test_sentence(deed);
    case store:
    case atomic:
      return store_sentence(deed);
    case address:
      return deed.operands.empty()
                 ? ""
                 : fmt::format("The address comes from {}.", listed_values(deed.operands));
    case untraced_store:
      return fmt::format("This line writes {}. How it came by that value was not traced.",
                         written_bytes(deed));
    case launch:
      return launch_sentence(deed);
    case host_write:
      return fmt::format("{} writes {}.", deed.name, written_bytes(deed));
    case allocation:
      return allocation_sentence(deed);
    case host_overflow:
      return "On the host,";
    case definition:
      if (deed.name.empty()) return fmt::format("{}`{}`.", quotation_lead, deed.expression);
      return fmt::format("This call of {} passes `{}` for `{}`.", deed.name, deed.expression,
                         deed.target);
    case declaration:
      break;
  }
  return fmt::format("{} is declared here, with {}.", deed.target, counted(deed.size, "element"));
}

}  // namespace

bool says_nothing(const Deed& deed) {
  return deed.kind == Deed::Kind::address && deed.operands.empty() && !deed.turn &&
         deed.bearing == Deed::Bearing::none;
}

std::string sentence_of(const Deed& deed) {
  std::string text = plain_sentence(deed) + bearing_sentence(deed);
  if (deed.turn && !equation_tells_wrap(deed)) {
    text += (text.empty() ? "" : " ") + turn_sentence(*deed.turn, !deed.actor);
  }
  const bool loses_bits = deed.turn && deed.turn->kind != OriginKind::not_finite &&
                          deed.turn->kind != OriginKind::host_pointer;
  if (loses_bits && deed.value && !deed.target.empty() && !deed.is_statement &&
      !deed.expression.empty() && deed.value->bits != deed.turn->result.bits) {
    text += fmt::format(" So {} = {}.", deed.target, result_text(deed));
  }
  return text;
}

}  // namespace casebook::evidence::story
