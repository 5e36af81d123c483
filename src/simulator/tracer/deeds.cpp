#include "simulator/tracer/deeds.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "evidence/function_name.hpp"
#include "simulator/machine/instructions/float_format.hpp"
#include "simulator/tracer/pointers.hpp"
#include "simulator/tracer/statement_text.hpp"

namespace casebook::simulator::tracer {
namespace {

using evidence::TraceValue;
using evidence::ValueType;
using facts::Deed;

TraceValue as_float(std::string name, double real) {
  return {std::move(name), ValueType::floating, 32,
          std::bit_cast<std::uint32_t>(static_cast<float>(real))};
}

/// "span" of "span.first"
std::string_view variable_of(std::string_view name) {
  return name.substr(0, name.find_first_of(".["));
}

/// Whether a target of the source can be that scalar, rather than a struct around it.
bool ends_alike(Tokens target, std::string_view name) {
  const std::size_t dot = name.rfind('.');
  if (name.ends_with(']') || dot == std::string_view::npos) return true;
  return !target.empty() && target.back() == name.substr(dot + 1);
}

std::string_view relation_of(Comparison comparison) {
  using enum Comparison;
  switch (comparison) {
    case less:
    case less_or_unordered:
      return "<";
    case equal:
    case equal_or_unordered:
      return "==";
    case less_equal:
    case less_equal_or_unordered:
      return "<=";
    case greater:
    case greater_or_unordered:
      return ">";
    case not_equal:
    case not_equal_or_unordered:
      return "!=";
    case greater_equal:
    case greater_equal_or_unordered:
      return ">=";
    default:
      return "";
  }
}

std::string atomic_name(AtomicUpdate update) {
  constexpr std::array names{"An atomic", "atomicAdd",  "atomicMin", "atomicMax",
                             "atomicInc", "atomicDec",  "atomicAnd", "atomicOr",
                             "atomicXor", "atomicExch", "atomicCAS"};
  const auto index = static_cast<std::size_t>(update);
  return names[index < names.size() ? index : 0];
}

std::string operation_name(const Value& value) {
  if (value.operation == Operation::to_float || value.operation == Operation::to_integer ||
      value.operation == Operation::narrow)
    return "";
  constexpr std::pair<Operation, const char*> signs[] = {
      {Operation::add, "+"},    {Operation::subtract, "-"},  {Operation::multiply, "*"},
      {Operation::divide, "/"}, {Operation::remainder, "%"}, {Operation::shift_left, "<<"}};
  for (const auto& [operation, sign] : signs) {
    if (operation == value.operation) return sign;
  }
  return value.operation == Operation::copy ? "" : value.spot.instruction->name.shown();
}

class Describer {
 public:
  Describer(Flow& flow, const Statement& statement, const Blame& blame)
      : flow_(flow),
        program_(flow.program),
        graph_(flow.graph),
        statement_(statement),
        root_(graph_[statement.root]),
        blame_(blame) {}

  Deed describe() {
    if (root_.operation == Operation::written) return describe_write();
    const Spot& spot = root_.spot;
    deed_.where = program_.frame(spot.where);
    deed_.actor =
        actor_of(*spot.thread.block->launch, spot.thread.block->index, spot.thread.number);
    if (program_.plan(*spot.call->function).has_debug_info &&
        program_.lines().is_own(spot.where.line)) {
      tokens_ = statements_from(program_.sources().file(deed_.where.file), deed_.where.line);
    }
    deed_.value = card(statement_.root);
    add_operands();
    if (root_.role == Role::assigned) {
      describe_assignment();
    } else if (root_.role == Role::argument) {
      describe_argument();
    } else if (root_.role == Role::returned) {
      deed_.kind = Deed::Kind::returned;
      deed_.name = root_.name;
      deed_.expression = text_of(returned_in(tokens_));
    } else if (root_.role == Role::address) {
      deed_.kind = Deed::Kind::address;
      deed_.value.reset();
    } else if (root_.operation == Operation::stored || root_.operation == Operation::updated) {
      describe_store();
    } else if (root_.type.is_predicate() || root_.operation == Operation::compare) {
      describe_test();
    } else {
      deed_.kind = Deed::Kind::computed;
      deed_.value->name.clear();
      if (statement_.operands == std::vector{statement_.root}) deed_.operands.clear();
    }
    return std::move(deed_);
  }

