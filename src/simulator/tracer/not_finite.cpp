#include "simulator/tracer/not_finite.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_set>

#include "evidence/function_name.hpp"
#include "simulator/machine/block.hpp"
#include "simulator/tracer/deeds.hpp"

namespace casebook::simulator::tracer {
namespace {

enum class Class : std::uint8_t { finite, infinite, nan };

Class class_of(ptx::Type type, std::uint64_t bits) {
  const auto of = [&](std::uint64_t part) {
    Value value{.type = type, .bits = part};
    if (type.is_half()) value.type.bytes = 2;
    const double real = value.real();
    return std::isnan(real) ? Class::nan : std::isinf(real) ? Class::infinite : Class::finite;
  };
  if (type.family == ptx::Type::Family::half_pair) return std::max(of(bits), of(bits >> 16));
  return type.is_float() ? of(bits) : Class::finite;
}

bool is_real(ptx::Type type) { return type.is_float() || type.is_half(); }

bool computes(const Instruction& instruction) {
  return !instruction.effects.memory && !instruction.effects.steers() &&
         instruction.opcode != Opcode::move && instruction.opcode != Opcode::select &&
         instruction.opcode != Opcode::compare && instruction.destination_count != 0;
}

/// The math library has no lines, and picks an infinity for `logf(0)` rather than computing it.
bool is_in_math_library(const Function& function) {
  return !function.is_kernel && function.heading().line == 0;
}

/// The outermost call of the math library that holds the value; null if there is none.
const CallRecord* math_call_of(const Value& value) {
  const CallRecord* outermost = nullptr;
  for (const CallRecord* call = value.spot.call;
       call != nullptr && is_in_math_library(*call->function); call = call->caller.get())
    outermost = call;
  return outermost;
}

/// What the caller gave that call, in order.
std::vector<ValueId> arguments_of(Flow& flow, Thread thread, const CallRecord* call) {
  std::map<std::int64_t, ValueId> by_offset;
  for (const Step& step : flow.life_of(thread).steps) {
    const Instruction& instruction = *step.spot.instruction;
    if (step.spot.call != call || instruction.opcode != Opcode::load || step.results.empty())
      continue;
    if (instruction.named == Instruction::Named::frame_parameter &&
        instruction.displacement < call->function->signature_bytes) {
      by_offset.emplace(instruction.displacement, step.results[0]);
    }
  }
  std::vector<ValueId> arguments;
  arguments.reserve(by_offset.size());
  for (const auto& [offset, id] : by_offset) arguments.push_back(id);
  return arguments;
}

class NotFiniteSearch {
 public:
  explicit NotFiniteSearch(Flow& flow) : flow_(flow), graph_(flow.graph) {}

  std::optional<Making> from(ValueId root) {
    std::vector<std::pair<ValueId, std::size_t>> pending{{root, 0}};
    Making making;
    std::optional<Making> first;
    while (!pending.empty()) {
      const auto [id, depth] = pending.back();
      pending.pop_back();
      if (!seen_.insert(id).second) continue;
      making.path.resize(depth);
      making.path.push_back(id);
      flow_.link(id);
      const Value& value = graph_[id];
      const CallRecord* const call = math_call_of(value);
      const std::vector<ValueId> inputs =
          call != nullptr ? arguments_of(flow_, value.spot.thread, call) : value.inputs;
      const bool is_made =
          call != nullptr ||
          (is_real(value.type) && !value.passes_on() && !inputs.empty() &&
           value.operation != Operation::pieces && value.operation != Operation::updated);
      const Class own = class_of(value.type, value.bits);
      if (is_real(value.type) && own == Class::finite && value.operation != Operation::updated)
        continue;
      std::vector<ValueId> carriers = inputs;
      if (is_made)
        std::erase_if(carriers, [&](ValueId input) {
          return class_of(graph_[input].type, graph_[input].bits) < own;
        });
      if (is_made && carriers.empty() && own != Class::finite) {
        if (first && graph_[first->path.back()].spot.time < value.spot.time) continue;
        first = {making.path, turn_of(flow_, id, evidence::OriginKind::not_finite)};
        if (call != nullptr) name_call(*call, inputs, first->turn);
        continue;
      }
      if (is_made || value.passes_on() || !value.type.is_integer() || is_packing(value)) {
        for (const ValueId input : carriers) pending.emplace_back(input, depth + 1);
      }
    }
    return first;
  }

