#include "simulator/tracer/value_graph.hpp"

#include <bit>
#include <unordered_set>

#include "simulator/machine/address_space.hpp"
#include "simulator/machine/instructions/float_format.hpp"

namespace casebook::simulator::tracer {
namespace {

bool looks_like_address(const Value& value) {
  return value.type.bytes == 8 && value.type.is_integer() &&
         (address_space::global.contains(value.bits) ||
          address_space::shared.contains(value.bits) || address_space::local.contains(value.bits));
}

}  // namespace

std::int64_t Value::integer(bool as_signed) const {
  return as_signed ? evidence::sign_extended(bits, static_cast<int>(width()))
                   : static_cast<std::int64_t>(bits);
}

double Value::real() const {
  if (type.bytes == 8) return std::bit_cast<double>(bits);
  if (type.is_half()) return half_value(static_cast<std::uint16_t>(bits), type);
  return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
}

ptx::Type integer_type(std::uint8_t bytes, bool is_signed) {
  using enum ptx::Type::Family;
  return {is_signed ? signed_integer : unsigned_integer, bytes};
}

ValueId ValueGraph::add(Value value) {
  if (value.type.bytes == 0) value.type = ptx::types::u64;
  value.bits = evidence::low_bits(value.bits, static_cast<int>(value.width()));
  const auto is_address = [&](std::size_t input) {
    return values_[value.inputs[input]].is_address;
  };
  switch (value.operation) {
    case Operation::add:
    case Operation::subtract:
      value.is_address = is_address(0) != is_address(1);
      value.is_split = values_[value.inputs[0]].is_split || values_[value.inputs[1]].is_split;
      break;
    case Operation::copy:
    case Operation::skipped:
    case Operation::stored:
      value.is_address |= is_address(0);
      break;
    case Operation::extend:
    case Operation::narrow:
    case Operation::bit_and:
      value.is_address =
          is_address(0) && value.bits >= address_space::shared_slot_base(0) / 2 &&
          (value.operation != Operation::narrow || value.bits == values_[value.inputs[0]].bits);
      break;
    default:
      value.is_address |= value.inputs.empty() && looks_like_address(value);
  }
  values_.push_back(std::move(value));
  return size() - 1;
}

ValueId ValueGraph::literal(ptx::Type type, std::uint64_t bits, const Spot& spot) {
  return add({Operation::literal, type, bits, {}, spot});
}

ValueId ValueGraph::resized(ValueId id, std::uint8_t bytes, bool is_signed, const Spot& spot) {
  const Value& value = values_[id];
  if (value.type.bytes == bytes) return id;
  const ptx::Type type = integer_type(bytes, is_signed);
  const auto bits = static_cast<std::uint64_t>(value.integer(is_signed));
  if (value.operation == Operation::literal && !value.is_address) return literal(type, bits, spot);
  return add(
      {bytes > value.type.bytes ? Operation::extend : Operation::narrow, type, bits, {id}, spot});
}

std::vector<ValueId> ValueGraph::feeding(ValueId root) const {
  std::vector<ValueId> order;
  std::unordered_set<ValueId> seen{root};
  std::vector<std::pair<ValueId, std::size_t>> path{{root, 0}};
  while (!path.empty()) {
    const ValueId id = path.back().first;
    const std::size_t next = path.back().second++;
    if (next == values_[id].inputs.size()) {
      order.push_back(id);
      path.pop_back();
    } else if (seen.insert(values_[id].inputs[next]).second) {
      path.emplace_back(values_[id].inputs[next], 0);
    }
  }
  return order;
}

ValueId ValueGraph::behind_names(ValueId id) const {
  while (values_[id].operation == Operation::copy) id = values_[id].inputs[0];
  return id;
}

ValueId ValueGraph::behind_copies(ValueId id) const {
  while (values_[id].operation == Operation::copy && values_[id].role == Role::temporary)
    id = values_[id].inputs[0];
  return id;
}

}  // namespace casebook::simulator::tracer