 private:
  static facts::Actor actor_of(const TracedLaunch& traced, const Index3& block, unsigned thread) {
    return {traced.number, last_name(traced.launch.kernel->name()), block,
            index_in(traced.launch.shape.block, thread)};
  }

  void locate_bytes(std::uint64_t address, std::uint64_t size, const Launch* launch) {
    deed_.object = flow_.object_at(address, launch);
    if (!deed_.object) return;
    deed_.offset = within_space(address) - deed_.object->base;
    deed_.size = size;
    deed_.object->allocated.clear();
    deed_.object->released.clear();
  }

  Deed describe_write() {
    const WriteLog::Write& write = flow_.tapes.writes()[root_.origin];
    deed_.where = program_.frame(write.line);
    if (write.call != nullptr) {
      deed_.kind = Deed::Kind::host_write;
      deed_.name = write.call;
      locate_bytes(write.address, write.size, nullptr);
      return std::move(deed_);
    }
    const TracedLaunch& launch = flow_.tapes.launches()[write.launch];
    const std::uint64_t thread = (root_.bits - write.address) / write.stride;
    deed_.kind = write.source != 0 ? Deed::Kind::host_write : Deed::Kind::untraced_store;
    deed_.name = write.source != 0 ? "An asynchronous copy" : "";
    deed_.actor = actor_of(launch, write.block, write.first_thread + static_cast<unsigned>(thread));
    locate_bytes(write.address + thread * write.stride, write.stride, &launch.launch);
    return std::move(deed_);
  }

  TraceValue card(ValueId id) {
    const Value& value = graph_[id];
    const bool is_access =
        value.operation == Operation::loaded || value.operation == Operation::stored;
    const std::optional<Element> element = is_access ? element_of(flow_, value) : std::nullopt;
    TraceValue result = shown(value, program_, element ? element->scalar.type : none);
    if (element) result.name = element->name;
    if (value.role == Role::returned) result.name = last_name(value.name) + "(...)";
    if (value.operation == Operation::shuffled) {
      flow_.link(id);
      const Value* const sent =
          value.inputs.empty() ? nullptr : &graph_[graph_.behind_copies(value.inputs[0])];
      if (sent != nullptr) result = shown(*sent, program_);
      result.name =
          fmt::format("lane {}'s {}", value.origin, result.name.empty() ? "value" : result.name);
    }
    if (const auto damage = blame_.damaged.find(id);
        damage != blame_.damaged.end() && !value.is_address) {
      result.true_value = std::to_string(damage->second.true_value);
    }
    return result;
  }

  void add_operands() {
    for (const ValueId id : statement_.operands) {
      const Value& value = graph_[id];
      if ((value.operation == Operation::special && value.name.empty()) ||
          std::ranges::count(statement_.indices, id) != 0)
        continue;
      TraceValue operand = card(id);
      // Another function's variable must not pass for one of this line's.
      const bool is_foreign = value.scope.call != nullptr && value.scope != root_.spot.where.scope;
      if (is_foreign && mentions(tokens_, variable_of(operand.name))) {
        operand.name += " in " + last_name(program_.body(value.scope).function);
      }
      if (operand.name.size() > facts::History::longest_text) operand.name.clear();
      if (operand.name != "this" && std::ranges::count(deed_.operands, operand) == 0 &&
          deed_.operands.size() < facts::History::most_operands) {
        deed_.operands.push_back(std::move(operand));
      }
    }
  }

  void quote(const std::vector<AssignmentText>& candidates) {
    if (candidates.size() != 1) return;
    deed_.is_statement = !candidates[0].is_plain;
    deed_.expression = text_of(deed_.is_statement ? candidates[0].whole : candidates[0].value);
    deed_.is_statement &= !deed_.expression.empty();
  }

