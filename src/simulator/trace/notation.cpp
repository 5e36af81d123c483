#include "simulator/trace/notation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "evidence/names.hpp"

namespace casebook::simulator::trace {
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

/// Findings give shared and local addresses so, even where the code used generic ones.
std::uint64_t within_space(std::uint64_t address) {
  for (const address_space::Window window : {address_space::shared, address_space::local}) {
    if (window.contains(address)) return address - window.base;
  }
  return address;
}

Spelling spelling_of(const Value& value) {
  const auto* found = std::find_if(spellings.begin(), spellings.end(), [&](const Spelling& entry) {
    return entry.operation == value.operation;
  });
  return found != spellings.end() ? *found : Spelling{value.operation, value.label, tightest};
}

}  // namespace

Notation::Notation(const ValueGraph& graph, ValueId address, const Blame& blame,
                   const Statements& statements)
    : graph_(graph),
      blame_(blame),
      statements_(statements),
      is_signed_(signedness_by_use(graph, address)) {}

ValueId Notation::plain(ValueId id) const {
  while (!names_.contains(id) && !blame_.loss_at(id) && is_transparent(graph_[id])) {
    const ValueId input = graph_[id].inputs[0];
    if (graph_[id].operation == Operation::narrow && number(id) != number(input)) break;
    id = input;
  }
  return id;
}

std::string Notation::name(ValueId id) const {
  id = plain(id);
  if (const auto found = names_.find(id); found != names_.end()) return found->second;
  if (graph_[id].operation == Operation::select) return name(graph_[id].inputs[0]);
  return graph_[id].operation == Operation::special ? graph_[id].label : "";
}

bool Notation::is_signed(ValueId id) const {
  const auto damage = blame_.damaged.find(id);
  return damage != blame_.damaged.end() ? damage->second.is_signed : is_signed_[id];
}

std::string Notation::number(ValueId id) const {
  const Value& value = graph_[id];
  if (value.is_address) return evidence::format_address(within_space(value.bits));
  if (value.type.is_float() && !value.type.is_half()) {
    const double real = value.real();
    // In full, as it is when it stands beside the integer that it became.
    if (std::abs(real) >= 0x1p24 && std::abs(real) < 0x1p64) return fmt::format("{:.0f}", real);
    return value.type.bytes == 8 ? fmt::format("{}", real)
                                 : fmt::format("{}", static_cast<float>(real));
  }
  return std::to_string(value.integer(is_signed(id)));
}

bool Notation::is_written_out(ValueId id) const {
  return statements_.is_inner(id) && !graph_[id].inputs.empty() && !is_transparent(graph_[id]);
}

Notation::Text Notation::operand(ValueId id, bool named) const {
  const ValueId source = plain(id);
  if (is_written_out(source)) return operation(source, named);
  if ((named || graph_[id].is_address) && !name(source).empty()) return {name(source), tightest};
  const std::string text = number(graph_[id].is_address ? id : source);
  return {text, text.starts_with('-') ? 0 : tightest};
}

Notation::Text Notation::operation(ValueId id, bool named) const {
  const Value& value = graph_[id];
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
  const bool swaps = is_sum && graph_[value.inputs[1]].is_address;
  const ValueId right_id = value.inputs[swaps ? 0 : 1];
  const Text left = operand(value.inputs[swaps ? 1 : 0], named);
  Text right = operand(right_id, named);
  std::string_view symbol = spelling.text;
  if (is_sum && right.precedence == 0 && graph_[right_id].operation == Operation::literal) {
    symbol = "-";
    right = {right.text.substr(1), tightest};
  }
  const bool regroups =
      graph_[plain(right_id)].operation == value.operation && (is_sum || symbol == "*");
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

void Notation::add_shape(ValueId id, const evidence::Frame& line, ExpressionShape& shape) const {
  constexpr std::size_t longest = 16;
  const Value& value = graph_[id];
  const Spelling spelling = spelling_of(value);
  if (value.operation == Operation::to_integer) {
    ++shape.conversions;
  } else if (spelling.precedence != tightest) {
    shape.operators += spelling.text.front();
  } else if (!is_transparent(value) && value.operation != Operation::loaded) {
    ++shape.calls;
  }
  for (const ValueId input : value.inputs) {
    const ValueId source = plain(input);
    const Value& part = graph_[source];
    const auto statement = statements_.by_result.find(source);
    const bool is_same_line = statement != statements_.by_result.end() &&
                              statement->second.where == line && statement->second.is_last_round &&
                              part.operation != Operation::loaded &&
                              part.operation != Operation::skipped;
    if ((!is_written_out(source) && !is_same_line) ||
        shape.operators.size() + shape.calls > longest)
      continue;
    const std::size_t position = shape.operators.size();
    add_shape(source, line, shape);
    // C++ multiplies by the element's size without saying so.
    if (value.is_address && part.operation == Operation::multiply &&
        graph_[part.inputs[1]].operation == Operation::literal) {
      shape.operators.erase(position, 1);
    }
  }
}

ExpressionShape Notation::shape(ValueId id) const {
  ExpressionShape shape{.is_load = graph_[id].operation == Operation::loaded,
                        .is_address = graph_[id].is_address};
  add_shape(id, statements_.by_result.at(id).where, shape);
  return shape;
}

std::vector<ValueId> Notation::operands(ValueId id) const {
  std::vector<ValueId> all;
  for (const ValueId input : graph_[id].inputs) {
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

evidence::TraceValue Notation::card(ValueId id, std::string name) const {
  using evidence::ValueType;
  const Value& value = graph_[id];
  evidence::TraceValue card{std::move(name),
                            is_signed(id) ? ValueType::signed_integer : ValueType::unsigned_integer,
                            static_cast<int>(value.width()), value.bits};
  if (value.type.is_float() && !value.type.is_half()) card.type = ValueType::floating;
  if (value.is_address) {
    card.type = ValueType::address;
    card.bits = within_space(value.bits);
  } else if (const auto damage = blame_.damaged.find(id); damage != blame_.damaged.end()) {
    card.true_value = damage->second.true_value;
  }
  return card;
}

}  // namespace casebook::simulator::trace
