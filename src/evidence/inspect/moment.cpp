#include "evidence/inspect/moment.hpp"

#include <algorithm>
#include <cstring>

namespace casebook::evidence::inspect {
namespace {

std::optional<Value> cuda_variable(const Playback& playback, Thread thread, std::string_view name) {
  if (name == "warpSize") {
    return Value::computed(playback.types.builtin(Builtin::int32), lanes_in_a_warp);
  }
  const std::array<std::pair<std::string_view, Index3>, 4> indexes{
      {{"threadIdx", playback.index_of(thread)},
       {"blockIdx", playback.recording.block},
       {"blockDim", playback.launch().shape.block},
       {"gridDim", playback.launch().shape.grid}}};
  for (const auto& [known, index] : indexes) {
    if (known == name) {
      return Value{.type = playback.types.builtin(Builtin::index3),
                   .result = std::bit_cast<decltype(Value::result)>(index)};
    }
  }
  return std::nullopt;
}

}  // namespace

Value Value::computed(Id type, std::uint64_t bits) {
  Value value{type};
  std::memcpy(value.result.data(), &bits, sizeof bits);
  return value;
}

Value Value::operator[](const Part& part) const {
  Value inner = *this;
  inner.type = part.type;
  inner.place += part.offset;
  inner.first_bit = part.first_bit;
  inner.bits = part.bits;
  return inner;
}

Moment Moment::before(const Path& path, std::size_t step) {
  return {path.playback(), path.thread(), path.first_visit(step)};
}

Moment Moment::after(const Path& path, std::size_t step) {
  Moment moment = before(path, step);
  moment.time_ = path.visits(step).back() + 1;
  return moment;
}

std::vector<CallFrame> Moment::stack() const {
  const Recording& recording = playback_->recording;
  const recording::Visit& visit = recording.visits[visit_];
  std::vector<CallFrame> frames{{visit.call, visit.line, visit.scope}};
  for (const recording::Call* call = &recording.calls[visit.call]; call->caller != none;
       call = &recording.calls[call->caller]) {
    frames.push_back({call->caller, call->called_from, call->callers_scope});
  }
  return frames;
}

std::vector<Id> Moment::variables(const CallFrame& frame) const {
  const Recording& recording = playback_->recording;
  std::vector<Id> found;
  for (Id scope = frame.scope; scope != none; scope = recording.scopes[scope].parent) {
    const auto here = playback_->variables_of_scope(scope);
    found.insert(found.begin(), here.begin(), here.end());
  }
  std::erase_if(found, [&](Id id) {
    const recording::Variable& variable = recording.variables[id];
    return !variable.is_parameter && variable.declared.file == frame.line.file &&
           variable.declared.number > frame.line.number;
  });
  std::stable_sort(found.begin(), found.end(), [&](Id left, Id right) {
    const auto order = [&](Id id) {
      return recording.variables[id].is_parameter ? 0 : recording.variables[id].declared.number;
    };
    return order(left) < order(right);
  });
  return found;
}

std::span<const Id> Moment::assignments_to(Id variable, Id call) const {
  return playback_->history.assignments(call, variable, playback_->assignments_before(time_));
}

/// A variable that a loop declares again keeps its register, but the old value is not its own.
bool Moment::is_left_from_earlier_round(Id variable, const CallFrame& frame) const {
  if (playback_->recording.variables[variable].declared != frame.line) return false;
  const Landmarks& landmarks = playback_->landmarks;
  const auto round_at = [&](Id visit) -> Landmark {
    for (Id id = landmarks.nesting_of(visit); id != none; id = landmarks.nesting(id).outer) {
      const Nesting& around = landmarks.nesting(id);
      if (around.call != frame.call || around.round == 0) continue;
      return frame.line.number <= around.loop.last_of_heading ? around.loop_key : around.key;
    }
    return 0;
  };
  const auto made = assignments_to(variable, frame.call);
  const auto last = std::find_if(made.rbegin(), made.rend(), [&](Id id) {
    return thread_.is_in(playback_->recording.assignments[id].lanes);
  });
  return last != made.rend() &&
         round_at(playback_->history.visit_of_assignment(*last)) != round_at(visit_);
}

Value Moment::value_of(Id variable, Id call) const {
  const recording::Variable& declared = playback_->recording.variables[variable];
  if (declared.object != none) {
    return Value::in_memory(declared.type, playback_->recording.objects[declared.object].address);
  }
  for (const CallFrame& frame : stack()) {
    if (frame.call == call && is_left_from_earlier_round(variable, frame)) {
      return {declared.type, Value::Home::not_yet_declared};
    }
  }
  return {declared.type, Value::Home::variable, 0, variable, call};
}

std::optional<Value> Moment::look_up(const CallFrame& frame, std::string_view name) const {
  std::vector<Id> visible = variables(frame);
  const auto outside = playback_->variables_of_scope(none);
  visible.insert(visible.begin(), outside.begin(), outside.end());
  const auto found = std::find_if(visible.rbegin(), visible.rend(), [&](Id id) {
    return playback_->recording.variables[id].name == name;
  });
  if (found == visible.rend()) return cuda_variable(*playback_, thread_, name);
  return referent(value_of(*found, frame.call));
}

Reading Moment::read(const Value& scalar) const {
  const std::uint32_t whole = std::min(types()[scalar.type].size, 8U);
  const std::uint32_t size = scalar.bits > 0 ? (scalar.first_bit + scalar.bits + 7U) / 8 : whole;
  Reading reading;
  switch (scalar.home) {
    case Value::Home::variable:
      reading = playback_->history.read_variable(
          thread_, assignments_to(scalar.variable, scalar.call), scalar.place, size);
      break;
    case Value::Home::memory: {
      const Offset at = playback_->buffers.holding(scalar.place);
      reading = at.object == none
                    ? Reading{Reading::State::outside}
                    : playback_->history.read_memory(at.object, at.bytes, size, memory_time());
      break;
    }
    case Value::Home::result:
      reading.bits = number_from(std::span(scalar.result).subspan(scalar.place, size));
      break;
    case Value::Home::not_yet_declared:
      return {Reading::State::unwritten};
  }
  if (scalar.bits > 0 && scalar.bits < 64) {
    reading.bits = reading.bits >> scalar.first_bit & ((std::uint64_t{1} << scalar.bits) - 1);
    if (types()[scalar.type].kind == Type::Kind::signed_integer) {
      reading.bits = static_cast<std::uint64_t>(extend_sign(reading.bits, scalar.bits));
    }
  }
  return reading;
}

Value Moment::at_address(Id type, std::uint64_t address) const {
  for (const CallFrame& frame : stack()) {
    for (const recording::Placement& placed : playback_->placements_of_call(frame.call)) {
      const std::uint64_t offset = address - placed.address;
      if (offset < types()[playback_->recording.variables[placed.variable].type].size) {
        return {type, Value::Home::variable, offset, placed.variable, frame.call};
      }
    }
  }
  return Value::in_memory(type, address);
}

std::optional<std::uint64_t> Moment::address_of(const Value& value) const {
  if (value.home == Value::Home::memory) return value.place;
  if (value.home != Value::Home::variable) return std::nullopt;
  for (const recording::Placement& placed : playback_->placements_of_call(value.call)) {
    if (placed.variable == value.variable) return placed.address + value.place;
  }
  return std::nullopt;
}

Value Moment::referent(const Value& value) const {
  if (types()[value.type].kind != Type::Kind::reference) return value;
  const Reading address = read(value);
  return address.is_known() ? at_address(types()[value.type].element, address.bits) : value;
}

}  // namespace casebook::evidence::inspect
