#include "evidence/inspect/arithmetic.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "evidence/inspect/value_text.hpp"
#include "support/error.hpp"

namespace casebook::evidence::inspect {
namespace {

template <typename Number>
std::optional<bool> compared(std::string_view sign, Number left, Number right) {
  if (sign == "==") return left == right;
  if (sign == "!=") return left != right;
  if (sign == "<") return left < right;
  if (sign == ">") return left > right;
  if (sign == "<=") return left <= right;
  if (sign == ">=") return left >= right;
  return std::nullopt;
}

[[noreturn]] void refuse_operator(std::string_view sign, const Type& type) {
  throw InputError(fmt::format("`{}` does not apply to {}.", sign, type.name));
}

}  // namespace

std::uint64_t Arithmetic::bits(const Value& value) const {
  const Type& type = types_[value.type];
  if (types_.is_aggregate(value.type) || type.size == 0 || type.size > 8) {
    throw InputError(fmt::format("A {} is not a number.", type.name));
  }
  const Reading reading = moment_.read(value);
  if (reading.is_known()) return reading.bits;
  throw InputError(fmt::format("An operand is {}.", text_of(moment_, value).text));
}

double Arithmetic::number(const Value& value) const {
  const Value scalar = decayed(value);
  return types_.number_of(scalar.type, bits(scalar));
}

std::int64_t Arithmetic::integer(const Value& value) const {
  if (!types_.is_floating(value.type)) return types_.integer_of(value.type, bits(value));
  constexpr double largest = 0x1.fffffffffffffp62;
  const double real = number(value);
  return std::isnan(real) ? 0 : static_cast<std::int64_t>(std::clamp(real, -largest, largest));
}

Value Arithmetic::truth(bool holds) const {
  return Value::computed(types_.builtin(Builtin::boolean), holds ? 1 : 0);
}

Value Arithmetic::from_number(Id type, double number) const {
  return Value::computed(type, types_[type].size == 8
                                   ? std::bit_cast<std::uint64_t>(number)
                                   : std::bit_cast<std::uint32_t>(static_cast<float>(number)));
}

Value Arithmetic::decayed(const Value& value) const {
  if (types_[value.type].kind != Type::Kind::array) return value;
  return unary("&", value[{.type = types_[value.type].element}]);
}

Id Arithmetic::promoted(Id left, Id right) const {
  const auto rank = [&](Id id) {
    const Type& type = types_[id];
    if (types_.is_floating(id)) return type.size == 8 ? Builtin::float64 : Builtin::float32;
    const bool is_unsigned = type.kind == Type::Kind::unsigned_integer;
    if (type.size == 8) return is_unsigned ? Builtin::uint64 : Builtin::int64;
    return is_unsigned && type.size == 4 ? Builtin::uint32 : Builtin::int32;
  };
  return types_.builtin(std::max(rank(left), rank(right)));
}

Value Arithmetic::cast(Id type, const Value& operand) const {
  if (types_[type].kind == Type::Kind::boolean) return truth(is_true(operand));
  if (types_[type].kind == Type::Kind::real) return from_number(type, number(operand));
  if (types_.is_aggregate(type) || types_.is_floating(type) || types_[type].size > 8) {
    throw InputError(fmt::format("Cannot convert to {}.", types_[type].name));
  }
  return Value::computed(type, static_cast<std::uint64_t>(integer(decayed(operand))));
}

Value Arithmetic::unary(std::string_view sign, const Value& operand) const {
  const Value zero = Value::computed(types_.builtin(Builtin::int32), 0);
  if (sign == "!") return truth(!is_true(operand));
  if (sign == "*") return element(operand, zero);
  if (sign == "~") return binary("^", operand, Value::computed(zero.type, ~0U));
  if (sign != "&") return binary(sign, zero, operand);
  const auto address = moment_.address_of(operand);
  if (!address) throw InputError("That value has no address: it is not in memory.");
  return Value::computed(types_.pointer_to(operand.type), *address);
}

Value Arithmetic::element(const Value& array, const Value& index) const {
  const Type& type = types_[array.type];
  if (type.kind == Type::Kind::array && array.home != Value::Home::memory) {
    const auto wanted = static_cast<std::uint64_t>(integer(index));
    if (wanted < types_.part_count(array.type)) return array[types_.part(array.type, wanted)];
    throw InputError(fmt::format("{} has no element {}.", type.name, integer(index)));
  }
  const Value pointer = decayed(array);
  if (!types_.is_address(pointer.type) || type.element == none) refuse_operator("[]", type);
  return moment_.at_address(type.element, bits(on_addresses("+", pointer, index)));
}

Value Arithmetic::member(const Value& structure, std::string_view name) const {
  // As in cuda-gdb, `.` and `->` both serve for either.
  const Value whole = types_.is_address(structure.type) ? unary("*", structure) : structure;
  std::vector<Value> searched{whole};
  for (std::size_t next = 0; next < searched.size(); ++next) {
    const Value outer = searched[next];
    for (std::size_t index = 0; index < types_[outer.type].members.size(); ++index) {
      const Part part = types_.part(outer.type, index);
      if (part.suffix.empty()) searched.push_back(outer[part]);
      if (types_[outer.type].members[index].name == name) return moment_.referent(outer[part]);
    }
  }
  throw InputError(fmt::format("There is no member named {}.", name));
}

Value Arithmetic::on_addresses(std::string_view sign, const Value& left, const Value& right) const {
  if (const auto holds = compared(sign, bits(left), bits(right))) return truth(*holds);
  if (sign == "+" && !types_.is_address(left.type)) return on_addresses(sign, right, left);
  if (!types_.is_address(left.type)) refuse_operator(sign, types_[right.type]);

  const std::uint64_t stride = std::max(1U, types_[types_[left.type].element].size);
  if (types_.is_address(right.type)) {
    if (sign != "-") refuse_operator(sign, types_[left.type]);
    const auto distance = static_cast<std::int64_t>(bits(left) - bits(right));
    return Value::computed(types_.builtin(Builtin::int64),
                           static_cast<std::uint64_t>(distance / std::int64_t(stride)));
  }
  if (sign != "+" && sign != "-") refuse_operator(sign, types_[left.type]);
  const std::uint64_t distance = static_cast<std::uint64_t>(integer(right)) * stride;
  return Value::computed(left.type, sign == "+" ? bits(left) + distance : bits(left) - distance);
}

Value Arithmetic::on_integers(std::string_view sign, const Value& left, const Value& right) const {
  const bool shifts = sign == "<<" || sign == ">>";
  const Id type = promoted(left.type, shifts ? left.type : right.type);
  const bool is_signed = types_[type].kind == Type::Kind::signed_integer;
  const std::int64_t x = integer(cast(type, left));
  const std::int64_t y = integer(cast(type, right));
  const auto a = static_cast<std::uint64_t>(x);
  const auto b = static_cast<std::uint64_t>(y);
  if (const auto holds = is_signed ? compared(sign, x, y) : compared(sign, a, b)) {
    return truth(*holds);
  }
  if (shifts && b >= 8 * types_[type].size) throw InputError("The shift is too wide for its type.");
  if ((sign == "/" || sign == "%") && b == 0) throw InputError("Division by zero");

  const auto result = [&]() -> std::uint64_t {
    switch (sign[0]) {
      case '+':
        return a + b;
      case '-':
        return a - b;
      case '*':
        return a * b;
      case '&':
        return a & b;
      case '|':
        return a | b;
      case '^':
        return a ^ b;
      case '<':
        return a << b;
      case '>':
        return is_signed ? static_cast<std::uint64_t>(x >> b) : a >> b;
      case '/':
        return !is_signed ? a / b : y == -1 ? 0 - a : static_cast<std::uint64_t>(x / y);
      default:
        return !is_signed ? a % b : y == -1 ? 0 : static_cast<std::uint64_t>(x % y);
    }
  };
  return Value::computed(type, result());
}

Value Arithmetic::binary(std::string_view sign, const Value& left, const Value& right) const {
  const Value first = decayed(left);
  const Value second = decayed(right);
  if (types_.is_address(first.type) || types_.is_address(second.type)) {
    return on_addresses(sign, first, second);
  }
  const Id type = promoted(first.type, second.type);
  if (!types_.is_floating(type)) return on_integers(sign, first, second);

  const double x = number(cast(type, first));
  const double y = number(cast(type, second));
  if (const auto holds = compared(sign, x, y)) return truth(*holds);
  if (sign == "+" || sign == "-") return from_number(type, sign == "+" ? x + y : x - y);
  if (sign == "*" || sign == "/") return from_number(type, sign == "*" ? x * y : x / y);
  refuse_operator(sign, types_[type]);
}

}  // namespace casebook::evidence::inspect
