#include "evidence/story/notation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "evidence/names.hpp"

namespace casebook::evidence::story {
namespace {

constexpr int tightest = 9;

struct Spelling {
  Operation operation;
  std::string_view text;
  int precedence;  ///< `tightest` for one that is written as a call
};

constexpr auto spellings = std::to_array<Spelling>({
    {Operation::multiply, "*", 3},
    {Operation::divide, "/", 3},
    {Operation::remainder, "%", 3},
    {Operation::add, "+", 2},
    {Operation::subtract, "-", 2},
    {Operation::shift_left, "<<", 1},
    {Operation::shift_right, ">>", 1},
    {Operation::bit_and, "&", 1},
    {Operation::bit_or, "|", 1},
    {Operation::bit_xor, "^", 1},
    {Operation::negate, "-", tightest},
    {Operation::bit_not, "~", tightest},
    {Operation::minimum, "min", tightest},
    {Operation::maximum, "max", tightest},
    {Operation::absolute, "abs", tightest},
    {Operation::multiply_high, "mulhi", tightest},
    {Operation::to_integer, "int", tightest},
});

Spelling spelling_of(const Value& value) {
  const auto* found = std::find_if(spellings.begin(), spellings.end(), [&](const Spelling& entry) {
    return entry.operation == value.operation;
  });
  return found != spellings.end() ? *found : Spelling{value.operation, value.name, tightest};
}

/// The compiler reorders operators, and trades each for its cheaper twin.
std::vector<Operation> kinds_of(std::vector<Operation> operators) {
  using enum Operation;
  constexpr std::pair<Operation, Operation> twins[] = {{subtract, add},
                                                       {bit_or, add},
                                                       {shift_left, multiply},
                                                       {shift_right, divide},
                                                       {bit_and, remainder}};
  for (const auto& [twin, kind] : twins)
    std::replace(operators.begin(), operators.end(), twin, kind);
  std::sort(operators.begin(), operators.end());
  return operators;
}

}  // namespace

bool ExpressionShape::matches(const facts::Assignment& written) const {
  return (is_address || !written.declares_pointer) && written.is_load == is_load &&
         written.calls >= calls && written.calls <= calls + conversions &&
         written.operators.size() == operators.size() &&
         kinds_of(written.operators) == kinds_of(operators);
}

Notation::Notation(const ValueSlice& slice, const Statements& statements)
    : values_(slice.values), statements_(statements) {
  for (ValueId id = 0; id < values_.size(); ++id) {
    const Value& value = values_[id];
    const bool is_mere_form =
        is_transparent(value) && !value.loss() &&
        (value.operation != Operation::narrow || number(id) == number(value.inputs[0]));
    plain_.push_back(is_mere_form ? plain_[value.inputs[0]] : id);
  }
}

void Notation::give_name(ValueId id, std::string name) {
  names_[id] = std::move(name);
  // With a name, it is more than a form of its input.
  plain_[id] = id;
  for (ValueId later = id + 1; later < values_.size(); ++later) {
    if (plain_[later] != later) plain_[later] = plain_[values_[later].inputs[0]];
  }
}

std::string Notation::name(ValueId id) const {
  id = plain(id);
  if (const auto found = names_.find(id); found != names_.end()) return found->second;
  const Value& value = values_[id];
  if (value.operation == Operation::select) return name(value.inputs[0]);
  return value.operation == Operation::other ? "" : value.name;
}

bool Notation::is_signed(ValueId id) const {
  const Value& value = values_[id];
  return value.damage ? value.damage->is_signed : value.number.type == ValueType::signed_integer;
}

std::string Notation::number(ValueId id) const {
  const facts::Number& number = values_[id].number;
  if (values_[id].is_address) return format_address(number.bits);
  if (number.type != ValueType::floating) return std::to_string(number.integer(is_signed(id)));
  const double real = number.real();
  // In full, as it is when it stands beside the integer that it became.
  if (std::abs(real) >= 0x1p24 && std::abs(real) < 0x1p64) return fmt::format("{:.0f}", real);
  return number.width == 64 ? fmt::format("{}", real) : fmt::format("{}", static_cast<float>(real));
}

std::string Notation::true_number(ValueId id) const {
  const Value& value = values_[id];
  if (!value.damage) return number(id);
  if (value.damage->loss == OriginKind::saturation) {
    return fmt::format("{:.0f}", values_[value.inputs[0]].number.real());
  }
  return std::to_string(static_cast<std::int64_t>(value.damage->true_bits));
}

bool Notation::is_written_out(ValueId id) const {
  return statements_.is_inner(id) && !values_[id].inputs.empty() && !is_transparent(values_[id]);
}

Notation::Text Notation::operand(ValueId id, bool named) const {
  const ValueId source = plain(id);
  if (is_written_out(source)) return operation(source, named);
  if ((named || values_[id].is_address) && !name(source).empty()) return {name(source), tightest};
  const std::string text = number(values_[id].is_address ? id : source);
  return {text, text.starts_with('-') ? 0 : tightest};
}

Notation::Text Notation::operation(ValueId id, bool named) const {
  const Value& value = values_[id];
  if (is_transparent(value)) return operand(value.inputs[0], named);
  const Spelling spelling = spelling_of(value);
  if (spelling.precedence == tightest) {
    std::string arguments;
    for (const ValueId input : value.inputs) {
      arguments += (arguments.empty() ? "" : ", ") + operand(input, named).text;
    }
    return {fmt::format("{}({})", spelling.text, arguments), tightest};
  }

  const bool is_sum = value.operation == Operation::add;
  const bool swaps = is_sum && values_[value.inputs[1]].is_address;
  const ValueId right_id = value.inputs[swaps ? 0 : 1];
  const Text left = operand(value.inputs[swaps ? 1 : 0], named);
  Text right = operand(right_id, named);
  std::string_view symbol = spelling.text;
  if (is_sum && right.precedence == 0 && values_[right_id].operation == Operation::literal) {
    symbol = "-";
    right = {right.text.substr(1), tightest};
  }
  const bool regroups =
      values_[plain(right_id)].operation == value.operation && (is_sum || symbol == "*");
  const auto enclosed = [](const Text& part, bool needs_brackets) {
    return needs_brackets ? '(' + part.text + ')' : part.text;
  };
  // Few know the precedence of shifts and masks by heart.
  const int level = spelling.precedence == 1 ? tightest - 1 : spelling.precedence;
  return {fmt::format("{} {} {}", enclosed(left, left.precedence < level && left.precedence != 0),
                      symbol,
                      enclosed(right, right.precedence < level + (regroups ? 0 : 1) ||
                                          right.text.starts_with('-'))),
          spelling.precedence};
}

void Notation::add_shape(ValueId id, Line line, ExpressionShape& shape) const {
  constexpr std::size_t longest = 16;
  const Value& value = values_[id];
  const Spelling spelling = spelling_of(value);
  if (value.operation == Operation::to_integer) {
    ++shape.conversions;
  } else if (spelling.precedence != tightest) {
    shape.operators.push_back(value.operation);
  } else if (!is_transparent(value) && value.operation != Operation::loaded) {
    ++shape.calls;
  }
  for (const ValueId input : value.inputs) {
    const ValueId source = plain(input);
    const Value& part = values_[source];
    const auto statement = statements_.by_result.find(source);
    const bool is_same_line = statement != statements_.by_result.end() &&
                              statement->second.where == line && statement->second.is_last_round &&
                              part.operation != Operation::loaded &&
                              part.operation != Operation::skipped;
    if ((!is_written_out(source) && !is_same_line) ||
        shape.operators.size() + shape.calls + shape.conversions > longest)
      continue;
    const auto position = std::ssize(shape.operators);
    add_shape(source, line, shape);
    // C++ multiplies by the element's size without saying so.
    if (value.is_address && part.operation == Operation::multiply &&
        values_[part.inputs[1]].operation == Operation::literal) {
      shape.operators.erase(shape.operators.begin() + position);
    }
  }
}

ExpressionShape Notation::shape(ValueId id) const {
  ExpressionShape shape{.is_load = values_[id].operation == Operation::loaded,
                        .is_address = values_[id].is_address};
  add_shape(id, statements_.by_result.at(id).where, shape);
  return shape;
}

std::vector<ValueId> Notation::operands(ValueId id) const {
  std::vector<ValueId> all;
  for (const ValueId input : values_[id].inputs) {
    const ValueId source = plain(input);
    if (is_written_out(source)) {
      const std::vector<ValueId> inner = operands(source);
      all.insert(all.end(), inner.begin(), inner.end());
    } else {
      all.push_back(source);
    }
  }
  return all;
}

TraceValue Notation::card(ValueId id, std::string name) const {
  const Value& value = values_[id];
  TraceValue card{std::move(name), value.number.type, value.number.width, value.number.bits};
  if (value.is_address) {
    card.type = ValueType::address;
    return card;
  }
  if (card.type != ValueType::floating) {
    card.type = is_signed(id) ? ValueType::signed_integer : ValueType::unsigned_integer;
  }
  if (value.damage) card.true_value = true_number(id);
  return card;
}

}  // namespace casebook::evidence::story
