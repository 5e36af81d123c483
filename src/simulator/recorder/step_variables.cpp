// The variables of a StepRecorder.
#include <algorithm>
#include <bit>
#include <cstring>

#include "simulator/recorder/step_recorder.hpp"

namespace casebook::simulator::recorder {

std::byte* StepRecorder::assign(Frame& frame, Id home_id, LaneMask lanes, std::uint32_t offset,
                                std::uint32_t size) {
  const Home& home = frame.plan->homes[home_id];
  const Id call = call_of(frame, home.body);
  const Id first = next_id(out_.bytes);
  out_.assignments.push_back({home.variable, call, lanes, offset, size, first});
  out_.bytes.resize(first + static_cast<std::size_t>(std::popcount(lanes)) * size);
  return out_.bytes.data() + first;
}

void StepRecorder::assign_value(Frame& frame, Id home, LaneMask lanes) {
  Value& value = frame.values[home];
  value.lanes |= lanes;
  const std::uint32_t size = frame.plan->homes[home].size;
  std::byte* next = assign(frame, home, lanes, 0, size);
  for (const unsigned lane : EachLane{lanes}) {
    std::memcpy(next, &value.bits[lane], size);
    next += size;
  }
}

void StepRecorder::assign_register(const Warp& warp, Frame& frame, Id home, Operand source,
                                   LaneMask lanes) {
  for (const unsigned lane : EachLane{lanes})
    frame.values[home].bits[lane] = warp.read(source, lane);
  assign_value(frame, home, lanes);
}

void StepRecorder::assign_memory(const LocalStore& store) {
  const std::uint32_t start = store.frame->plan->homes[store.home].in_frame.value_or(0);
  Activation& activation = *store.frame->activation;
  // An empty struct takes no room in the frame.
  if (start + store.offset + store.size > activation.lane_bytes()) return;
  std::byte* next = assign(*store.frame, store.home, store.lanes, store.offset, store.size);
  for (const unsigned lane : EachLane{store.lanes}) {
    std::memcpy(next, activation.locals(lane) + start + store.offset, store.size);
    next += store.size;
  }
}

/// A function's own prologue sets its parameters, unless they stay where the caller put them.
void StepRecorder::introduce(const Warp& warp, const Newcomer& newcomer) {
  const auto [frame, body, lanes, is_resumed] = newcomer;
  if (lanes == 0) return;
  const std::vector<std::byte>& parameters = warp.block().launch().parameters;
  for (const Id id : frame->plan->bodies[body].homes) {
    const Home& home = frame->plan->homes[id];
    if (home.in_kernel_parameters && *home.in_kernel_parameters + home.size <= parameters.size()) {
      std::byte* next = assign(*frame, id, lanes, 0, home.size);
      for (int count = std::popcount(lanes); count > 0; --count, next += home.size)
        std::memcpy(next, parameters.data() + *home.in_kernel_parameters, home.size);
    }
    if (home.in_frame) {
      const bool is_in_place =
          body != 0 || *home.in_frame >= frame->activation->function->local_bytes;
      if (is_resumed || (home.is_parameter && is_in_place))
        assign_memory({frame, id, lanes, 0, home.size});
    }
    if (is_resumed) {
      if (const LaneMask known = frame->values[id].lanes & lanes) assign_value(*frame, id, known);
    } else {
      frame->values[id].lanes &= ~lanes;
      if (home.given) assign_register(warp, *frame, id, *home.given, lanes);
    }
  }
}

void StepRecorder::note_local_store(const MemoryAccess& access) {
  const Instruction* at = &access.instruction;
  Activation* owner = access.warp.running().activation;
  for (; owner->memory.data() != access.storage; owner = owner->caller) at = owner->call;
  Frame& frame = frame_of(*owner);
  const auto position = static_cast<std::uint32_t>(at - owner->function->code.data());

  for (LaneMask left = access.lanes; left != 0 && !frame.plan->homes_in_frame.empty();) {
    const std::uint64_t begin = access.offsets[first_lane(left)];
    LaneMask group = 0;
    for (const unsigned lane : EachLane{left})
      group |= access.offsets[lane] == begin ? lane_bit(lane) : 0;
    left &= ~group;
    for (const Id id : frame.plan->homes_in_frame) {
      const Home& home = frame.plan->homes[id];
      const std::uint64_t start = home.in_frame.value_or(0);
      const std::uint64_t first = std::max(begin, start);
      const std::uint64_t end = std::min(begin + access.size, start + home.size);
      if (first >= end || !frame.plan->bodies[home.body].holds(position)) continue;
      stores_.push_back({&frame, id, group, static_cast<std::uint32_t>(first - start),
                         static_cast<std::uint32_t>(end - first)});
    }
  }
}

}  // namespace casebook::simulator::recorder