  void describe_assignment() {
    deed_.kind = Deed::Kind::assignment;
    deed_.target = root_.name;
    // A constructor or another callee may set it, through a pointer.
    if (root_.scope != root_.spot.where.scope) return;
    const std::string_view variable = variable_of(root_.name);
    std::vector<AssignmentText> texts = assignments_in(tokens_);
    std::erase_if(texts, [&](const AssignmentText& text) {
      const bool is_through_it =
          !text.declares() && root_.name == variable && text.target.size() != 1;
      const bool is_whole_array =
          root_.name.ends_with(']') && (text.declares() || text.target.size() == 1);
      return text.variable() != variable || is_through_it || is_whole_array ||
             !ends_alike(text.target, root_.name);
    });
    // A `for` sets its counter twice, and only one of them reads it.
    const bool reads_itself =
        std::ranges::count(deed_.operands, root_.name, &TraceValue::name) != 0;
    if (texts.size() > 1) {
      std::erase_if(texts, [&](const AssignmentText& text) {
        return (!text.is_plain || mentions(text.value, variable)) != reads_itself;
      });
    }
    quote(texts);
  }

  void describe_argument() {
    deed_.kind = Deed::Kind::argument;
    deed_.target = root_.name;
    const recorder::Body& callee = program_.body(root_.scope);
    deed_.name = last_name(callee.function);
    std::vector<std::string> parameters;
    for (const Id id : callee.homes) {
      const rec::Variable& variable =
          program_.variable(program_.plan(*root_.scope.call->function).homes[id]);
      if (variable.is_parameter && variable.name != "this") parameters.push_back(variable.name);
    }
    const std::vector<Tokens> given = arguments_in(tokens_, deed_.name);
    const auto own = std::ranges::find(parameters, root_.name);
    if (own != parameters.end() && given.size() == parameters.size())
      deed_.expression = text_of(given[own - parameters.begin()]);
  }

  void describe_store() {
    const bool is_atomic = root_.operation == Operation::updated;
    deed_.kind = is_atomic ? Deed::Kind::atomic : Deed::Kind::store;
    locate_bytes(root_.origin, root_.type.bytes, &root_.spot.thread.launch());
    const std::optional<Element> element = element_of(flow_, root_);
    if (element) deed_.target = element->name;
    if (is_atomic) {
      deed_.name = atomic_name(root_.spot.instruction->update);
      deed_.value.reset();
      return;
    }
    if (!element || root_.spot.where.scope.call != root_.spot.call) return;
    std::vector<AssignmentText> texts = assignments_in(tokens_);
    std::erase_if(texts, [&](const AssignmentText& text) {
      const bool is_the_pointer = text.target.size() == 1 && element->name != element->base;
      return text.declares() || is_the_pointer || !mentions(text.target, element->base) ||
             !ends_alike(text.target, element->name);
    });
    quote(texts);
  }

  void describe_test() {
    deed_.kind = Deed::Kind::test;
    const Value* asked = root_.operation == Operation::test ? &graph_[root_.inputs[0]] : &root_;
    // -G writes `if (c)` as a jump past the body on `not c`.
    const bool is_whole =
        root_.operation == Operation::test && asked->operation == Operation::bit_not &&
        !program_.flow(*root_.spot.call->function).is_short_circuit(*root_.spot.instruction) &&
        root_.spot.where.scope.call == root_.spot.call &&
        program_.plan(*root_.spot.instruction, *root_.spot.call).place.line.number ==
            root_.spot.call->function->frames_at(*root_.spot.instruction).front().line;
    if (is_whole) deed_.expression = text_of(condition_in(tokens_));
    if (!deed_.expression.empty()) {
      asked = &graph_[asked->inputs[0]];
    } else {
      while (asked->operation == Operation::bit_not || asked->operation == Operation::copy)
        asked = &graph_[asked->inputs[0]];
    }
    deed_.value = {"", ValueType::unsigned_integer, 1, asked->bits};
    if (asked->operation != Operation::compare || asked->inputs.size() != 2) return;
    const Instruction& compare = *asked->spot.instruction;
    for (const ValueId input : asked->inputs) {
      Value side = graph_[input];
      side.type = compare.type;
      TraceValue number = shown(side, program_);
      if (number.type == ValueType::floating && std::isnan(side.real()))
        return deed_.compared.clear();
      const bool is_ordered =
          compare.comparison != Comparison::equal && compare.comparison != Comparison::not_equal;
      if (is_ordered && compare.type.is_integer() && !side.is_address) {
        number.type =
            compare.type.is_signed() ? ValueType::signed_integer : ValueType::unsigned_integer;
      }
      deed_.compared.push_back(std::move(number));
    }
    deed_.relation = relation_of(compare.comparison);
    if (deed_.relation.empty()) deed_.compared.clear();
  }

