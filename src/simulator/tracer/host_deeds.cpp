#include "simulator/tracer/host_deeds.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "evidence/file_name.hpp"
#include "simulator/checks/places.hpp"
#include "simulator/tracer/deeds.hpp"

namespace casebook::simulator::tracer {
namespace {

using evidence::TraceValue;
using facts::Deed;

/// Between a host call and a line that fed it. What was recorded comes before what was only read.
constexpr std::uint32_t definition_distance = 22;
constexpr std::uint32_t configuration_distance = 12;

std::size_t position_of(const Value& parameter) {
  const std::vector<ParameterSlot>& slots = parameter.spot.thread.launch().kernel->parameters;
  return std::ranges::upper_bound(slots, parameter.origin, {}, &ParameterSlot::offset) -
         slots.begin() - 1;
}

void keep_nearer(std::map<std::size_t, std::uint32_t>& distances, std::size_t key,
                 std::uint32_t distance) {
  std::uint32_t& known = distances.try_emplace(key, distance).first->second;
  known = std::min(known, distance);
}

std::vector<TraceValue> integer_parameters(Flow& flow, const Life& life) {
  std::vector<TraceValue> numbers;
  for (ValueId id = life.first; id < life.end && numbers.size() < 16; ++id) {
    const Value& value = flow.graph[id];
    if (value.operation != Operation::parameter || value.is_address || !value.type.is_integer())
      continue;
    if (value.bits > 1 && value.bits >> 32 == 0) numbers.push_back(shown(value, flow.program));
  }
  return numbers;
}

/// Looks for two or three of the kernel's numbers, and an element's size, whose product would hold
/// the access, and leaves just the allocation's size modulo 2^32.
void note_shortfall(const std::vector<TraceValue>& numbers, std::uint64_t size,
                    std::uint64_t needed, Deed& allocation) {
  for (std::uint32_t chosen = 1; chosen < 1U << numbers.size(); ++chosen) {
    if (std::popcount(chosen) < 2 || std::popcount(chosen) > 3) continue;
    std::vector<TraceValue> factors;
    unsigned __int128 product = 1;
    for (const unsigned index : EachLane{chosen})
      product *= factors.emplace_back(numbers[index]).bits;
    for (std::uint64_t element = 1; element <= 16 && product >> 48 == 0; element *= 2) {
      const auto wanted = static_cast<std::uint64_t>(product * element);
      const bool fits =
          wanted % (1ULL << 32) == size || static_cast<std::uint32_t>(product) * element == size;
      if (!fits || wanted < needed) continue;
      if (element > 1)
        factors.push_back(
            {"an element's size", evidence::ValueType::unsigned_integer, 32, element});
      allocation.operands = factors;
      allocation.size = wanted;
      return;
    }
  }
}

bool is_on_line(const evidence::Frame& one, const evidence::Frame& other) {
  return one.line == other.line && evidence::base_name(one.file) == evidence::base_name(other.file);
}

/// Whether the wrapped number, or that many elements, came to this one.
bool leads_to(const facts::Turn& overflow, std::uint64_t number) {
  const auto wrapped = static_cast<std::uint64_t>(
      evidence::sign_extended(overflow.result.bits, overflow.result.width));
  // A small number could be anything's.
  if (wrapped + 4096 < 8192) return false;
  for (std::uint64_t element = 1; element <= 16; element *= 2) {
    if (wrapped * element == number || overflow.result.bits * element == number) return true;
  }
  return false;
}

}  // namespace

evidence::Frames HostDeeds::own_frames(const evidence::Frames& stack) const {
  evidence::Frames own;
  const evidence::Frame* const first = program_judge().user_frame(stack);
  for (const evidence::Frame* frame = first;
       first != nullptr && frame != stack.data() + stack.size(); ++frame) {
    if (frame->line != 0 && program_judge().role(*frame) == evidence::FrameRole::user)
      own.push_back(*frame);
  }
  return own;
}

void HostDeeds::use_configuration(const TracedLaunch& launch, std::size_t part,
                                  std::uint32_t distance) {
  LaunchUse& use = launches_[launch.number];
  use.distance = std::min(use.distance, distance);
  keep_nearer(use.configuration, part, distance);
}

void HostDeeds::use(const Value& value, std::uint32_t distance) {
  const TracedLaunch& launch = *value.spot.thread.block->launch;
  if (value.operation == Operation::special) {
    const bool is_of_grid = value.name.starts_with("blockIdx") || value.name.starts_with("gridDim");
    return use_configuration(launch, is_of_grid ? 0 : 1, distance + configuration_distance);
  }
  LaunchUse& use = launches_[launch.number];
  use.distance = std::min(use.distance, distance);
  keep_nearer(use.arguments, position_of(value), distance);
  TraceValue card = shown(value, flow_.program);
  if (card.name.empty()) {
    // Neither a struct's bytes nor a library's arguments would mean anything to the reader.
    const Function& kernel = *launch.launch.kernel;
    const ParameterSlot slot = kernel.parameters[position_of(value)];
    if (slot.size > slot.type.bytes ||
        program_judge().role(kernel.heading()) != evidence::FrameRole::user)
      return;
    card.name = fmt::format("argument {}", position_of(value) + 1);
  }
  if (std::ranges::count(use.parameters, card) == 0 &&
      use.parameters.size() < facts::History::most_operands)
    use.parameters.push_back(std::move(card));
}

void HostDeeds::blame_pointer(const Value& parameter) {
  use(parameter, 0);
  launches_[parameter.spot.thread.block->launch->number].blamed = {
      position_of(parameter),
      {.kind = evidence::OriginKind::host_pointer, .result = shown(parameter, flow_.program)}};
}

void HostDeeds::add_definitions(const std::vector<Definition>& definitions, Time time,
                                std::uint32_t distance) {
  // They were found backwards from the call.
  for (auto found = definitions.rbegin(); found != definitions.rend(); ++found) {
    const auto is_same = [&](const TimedDeed& other) {
      return other.deed.target == found->name && is_on_line(other.deed.where, found->where);
    };
    const std::uint32_t own = distance + found->remoteness;
    if (const auto known = std::ranges::find_if(deeds_, is_same); known != deeds_.end()) {
      known->deed.distance = std::min(known->deed.distance, own);
      known->time = std::min(known->time, time);
      continue;
    }
    add({.kind = Deed::Kind::definition,
         .where = found->where,
         .name = found->callee,
         .target = found->name,
         .expression = found->text,
         .distance = own},
        time);
  }
}

void HostDeeds::add_call(const evidence::Frames& stack, Time time, std::uint32_t distance) {
  const evidence::Frames own = own_frames(stack);
  if (!own.empty()) calls_.push_back(own[0]);
  add_definitions(definitions_behind(flow_.program.sources(), own, {}), time, distance);
}

void HostDeeds::add_allocation(const facts::MemoryObject& object, rec::Line near,
                               const Life* overrunner, std::uint64_t needed) {
  if (object.allocated.empty() || !object.name.empty()) return;
  Deed deed{.kind = Deed::Kind::allocation,
            .where = flow_.program.frame(flow_.program.lines().own_of(object.allocated, near)),
            .object = object};
  deed.object->allocated.clear();
  if (overrunner != nullptr)
    note_shortfall(integer_parameters(flow_, *overrunner), object.size, needed, deed);
  if (needed != 0) add_call(object.allocated, {}, deed.size != 0 ? 0 : definition_distance);
  if (needed != 0) add_callers_of_allocator(object.allocated, deed.where);
  if (deed.where.line != 0) add(std::move(deed), {});
}

/// An allocator's own line serves every buffer. The size was chosen where the code that goes on to
/// launch the kernel called it.
void HostDeeds::add_callers_of_allocator(const evidence::Frames& stack,
                                         const evidence::Frame& told) {
  if (flow_.tapes.launches().empty()) return;
  const evidence::Frames launchers =
      own_frames(flow_.symbolize(flow_.tapes.launches().back().launch.host_stack));
  const evidence::Frames own = own_frames(stack);
  const auto caller = std::ranges::find_if(own, [&](const evidence::Frame& frame) {
    return std::ranges::count(launchers, frame.function, &evidence::Frame::function) != 0;
  });
  const auto is_told = [&](const TimedDeed& other) {
    return is_on_line(other.deed.where, *caller);
  };
  if (caller == own.end() || is_on_line(*caller, told) || std::ranges::any_of(deeds_, is_told))
    return;
  if (const std::optional<Definition> call = call_on(flow_.program.sources(), *caller))
    add_definitions({*call}, {}, 0);
  add_call({caller, own.end()}, {}, definition_distance);
}

void HostDeeds::add_launch(const TracedLaunch& traced, const LaunchUse& use) {
  const Launch& launch = traced.launch;
  const evidence::Frames own = own_frames(flow_.symbolize(launch.host_stack));
  SourceText& sources = flow_.program.sources();
  Deed deed{.kind = Deed::Kind::launch,
            .where = own.empty() ? launch.kernel->heading() : own[0],
            .name = last_name(launch.kernel->name()),
            .operands = use.parameters,
            .size = launch.dynamic_shared_bytes,
            .shape = launch.shape,
            .distance = use.distance};
  if (use.blamed) deed.turn = use.blamed->second;
  for (const auto& [position, distance] : use.arguments) {
    const bool is_blamed = use.blamed && use.blamed->first == position;
    add_definitions(definitions_behind(sources, own, {.parameter = position}), traced.began,
                    is_blamed ? 0 : distance + definition_distance);
  }
  for (const auto& [part, distance] : use.configuration) {
    add_definitions(definitions_behind(sources, own, {.configuration = part}), traced.began,
                    distance == 0 ? 0 : distance + definition_distance);
  }
  add(std::move(deed), traced.began);
}

/// One counts if it is on a line of the story, or its result turns up as a size or an argument.
void HostDeeds::add_overflows() {
  for (const HostOverflow& overflow : overflows_) {
    const auto is_fed = [&](const TimedDeed& timed) {
      const Deed& deed = timed.deed;
      const auto is_result = [&](const TraceValue& value) {
        return leads_to(overflow.turn, value.bits);
      };
      return is_on_line(deed.where, overflow.where) ||
             std::ranges::any_of(deed.operands, is_result) ||
             (deed.object &&
              leads_to(overflow.turn,
                       deed.kind == Deed::Kind::allocation ? deed.object->size : deed.size));
    };
    const auto fed = std::ranges::find_if(deeds_, is_fed);
    const auto call = std::ranges::find_if(
        calls_, [&](const evidence::Frame& frame) { return is_on_line(frame, overflow.where); });
    if (fed == deeds_.end() && call == calls_.end()) continue;
    Deed deed{.kind = Deed::Kind::host_overflow, .where = overflow.where, .turn = overflow.turn};
    const bool is_there = fed != deeds_.end() && is_on_line(fed->deed.where, overflow.where);
    if (is_there || call != calls_.end()) deed.where = is_there ? fed->deed.where : *call;
    const Time time = fed != deeds_.end() ? fed->time : Time{};
    // What is known need not be guessed at.
    for (TimedDeed& other : deeds_) {
      if (other.deed.kind == Deed::Kind::allocation)
        other.deed.size = 0, other.deed.operands.clear();
    }
    deeds_.insert(is_there && fed->deed.kind == Deed::Kind::definition ? fed + 1 : fed,
                  {std::move(deed), time});
    return;
  }
}

std::vector<TimedDeed> HostDeeds::finish() {
  for (const auto& [number, use] : launches_) add_launch(flow_.tapes.launches()[number], use);
  // Of those that share a call, the lines above come first.
  std::ranges::stable_sort(deeds_, {}, [](const TimedDeed& timed) {
    const bool is_read = timed.deed.kind == Deed::Kind::definition;
    return std::tuple(timed.time, !is_read, is_read ? timed.deed.where.line : 0);
  });
  add_overflows();
  return std::move(deeds_);
}

}  // namespace casebook::simulator::tracer
