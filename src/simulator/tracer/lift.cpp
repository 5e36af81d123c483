#include "simulator/tracer/lift.hpp"

#include <optional>

namespace casebook::simulator::tracer {
namespace {

Operation plain_operation(const Instruction& instruction) {
  // The carry flag is a source that the graph does not hold.
  if (instruction.reads_carry || instruction.saturates) return Operation::other;
  switch (instruction.opcode) {
    case Opcode::add:
      return Operation::add;
    case Opcode::subtract:
      return Operation::subtract;
    case Opcode::multiply:
      return instruction.product == ProductPart::high ? Operation::multiply_high
                                                      : Operation::multiply;
    case Opcode::divide:
      return Operation::divide;
    case Opcode::remainder:
      return Operation::remainder;
    case Opcode::shift_left:
      return Operation::shift_left;
    case Opcode::shift_right:
      return Operation::shift_right;
    case Opcode::bit_and:
      return Operation::bit_and;
    case Opcode::bit_xor:
      return Operation::bit_xor;
    case Opcode::bit_not:
      return Operation::bit_not;
    case Opcode::negate:
      return Operation::negate;
    case Opcode::minimum:
      return Operation::minimum;
    case Opcode::maximum:
      return Operation::maximum;
    case Opcode::absolute:
      return Operation::absolute;
    case Opcode::compare:
      return Operation::compare;
    default:
      return Operation::other;
  }
}

ValueId lift_conversion(const Instruction& instruction, const std::vector<ValueId>& sources,
                        Value result, ValueGraph& graph) {
  const ptx::Type from = instruction.source_type;
  const ptx::Type to = instruction.type;
  if (from.is_integer() && to.is_integer() && !instruction.saturates) {
    const ValueId read = graph.resized(sources[0], from.bytes, from.is_signed(), result.spot);
    return graph.resized(read, to.bytes, from.is_signed(), result.spot);
  }
  result.operation = !to.is_integer()  ? Operation::to_float
                     : from.is_float() ? Operation::to_integer
                                       : Operation::other;
  result.inputs = sources;
  return graph.add(std::move(result));
}

/// The optimiser writes `4 * int(x)` for a 64-bit `x` as `x << 32 >> 30`.
std::optional<ValueId> lift_shifted_cast(const std::vector<ValueId>& sources, const Value& result,
                                         ValueGraph& graph) {
  const Value& raised = graph[sources[0]];
  const std::uint64_t lowered = graph[sources[1]].bits;
  if (!result.type.is_signed() || raised.operation != Operation::shift_left ||
      graph[raised.inputs[1]].bits != 32 || lowered > 32)
    return std::nullopt;
  const ValueId cast =
      graph.resized(graph.resized(raised.inputs[0], 4, true, raised.spot), 8, true, raised.spot);
  const ValueId shift = graph.literal(result.type, 32 - lowered, result.spot);
  return graph.add({Operation::shift_left, result.type, result.bits, {cast, shift}, result.spot});
}

}  // namespace

ValueId lift(const Instruction& instruction, std::vector<ValueId> sources, Value result,
             ValueGraph& graph) {
  const ptx::Type read_as =
      instruction.opcode == Opcode::convert ? instruction.source_type : instruction.type;
  // A float can come here through moves and stores of plain bits.
  for (const ValueId source : sources) {
    if (!read_as.is_integer() && graph[source].type.bytes == read_as.bytes)
      graph[source].type = read_as;
  }
  if (instruction.opcode == Opcode::select) {
    result.operation = Operation::copy;
    result.inputs = {sources[graph[sources[2]].bits != 0 ? 0 : 1]};
    result.type = graph[result.inputs[0]].type;
    result.chooser = sources[2];
    return graph.add(std::move(result));
  }
  if (instruction.opcode != Opcode::compare && instruction.type.bytes <= 8) {
    const std::uint8_t bytes = result.type.bytes;
    result.type = instruction.type;
    if (instruction.opcode != Opcode::convert) result.type.bytes = bytes;
  }
  if (instruction.opcode == Opcode::convert)
    return lift_conversion(instruction, sources, std::move(result), graph);
  if (instruction.product == ProductPart::wide) {
    for (const std::size_t factor : {0, 1}) {
      sources[factor] =
          graph.resized(sources[factor], result.type.bytes, result.type.is_signed(), result.spot);
    }
  }
  result.operation = plain_operation(instruction);
  if (result.operation == Operation::shift_right && result.type.bytes == 8) {
    if (const auto cast = lift_shifted_cast(sources, result, graph)) return *cast;
    // The optimiser folds a small factor into the shift that takes the upper half.
    if (graph[sources[1]].bits >= 24) graph[graph.behind_names(sources[0])].is_split = true;
  }
  if (instruction.opcode == Opcode::multiply_add && result.type.is_integer() &&
      instruction.product != ProductPart::high && !instruction.reads_carry) {
    const ValueId product = graph.add({Operation::multiply,
                                       result.type,
                                       graph[sources[0]].bits * graph[sources[1]].bits,
                                       {sources[0], sources[1]},
                                       result.spot});
    sources = {product, sources[2]};
    result.operation = Operation::add;
  }
  result.inputs = std::move(sources);
  return graph.add(std::move(result));
}

}  // namespace casebook::simulator::tracer