  Flow& flow_;
  Program& program_;
  const ValueGraph& graph_;
  const Statement& statement_;
  const Value& root_;
  const Blame& blame_;
  Tokens tokens_;
  Deed deed_;
};

}  // namespace

std::string last_name(const std::string& function) {
  const std::string name = evidence::qualified_name(function);
  return name.substr(name.rfind(':') + 1);
}

TraceValue shown(const Value& value, const Program& program, Id declared) {
  using enum rec::Type::Kind;
  const rec::Type& type = program.type(declared != none ? declared : value.declared_type);
  const int width =
      static_cast<int>(type.size != 0 ? std::min(8 * type.size, value.width()) : value.width());
  const auto as = [&](ValueType kind) {
    return TraceValue{value.name, kind, width, evidence::low_bits(value.bits, width)};
  };
  switch (type.kind) {
    case boolean:
      return {value.name, ValueType::unsigned_integer, 1, (value.bits & 0xff) != 0 ? 1U : 0U};
    case signed_integer:
    case enumeration:
      return as(ValueType::signed_integer);
    case unsigned_integer:
      return as(ValueType::unsigned_integer);
    case real:
      return as(ValueType::floating);
    case half:
      return as_float(value.name, half_value(static_cast<std::uint16_t>(value.bits)));
    case bfloat16:
      return {value.name, ValueType::floating, 32, (value.bits & 0xffff) << 16};
    case pointer:
    case reference:
      return as(ValueType::address);
    default:
      break;
  }
  if (value.is_address) return as(ValueType::address);
  if (value.type.is_predicate()) return {value.name, ValueType::unsigned_integer, 1, value.bits};
  if (value.type.is_float())
    return value.type.is_half() ? as_float(value.name, value.real()) : as(ValueType::floating);
  // Even in unsigned arithmetic, such a value is far likelier to be -5 than 4294967291.
  const bool is_small_negative =
      width >= 32 && value.integer(true) < 0 && value.integer(true) > -(1 << 24);
  return as(value.type.is_signed() || is_small_negative ? ValueType::signed_integer
                                                        : ValueType::unsigned_integer);
}

Deed deed_of(Flow& flow, const Statement& statement, const Blame& blame) {
  return Describer(flow, statement, blame).describe();
}

facts::Turn turn_of(Flow& flow, ValueId id, evidence::OriginKind kind) {
  const Value& value = flow.graph[id];
  facts::Turn turn{kind, operation_name(value), {}, shown(value, flow.program)};
  for (const ValueId input : value.inputs)
    turn.inputs.push_back(shown(flow.graph[input], flow.program));
  return turn;
}

facts::Turn turn_of(Flow& flow, ValueId id, const Damage& damage) {
  facts::Turn turn = turn_of(flow, id, damage.loss.value_or(evidence::OriginKind::wrap));
  const Value& value = flow.graph[id];
  const bool is_signed =
      value.operation == Operation::to_integer ? value.type.is_signed() : damage.is_signed;
  turn.result.type = is_signed ? ValueType::signed_integer : ValueType::unsigned_integer;
  turn.result.true_value = std::to_string(damage.true_value);
  // The sum must come out as it is written.
  for (std::size_t index = 0; index < turn.inputs.size() && turn.kind == evidence::OriginKind::wrap;
       ++index) {
    const Value& input = flow.graph[value.inputs[index]];
    const bool is_constant =
        input.operation == Operation::literal && value.operation != Operation::subtract;
    turn.inputs[index].type = is_constant ? ValueType::signed_integer : turn.result.type;
  }
  return turn;
}

}  // namespace casebook::simulator::tracer
