#include "simulator/trace/lift.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <string_view>

namespace casebook::simulator::trace {
namespace {

template <typename Meaning>
struct Word {
  std::string_view ptx;
  Meaning meaning;
};

constexpr auto plain_operations = std::to_array<Word<Operation>>({
    {"add", Operation::add},
    {"sub", Operation::subtract},
    {"div", Operation::divide},
    {"rem", Operation::remainder},
    {"shl", Operation::shift_left},
    {"shr", Operation::shift_right},
    {"and", Operation::bit_and},
    {"or", Operation::bit_or},
    {"xor", Operation::bit_xor},
    {"neg", Operation::negate},
    {"not", Operation::bit_not},
    {"min", Operation::minimum},
    {"max", Operation::maximum},
    {"abs", Operation::absolute},
});

constexpr auto comparisons = std::to_array<Word<std::string_view>>(
    {{"eq", "=="}, {"ne", "!="}, {"lt", "<"}, {"le", "<="}, {"gt", ">"}, {"ge", ">="}});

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

  /// mul, mad and fma.
  ValueId multiplication() {
    if (instruction.has_modifier("wide")) {
      result.type.bytes *= 2;
      for (const std::size_t factor : {0, 1}) {
        sources[factor] = graph.resized(sources[factor], result.type.bytes, result.type.is_signed(),
                                        result.place);
      }
    }
    if (instruction.has_modifier("hi")) {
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
      const bool rounds = from == to;
      if (rounds) result.label = instruction.rounding == Rounding::down ? "floor" : "round";
      return make(rounds ? Operation::other : Operation::to_float, sources);
    }
    if (from.is_float()) return make(Operation::to_integer, sources);
    if (instruction.saturates) return make(Operation::other, sources);
    const ValueId read = graph.resized(sources[0], from.bytes, from.is_signed(), result.place);
    return graph.resized(read, to.bytes, from.is_signed(), result.place);
  }

  ValueId comparison() {
    result.type = ptx::types::pred;
    result.label.clear();
    const auto number = [&](ValueId id) {
      if (instruction.type.is_float()) return fmt::format("{:.7g}", graph[id].real());
      return std::to_string(graph[id].integer(instruction.type.is_signed()));
    };
    for (const auto& [name, symbol] : comparisons) {
      if (!instruction.has_modifier(name) || sources.size() != 2) continue;
      result.label = fmt::format("{} {} {}, which is {}", number(sources[0]), symbol,
                                 number(sources[1]), result.bits != 0);
    }
    return make(Operation::unknown, {});
  }

  ValueId run() {
    const std::string_view opcode = instruction.opcode();
    result.type = instruction.type;
    result.label = opcode;
    if (opcode == "cvt") return conversion();
    if (instruction.type.is_half()) return make(Operation::unknown, {});
    if (instruction.type.is_float()) {
      // A float can reach here through moves and stores of plain bits.
      for (const ValueId source : sources) {
        if (graph[source].type.bytes == result.type.bytes) graph[source].type = result.type;
      }
    }
    if (opcode == "setp") return comparison();
    if (opcode == "selp") {
      const Value& condition = graph[sources[2]];
      result.label = condition.operation == Operation::unknown ? condition.label : "";
      return make(Operation::select, {sources[condition.bits != 0 ? 0 : 1]});
    }
    if (opcode == "mul" || opcode == "mad" || opcode == "fma") return multiplication();
    const auto* plain = std::find_if(plain_operations.begin(), plain_operations.end(),
                                     [&](const auto& word) { return word.ptx == opcode; });
    if (plain != plain_operations.end() && !instruction.saturates) {
      return make(plain->meaning, sources);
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
