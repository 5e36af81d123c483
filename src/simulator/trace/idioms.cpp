#include "simulator/trace/idioms.hpp"

#include <bit>
#include <cmath>

namespace casebook::simulator::trace {

std::optional<std::int64_t> Idioms::literal_of(ValueId id) const {
  const Value& value = graph_[id];
  if (value.operation != Operation::literal) return std::nullopt;
  return value.integer(true);
}

/// For a value that is x << 32, or a loop's running sum of such values: x.
std::optional<ValueId> Idioms::unshifted(ValueId id, unsigned depth) {
  constexpr unsigned deepest = 2048;
  if (const auto known = unshifted_.find(id); known != unshifted_.end()) return known->second;
  Value value = graph_[id];
  if (value.type.bytes != 8 || static_cast<std::uint32_t>(value.bits) != 0 || depth > deepest) {
    return std::nullopt;
  }
  const auto rebuild = [&]() -> std::optional<ValueId> {
    const auto upper = static_cast<std::uint64_t>(value.integer(true) >> 32);
    if (value.operation == Operation::literal) return graph_.literal(value.type, upper);
    if (value.operation == Operation::shift_left && literal_of(value.inputs[1]) == 32) {
      return value.inputs[0];
    }
    if (value.inputs.empty()) return std::nullopt;
    const std::optional<ValueId> left = unshifted(value.inputs[0], depth + 1);
    if (value.operation == Operation::skipped && left) {
      const std::uint64_t before = graph_[*left].bits;
      value.bits = before + static_cast<std::uint32_t>(upper - before);
      value.inputs = {*left};
      return graph_.add(value);
    }
    if (value.operation != Operation::add && value.operation != Operation::multiply) {
      return std::nullopt;
    }
    const std::optional<ValueId> right = unshifted(value.inputs[1], depth + 1);
    const bool is_sum = value.operation == Operation::add;
    if (is_sum ? !left || !right : !left && !right) return std::nullopt;
    value.inputs = {left.value_or(value.inputs[0]), is_sum || !left ? *right : value.inputs[1]};
    const std::uint64_t one = graph_[value.inputs[0]].bits;
    const std::uint64_t other = graph_[value.inputs[1]].bits;
    value.bits = is_sum ? one + other : one * other;
    return graph_.add(value);
  };
  const std::optional<ValueId> result = rebuild();
  return unshifted_[id] = result;
}

ValueId Idioms::cast_and_scale(ValueId wide, bool is_signed, unsigned shift, const Value& result) {
  const ValueId narrow = graph_.resized(wide, 4, is_signed, result.place);
  const ValueId cast = graph_.resized(narrow, 8, is_signed, result.place);
  if (shift == 0) return cast;
  const ValueId scale = graph_.literal(result.type, 1ULL << shift);
  return graph_.add({Operation::multiply, result.type, result.bits, {cast, scale}, result.place});
}

/// (x << 32) >> 30 is (int)x * 4.
std::optional<ValueId> Idioms::as_signed_cast(const Value& value) {
  const std::optional<std::int64_t> shift = literal_of(value.inputs[1]);
  if (!value.type.is_signed() || !shift || *shift < 16 || *shift > 32) return std::nullopt;
  const Operation shifted = graph_[value.inputs[0]].operation;
  const std::optional<ValueId> wide = unshifted(value.inputs[0], 0);
  if (!wide || shifted == Operation::literal) return std::nullopt;
  return cast_and_scale(*wide, true, static_cast<unsigned>(32 - *shift), value);
}

/// (x * 4) & 0x3fffffffc is (unsigned)x * 4.
std::optional<ValueId> Idioms::as_unsigned_cast(const Value& value) {
  const std::optional<std::int64_t> mask = literal_of(value.inputs[1]);
  if (value.type.bytes != 8 || !mask || *mask <= 0) return std::nullopt;
  const auto shift = static_cast<unsigned>(std::countr_zero(static_cast<std::uint64_t>(*mask)));
  if (*mask >> shift != 0xffff'ffff) return std::nullopt;
  if (shift == 0) return cast_and_scale(value.inputs[0], false, 0, value);
  const Value& scaled = graph_[value.inputs[0]];
  if (scaled.operation != Operation::multiply || literal_of(scaled.inputs[1]) != 1LL << shift) {
    return std::nullopt;
  }
  return cast_and_scale(scaled.inputs[0], false, shift, value);
}

/// The upper part of x times a large constant is x divided by a small one.
std::optional<ValueId> Idioms::as_division(const Value& value) {
  const Value& shifted = graph_[value.inputs[0]];
  // A constant that does not fit the signed type is stored less 2^32, and x is added back.
  const bool adds_back = shifted.operation == Operation::add &&
                         graph_[shifted.inputs[0]].operation == Operation::multiply_high;
  const Value& product = adds_back ? graph_[shifted.inputs[0]] : shifted;
  const std::optional<std::int64_t> shift = literal_of(value.inputs[1]);
  const bool is_high = product.operation == Operation::multiply_high;
  if (!shift || (!is_high && product.operation != Operation::multiply)) return std::nullopt;
  const Value& factor = graph_[product.inputs[1]];
  const bool is_wide = graph_[product.inputs[0]].operation == Operation::extend;
  if (factor.operation != Operation::literal || factor.bits == 0) return std::nullopt;
  if (!is_high && (!is_wide || *shift < 32)) return std::nullopt;

  const int exponent = static_cast<int>(*shift + (is_high ? product.width() : 0));
  const double ratio = std::ldexp(1.0, exponent) / static_cast<double>(factor.bits);
  if (ratio < 2 || ratio > 0x1p31 || std::abs(ratio - std::round(ratio)) > ratio * 0x1p-28) {
    return std::nullopt;
  }
  const std::int64_t divisor = std::llround(ratio);
  const bool is_signed = (is_high ? product : graph_[product.inputs[0]]).type.is_signed();
  if (graph_[product.inputs[0]].integer(is_signed) / divisor != value.integer(is_signed)) {
    return std::nullopt;
  }
  const ptx::Type type = integer_type(value.type.bytes, is_signed);
  const ValueId literal = graph_.literal(type, divisor);
  return graph_.add(
      {Operation::divide, type, value.bits, {product.inputs[0], literal}, value.place});
}

/// Empty unless `quotient` comes from `dividend` in a few steps.
std::optional<bool> Idioms::signedness_of_quotient(ValueId quotient, ValueId dividend,
                                                   unsigned depth) const {
  constexpr unsigned longest_division = 7;
  const Value& value = graph_[quotient];
  const bool has_signedness = value.operation == Operation::divide ||
                              value.operation == Operation::multiply_high ||
                              value.operation == Operation::extend;
  if (depth == longest_division) return std::nullopt;
  for (const ValueId input : value.inputs) {
    if (input == dividend && has_signedness) return value.type.is_signed();
    if (const auto found = signedness_of_quotient(input, dividend, depth + 1)) return found;
  }
  return std::nullopt;
}

/// x - x / n * n is x % n.
std::optional<ValueId> Idioms::as_remainder(const Value& value) {
  const bool is_sum = value.operation == Operation::add;
  const ValueId dividend = value.inputs[is_sum ? 1 : 0];
  const Value& product = graph_[value.inputs[is_sum ? 0 : 1]];
  if (product.operation != Operation::multiply) return std::nullopt;
  const std::optional<bool> is_signed = signedness_of_quotient(product.inputs[0], dividend, 0);
  if (!is_signed) return std::nullopt;
  const std::int64_t factor = graph_[product.inputs[1]].integer(true);
  if (is_sum ? !literal_of(product.inputs[1]) || factor >= 0 : factor <= 0) return std::nullopt;
  const auto divisor = is_sum ? 0 - static_cast<std::uint64_t>(factor) : factor;
  const std::int64_t number = graph_[dividend].integer(*is_signed);
  const std::uint64_t expected = *is_signed ? number % static_cast<std::int64_t>(divisor)
                                            : static_cast<std::uint64_t>(number) % divisor;
  if (expected != static_cast<std::uint64_t>(value.integer(*is_signed))) return std::nullopt;
  const ptx::Type type = integer_type(value.type.bytes, *is_signed);
  const ValueId modulus = is_sum ? graph_.literal(type, divisor) : product.inputs[1];
  return graph_.add({Operation::remainder, type, value.bits, {dividend, modulus}, value.place});
}

ValueId Idioms::add(Value value) {
  if (!value.type.is_integer() || value.inputs.size() != 2) return graph_.add(std::move(value));
  const std::optional<std::int64_t> constant = literal_of(value.inputs[1]);
  const Value& left = graph_[value.inputs[0]];
  const Value& right = graph_[value.inputs[1]];
  std::optional<ValueId> simpler;
  switch (value.operation) {
    case Operation::shift_left:
      if (constant && *constant >= 0 && *constant < std::min(32U, value.width() - 1)) {
        value.operation = Operation::multiply;
        value.inputs[1] = graph_.literal(value.type, 1ULL << *constant);
      }
      break;
    case Operation::shift_right:
      simpler = as_signed_cast(value);
      if (!simpler) simpler = as_division(value);
      if (constant > 24 && constant <= 32) graph_[value.inputs[0]].is_split = true;
      break;
    case Operation::bit_and:
      simpler = as_unsigned_cast(value);
      break;
    case Operation::bit_or:
      if ((left.bits & right.bits) == 0) value.operation = Operation::add;
      break;
    case Operation::add:
      if (constant == 0 && left.is_address) {
        value.operation = Operation::rebase;
        value.inputs.pop_back();
        value.is_address = true;
        break;
      }
      // The correction that a signed division by a constant needs only below zero.
      if (left.operation == Operation::divide && right.operation == Operation::shift_right &&
          right.bits == 0 && literal_of(right.inputs[1]) == value.width() - 1) {
        return value.inputs[0];
      }
      [[fallthrough]];
    case Operation::subtract:
      simpler = as_remainder(value);
      break;
    default:
      break;
  }
  return simpler ? *simpler : graph_.add(std::move(value));
}

}  // namespace casebook::simulator::trace
