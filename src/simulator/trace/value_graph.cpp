#include "simulator/trace/value_graph.hpp"

namespace casebook::simulator::trace {
namespace {

bool looks_like_address(const Value& value) {
  return value.type.bytes == 8 && value.type.is_integer() &&
         (address_space::global.contains(value.bits) ||
          address_space::shared.contains(value.bits) || address_space::local.contains(value.bits));
}

}  // namespace

evidence::facts::Number Value::number(bool as_signed) const {
  using enum evidence::ValueType;
  const evidence::ValueType whole = as_signed ? signed_integer : unsigned_integer;
  return {type.is_float() && !type.is_half() ? floating : whole, static_cast<std::uint8_t>(width()),
          bits};
}

ptx::Type integer_type(std::uint8_t bytes, bool is_signed) {
  using enum ptx::Type::Family;
  return {is_signed ? signed_integer : unsigned_integer, bytes};
}

ValueId ValueGraph::add(Value value) {
  if (value.type.bytes == 0) value.type = ptx::types::u64;
  value.bits &= ~std::uint64_t{0} >> (64 - value.width());
  const auto is_address = [&](std::size_t input) {
    return values_[value.inputs[input]].is_address;
  };
  switch (value.operation) {
    case Operation::add:
    case Operation::subtract:
      value.is_address = is_address(0) != is_address(1);
      value.is_split = values_[value.inputs[0]].is_split || values_[value.inputs[1]].is_split;
      break;
    case Operation::extend:
    case Operation::narrow:
    case Operation::select:
    case Operation::skipped:
    case Operation::bit_and:
      value.is_address = is_address(0) && value.bits >= address_space::shared_slot_base(0) / 2;
      break;
    default:
      value.is_address |= value.inputs.empty() && looks_like_address(value);
  }
  values_.push_back(std::move(value));
  return static_cast<ValueId>(values_.size() - 1);
}

ValueId ValueGraph::literal(ptx::Type type, std::uint64_t bits) {
  return add({Operation::literal, type, bits});
}

ValueId ValueGraph::resized(ValueId id, std::uint8_t bytes, bool is_signed, ProgramPoint place) {
  const Value& value = values_[id];
  if (value.type.bytes == bytes) return id;
  const ptx::Type type = integer_type(bytes, is_signed);
  const auto bits = static_cast<std::uint64_t>(value.integer(is_signed));
  if (value.operation == Operation::literal && !value.is_address) return literal(type, bits);
  return add(
      {bytes > value.type.bytes ? Operation::extend : Operation::narrow, type, bits, {id}, place});
}

std::vector<bool> ValueGraph::feeding(ValueId root) const {
  std::vector<bool> feeds(root + 1);
  feeds[root] = true;
  for (ValueId id = root + 1; id-- > 0;) {
    if (!feeds[id]) continue;
    for (const ValueId input : values_[id].inputs) feeds[input] = true;
  }
  return feeds;
}

}  // namespace casebook::simulator::trace