 private:
  static bool is_packing(const Value& value) {
    return value.operation == Operation::pieces || value.operation == Operation::narrow ||
           value.operation == Operation::extend;
  }

  void name_call(const CallRecord& call, const std::vector<ValueId>& arguments,
                 facts::Turn& turn) const {
    turn.operation = evidence::qualified_name(call.function->name());
    turn.inputs.clear();
    for (const ValueId id : arguments) turn.inputs.push_back(shown(graph_[id], flow_.program));
  }

  Flow& flow_;
  const ValueGraph& graph_;
  std::unordered_set<ValueId> seen_;
};

}  // namespace

std::optional<Making> find_making(Flow& flow, ValueId value) {
  return NotFiniteSearch(flow).from(value);
}

void FloatSieve::before(const Warp& warp, const Instruction& instruction, LaneMask lanes) {
  nan_sources_ = infinite_sources_ = 0;
  has_just_made_one_ = false;
  const ptx::Type type =
      instruction.opcode == Opcode::convert ? instruction.source_type : instruction.type;
  if (!is_real(type)) return;
  for (const Operand& source : instruction.sources()) {
    if (source.bank == Operand::Bank::constants &&
        is_in_math_library(*warp.running().activation->function))
      continue;
    for (const unsigned lane : EachLane{lanes}) {
      const Class found = class_of(type, warp.read(source, lane));
      if (found == Class::nan) nan_sources_ |= lane_bit(lane);
      if (found != Class::finite) infinite_sources_ |= lane_bit(lane);
    }
  }
}

void FloatSieve::after(const Warp& warp, const Instruction& instruction, LaneMask lanes) {
  const bool makes =
      computes(instruction) || instruction.opcode == Opcode::matrix_product ||
      (!instruction.effects.memory && is_in_math_library(*warp.running().activation->function));
  if (!is_real(instruction.type) || !makes || instruction.opcode == Opcode::compare) return;
  for (const Operand& destination : instruction.destinations()) {
    for (const unsigned lane : EachLane{lanes}) {
      const std::uint64_t bits = warp.read(destination, lane);
      const Class made = class_of(instruction.type, bits);
      if (made == Class::finite) continue;
      has_just_made_one_ |= infinite_sources_ == 0;
      Patterns& known = patterns_[&warp.block()];
      known.has_made_nan |= made == Class::nan && !has_lane(nan_sources_, lane);
      known.has_made_infinity |= made == Class::infinite && !has_lane(infinite_sources_, lane);
      if (!(made == Class::nan ? known.has_made_nan : known.has_made_infinity)) continue;
      known.seen.emplace(instruction.type.bytes, bits);
      if (instruction.type.family != ptx::Type::Family::half_pair) continue;
      for (const std::uint64_t half : {bits & 0xffff, bits >> 16}) {
        if (class_of(instruction.type, half) != Class::finite) known.seen.emplace(2, half);
      }
    }
  }
}

LaneMask FloatSieve::suspects(const Warp& warp, const Instruction& instruction,
                              LaneMask lanes) const {
  const auto known = patterns_.find(&warp.block());
  if (known == patterns_.end() || known->second.seen.empty()) return 0;
  const auto is_seen = [&](unsigned size, std::uint64_t bits) {
    return known->second.seen.contains(
        {size, evidence::low_bits(bits, static_cast<int>(8 * size))});
  };
  LaneMask found = 0;
  for (const Operand& stored : instruction.stored_values()) {
    for (const unsigned lane : EachLane{lanes}) {
      const std::uint64_t bits = warp.read(stored, lane);
      // A store may carry several smaller numbers.
      for (unsigned size = 2; size <= stored.bytes; size *= 2) {
        for (unsigned at = 0; at < stored.bytes; at += size)
          found |= is_seen(size, bits >> 8 * at) ? lane_bit(lane) : 0;
      }
    }
  }
  return found;
}

}  // namespace casebook::simulator::tracer
