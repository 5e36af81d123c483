#include "evidence/facts/value_slice.hpp"

#include <fmt/format.h>

#include <bit>

#include "support/error.hpp"
#include "support/text.hpp"

namespace casebook::evidence::facts {
namespace {

void check_index(std::size_t index, std::size_t count, std::string_view what) {
  if (index < count) return;
  throw InputError(
      fmt::format("it refers to {} {}, but the slice has {}", what, index, counted(count, what)));
}

void check_name(const std::string& name) {
  if (name.size() <= ValueSlice::longest_name) return;
  throw InputError(
      fmt::format("a name is longer than the limit of {} bytes", ValueSlice::longest_name));
}

void check_number(const Number& number) {
  if (number.width < 8 || number.width > 64) {
    throw InputError(fmt::format("a width of {} bits is not from 8 to 64", number.width));
  }
}

void check_value(const ValueSlice& slice, ValueId id) {
  const Value& value = slice.values[id];
  check_number(value.number);
  check_name(value.name);
  const std::size_t inputs = value.inputs.size();
  if (!can_take(value.operation, inputs)) {
    throw InputError(fmt::format("its operation cannot have {}", counted(inputs, "input")));
  }
  for (const ValueId input : value.inputs) {
    if (input >= id) throw InputError(fmt::format("its input {} does not come before it", input));
  }
  if (value.loss() && (inputs == 0 || value.loss() > OriginKind::saturation)) {
    throw InputError("its operation cannot have such a loss");
  }
  if (value.stack) check_index(*value.stack, slice.stacks.size(), "stack");
  if (value.load && value.load->object) {
    check_index(*value.load->object, slice.objects.size(), "object");
  }
  if (value.test) {
    check_number(value.test->left);
    check_number(value.test->right);
  }
}

void check_stacks(const ValueSlice& slice) {
  std::size_t bytes = 0;
  for (const std::vector<Line>& stack : slice.stacks) {
    if (stack.empty()) throw InputError("a stack is empty");
    for (const Line line : stack) {
      check_index(line.scope, slice.scopes.size(), "scope");
      bytes += bytes_of(slice.scopes[line.scope]);
    }
  }
  if (bytes <= ValueSlice::most_stack_bytes) return;
  throw InputError(fmt::format("written out, the stacks pass the limit of {} MiB",
                               ValueSlice::most_stack_bytes >> 20));
}

}  // namespace

bool can_take(Operation operation, std::size_t inputs) {
  if (operation < Operation::add) return inputs == 0;
  if (operation < Operation::negate) return inputs == 2;
  if (operation < Operation::minimum) return inputs == 1;
  return inputs <= ValueSlice::most_inputs;
}

std::int64_t Number::integer(bool as_signed) const {
  const unsigned unused = 64U - width;
  return as_signed ? static_cast<std::int64_t>(bits << unused) >> unused
                   : static_cast<std::int64_t>(bits);
}

double Number::real() const {
  if (width == 64) return std::bit_cast<double>(bits);
  return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
}

Frame ValueSlice::frame_of(Line line) const {
  Frame frame = scopes[line.scope];
  frame.line = line.number;
  return frame;
}

Frames ValueSlice::frames_of(std::uint32_t stack) const {
  Frames frames;
  for (const Line line : stacks[stack]) frames.push_back(frame_of(line));
  return frames;
}

std::size_t bytes_of(const Frame& frame) {
  constexpr std::size_t keys_and_line = 64;
  return keys_and_line + frame.function.size() + frame.file.size() + frame.module.size();
}

void validate(const ValueSlice& slice) {
  if (slice.values.empty() || slice.values.size() > ValueSlice::most_values) {
    throw InputError(fmt::format("a slice has from 1 to {} values, and this one has {}",
                                 ValueSlice::most_values, slice.values.size()));
  }
  check_stacks(slice);
  check_index(slice.kernel.scope, slice.scopes.size(), "scope");
  check_index(slice.user, slice.stacks.size(), "stack");
  for (const Assignment& assignment : slice.assignments) {
    check_index(assignment.line.scope, slice.scopes.size(), "scope");
    check_name(assignment.variable);
  }
  for (ValueId id = 0; id < slice.values.size(); ++id) {
    try {
      check_value(slice, id);
    } catch (const InputError& error) {
      throw InputError(fmt::format("value {}: {}", id, error.what()));
    }
  }
}

}  // namespace casebook::evidence::facts
