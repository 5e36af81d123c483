#include "simulator/trace/lift.hpp"

#include <bit>
#include <optional>

namespace casebook::simulator::trace {
namespace {

/// The operation of the source language, for an opcode that is just one.
std::optional<Operation> plain_operation(Opcode opcode) {
  switch (opcode) {
    case Opcode::add:
      return Operation::add;
    case Opcode::subtract:
      return Operation::subtract;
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
    case Opcode::bit_or:
      return Operation::bit_or;
    case Opcode::bit_xor:
      return Operation::bit_xor;
    case Opcode::negate:
      return Operation::negate;
    case Opcode::bit_not:
      return Operation::bit_not;
    case Opcode::minimum:
      return Operation::minimum;
    case Opcode::maximum:
      return Operation::maximum;
    case Opcode::absolute:
      return Operation::absolute;
    default:
      return std::nullopt;
  }
}

/// Empty if C++ has no operator for it.
std::optional<evidence::facts::Comparison::Relation> relation_of(Comparison comparison) {
  using Relation = evidence::facts::Comparison::Relation;
  switch (comparison) {
    case Comparison::equal:
      return Relation::equal;
    case Comparison::not_equal:
      return Relation::unequal;
    case Comparison::less:
      return Relation::less;
    case Comparison::less_equal:
      return Relation::at_most;
    case Comparison::greater:
      return Relation::greater;
    case Comparison::greater_equal:
      return Relation::at_least;
    default:
      return std::nullopt;
  }
}

struct Lifter {
  const Instruction& instruction;
  std::vector<ValueId> sources;
  Value result;
  ValueGraph& graph;
  Idioms& idioms;

  ValueId make(Operation operation, std::vector<ValueId> inputs) {
    result.operation = operation;
    result.inputs = std::move(inputs);
    return idioms.add(result);
  }

  std::uint64_t product_bits() const {
    const Value& left = graph[sources[0]];
    const Value& right = graph[sources[1]];
    if (!result.type.is_float()) return left.bits * right.bits;
    const double product = left.real() * right.real();
    if (result.type.bytes == 8) return std::bit_cast<std::uint64_t>(product);
    return std::bit_cast<std::uint32_t>(static_cast<float>(product));
  }

  ValueId multiplication() {
    if (instruction.product == ProductPart::wide) {
      result.type.bytes *= 2;
      for (const std::size_t factor : {0, 1}) {
        sources[factor] = graph.resized(sources[factor], result.type.bytes, result.type.is_signed(),
                                        result.place);
      }
    }
    if (instruction.product == ProductPart::high) {
      return make(sources.size() == 2 ? Operation::multiply_high : Operation::other, sources);
    }
    if (sources.size() == 2) return make(Operation::multiply, sources);
    const ValueId product = graph.add(
        {Operation::multiply, result.type, product_bits(), {sources[0], sources[1]}, result.place});
    return make(Operation::add, {product, sources[2]});
  }

  ValueId conversion() {
    const ptx::Type from = instruction.source_type;
    const ptx::Type to = instruction.type;
    if (from.is_half() || to.is_half()) return make(Operation::other, sources);
    if (from.is_float()) graph[sources[0]].type = from;
    if (to.is_float()) {
      if (from != to) return make(Operation::to_float, sources);
      if (instruction.rounds_to_integer)
        result.label = instruction.rounding == Rounding::down ? "floor" : "round";
      return make(Operation::other, sources);
    }
    if (from.is_float()) return make(Operation::to_integer, sources);
    if (instruction.saturates) return make(Operation::other, sources);
    const ValueId read = graph.resized(sources[0], from.bytes, from.is_signed(), result.place);
    return graph.resized(read, to.bytes, from.is_signed(), result.place);
  }

  ValueId comparison() {
    result.type = ptx::types::pred;
    const auto relation = relation_of(instruction.comparison);
    if (relation && instruction.combiner == Combiner::none) {
      const auto number = [&](ValueId id) {
        return graph[id].number(instruction.type.is_signed());
      };
      result.test = {*relation, number(sources[0]), number(sources[1]), result.bits != 0};
    }
    return make(Operation::unknown, {});
  }

  ValueId run() {
    const Opcode opcode = instruction.opcode;
    result.type = instruction.type;
    result.label = instruction.name.shown();
    if (opcode == Opcode::convert) return conversion();
    if (instruction.type.is_half()) return make(Operation::unknown, {});
    if (instruction.type.is_float()) {
      // A float can reach here through moves and stores of plain bits.
      for (const ValueId source : sources) {
        if (graph[source].type.bytes == result.type.bytes) graph[source].type = result.type;
      }
    }
    if (opcode == Opcode::compare) return comparison();
    if (opcode == Opcode::select) {
      const Value& condition = graph[sources[2]];
      if (condition.operation == Operation::unknown) result.test = condition.test;
      return make(Operation::select, {sources[condition.bits != 0 ? 0 : 1]});
    }
    // The carry flag is a source that the graph does not hold.
    if (!instruction.reads_carry) {
      if (opcode == Opcode::multiply || opcode == Opcode::multiply_add) return multiplication();
      const std::optional<Operation> plain = plain_operation(opcode);
      if (plain && !instruction.saturates) return make(*plain, sources);
    }
    result.type.bytes = instruction.operands[0].bytes;
    return make(Operation::other, sources);
  }
};

}  // namespace

ValueId lift(const Instruction& instruction, std::vector<ValueId> sources, Value result,
             ValueGraph& graph, Idioms& idioms) {
  return Lifter{instruction, std::move(sources), std::move(result), graph, idioms}.run();
}

}  // namespace casebook::simulator::trace
