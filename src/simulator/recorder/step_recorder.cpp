// Calls and visits. The variables are in step_variables.cpp.
#include "simulator/recorder/step_recorder.hpp"

#include <algorithm>
#include <utility>

namespace casebook::simulator::recorder {

StepRecorder::StepRecorder(rec::Recording& out, Planner& planner) : out_(out), planner_(planner) {
  start_window();
}

void StepRecorder::start_window() {
  out_.calls.clear();
  out_.placements.clear();
  out_.visits.clear();
  out_.assignments.clear();
  out_.meetings.clear();
  for (auto& [activation, frame] : frames_) {
    frame.inherited = {};
    for (Entry& entry : frame.entries) entry.call = none;
  }
  for (Lanes<Id>& visits : last_visits_) visits.fill(none);
  is_visit_open_ = false;
}

StepRecorder::Frame& StepRecorder::frame_of(Activation& activation) {
  if (recent_ == nullptr || recent_->activation != &activation) recent_ = &frames_[&activation];
  Frame& frame = *recent_;
  if (frame.activation == nullptr || frame.serial != activation.serial) {
    frame.activation = &activation;
    frame.serial = activation.serial;
    frame.plan = &planner_.plan(*activation.function);
    frame.inherited = {};
    frame.entries.assign(frame.plan->bodies.size(), {});
    frame.values.assign(frame.plan->homes.size(), {});
  }
  return frame;
}

const InstructionPlan& StepRecorder::plan_of(const Warp& warp, const Instruction& instruction) {
  Activation& activation = *warp.running().activation;
  return frame_of(activation).plan->instructions[&instruction - activation.function->code.data()];
}

StepRecorder::Where StepRecorder::resolve(Frame& frame, const Place& place) {
  if (place.body != none) return {place.line, call_of(frame, place.body), place.scope};
  const Activation& activation = *frame.activation;
  if (frame.inherited.call == none && activation.caller != nullptr) {
    Frame& caller = frame_of(*activation.caller);
    const auto position = activation.call - activation.caller->function->code.data();
    frame.inherited = resolve(caller, caller.plan->instructions[position].place);
  }
  return frame.inherited;
}

Id StepRecorder::call_of(Frame& frame, Id body_id) {
  Entry& entry = frame.entries[body_id];
  if (entry.call != none) return entry.call;
  const Body& body = frame.plan->bodies[body_id];
  const Where from = resolve(frame, body.caller);
  entry.call = next_id(out_.calls);
  out_.calls.push_back({body.function, from.call, from.line, from.scope});

  const Activation& activation = *frame.activation;
  for (const Id id : body.homes) {
    const Home& home = frame.plan->homes[id];
    if (!home.in_frame) continue;
    const std::uint32_t locals = activation.function->local_bytes;
    const std::uint64_t offset =
        *home.in_frame < locals ? *home.in_frame
                                : *home.in_frame - locals + address_space::frame_parameter_offset;
    out_.placements.push_back(
        {home.variable, entry.call, address_space::local.base + activation.local_base() + offset});
  }
  if (entry.lanes != 0) {
    newcomers_.push_back({&frame, body_id, entry.lanes & activation.lanes, true});
  } else if (body_id == 0) {
    entry.lanes = activation.lanes;
    newcomers_.push_back({&frame, body_id, entry.lanes});
  }
  return entry.call;
}

/// An inlined call has no instruction on its caller's line or on its own heading.
void StepRecorder::enter(const Warp& warp, Frame& frame, Id body_id) {
  const Body& body = frame.plan->bodies[body_id];
  const LaneMask lanes = warp.running().lanes;
  visit(warp, resolve(frame, body.caller));
  // Lanes that come later, by another path, join the call.
  Entry& entry = frame.entries[body_id];
  if ((entry.lanes & lanes) != 0) entry = {};
  const Id call = call_of(frame, body_id);
  entry.lanes |= lanes;
  newcomers_.push_back({&frame, body_id, lanes});
  visit(warp, {body.heading, call, body.scope});
}

void StepRecorder::visit(const Warp& warp, const Where& where) {
  const LaneMask lanes = warp.running().lanes;
  const auto is_same_step = [&](const rec::Visit& other) {
    return other.line == where.line && other.call == where.call;
  };
  const rec::Visit* const open = is_visit_open_ ? &out_.visits.back() : nullptr;
  if (open == nullptr || open->warp != warp.index() || open->lanes != lanes ||
      !is_same_step(*open) || open->scope != where.scope) {
    LaneMask entering = new_rounds_[warp.index()] & lanes;
    new_rounds_[warp.index()] &= ~lanes;
    for (const unsigned lane : EachLane{lanes}) {
      const Id last = std::exchange(last_visits_[warp.index()][lane], next_id(out_.visits));
      if (last == none || !is_same_step(out_.visits[last])) entering |= lane_bit(lane);
    }
    out_.visits.push_back({static_cast<std::uint8_t>(warp.index()), lanes, entering, where.line,
                           where.call, where.scope, next_id(out_.assignments),
                           next_id(out_.accesses)});
    is_visit_open_ = true;
  }
  if (newcomers_.empty()) return;
  for (const Newcomer& newcomer : std::exchange(newcomers_, {})) introduce(warp, newcomer);
}

void StepRecorder::require_visit(const Warp& warp) {
  const Strand& strand = warp.running();
  const rec::Visit* const open = is_visit_open_ ? &out_.visits.back() : nullptr;
  if (open != nullptr && open->warp == warp.index() && (strand.lanes & ~open->lanes) == 0) return;
  const Id last = last_visits_[warp.index()][first_lane(strand.lanes)];
  if (last == none) {
    const Place& place = plan_of(warp, *strand.at).place;
    return visit(warp, resolve(frame_of(*strand.activation), place));
  }
  const rec::Visit before = out_.visits[last];
  visit(warp, {before.line, before.call, before.scope});
}

void StepRecorder::before(const Warp& warp, const InstructionPlan& planned, LaneMask lanes) {
  Frame& frame = frame_of(*warp.running().activation);
  stores_.clear();
  for (const Id body : planned.enters) enter(warp, frame, body);
  if (!planned.is_silent) visit(warp, resolve(frame, planned.place));
  for (const auto& [home, bits] : planned.sets_constants) {
    require_visit(warp);
    frame.values[home].bits.fill(bits);
    assign_value(frame, home, warp.running().lanes);
  }
  if (planned.ends_round) {
    new_rounds_[warp.index()] |= lanes;
    is_visit_open_ = false;
  }
}

void StepRecorder::after(const Warp& warp, const InstructionPlan& planned, LaneMask lanes) {
  if (planned.sets.empty() && stores_.empty()) return;
  require_visit(warp);
  Frame& frame = frame_of(*warp.running().activation);
  for (const auto& [home, source] : planned.sets) assign_register(warp, frame, home, source, lanes);
  for (const LocalStore& store : stores_) assign_memory(store);
  stores_.clear();
}

void StepRecorder::add_arrivals(const Warp& warp, LaneMask lanes, rec::Meeting& meeting) {
  for (const unsigned lane : EachLane{lanes}) {
    const Id visit = last_visits_[warp.index()][lane];
    if (visit != none && std::ranges::count(meeting.arrivals, visit) == 0)
      meeting.arrivals.push_back(visit);
  }
  // What follows the meeting is another visit.
  is_visit_open_ = false;
}

}  // namespace casebook::simulator::recorder
