// Which lanes of a warp run next.
#ifdef __AVX2__
#include <immintrin.h>
#endif

#include <algorithm>
#include <limits>
#include <utility>

#include "simulator/machine/instructions/warp_sync.hpp"
#include "simulator/machine/launch_stopped.hpp"
#include "simulator/machine/machine.hpp"
#include "simulator/machine/warp.hpp"

namespace casebook::simulator {
namespace {

/// Whether `a` has more of the program ahead of it than `b`. A strand inside a call counts as
/// being just after the call instruction, and before the one that follows it.
bool is_behind(const Strand& a, const Strand& b) {
  const Activation* call_a = a.activation;
  const Activation* call_b = b.activation;
  std::uint64_t place_a = 2ULL * a.at->rank;
  std::uint64_t place_b = 2ULL * b.at->rank;
  while (call_a != call_b) {
    const bool a_is_deeper = call_a->depth >= call_b->depth;
    const Activation*& call = a_is_deeper ? call_a : call_b;
    (a_is_deeper ? place_a : place_b) = 2ULL * call->call->rank + 1;
    call = call->caller;
  }
  return place_a < place_b;
}

bool goes_before(const Strand& a, const Strand& b) {
  return a.yielded != b.yielded ? b.yielded : is_behind(a, b);
}

/// Returns the lanes that are left: see Launch::outlives_faults.
LaneMask execute_past_faults(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  for (LaneMask unserved = lanes; unserved != 0;) {
    try {
      instruction.execute(warp, instruction, unserved);
      break;
    } catch (const LaunchStopped& stopped) {
      if (warp.block().launch().outlives_faults != warp.block().index()) throw;
      warp.exit(stopped.faulted);
      warp.faulted |= stopped.faulted;
      lanes &= ~stopped.faulted;
      unserved &= stopped.unserved & warp.running().lanes;
    }
  }
  return lanes;
}

void execute_watched(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  const Machine& machine = warp.block().machine();
  machine.notify(&Observer::before_instruction, warp, instruction, lanes);
  const LaneMask left = execute_past_faults(warp, instruction, lanes);
  if (left != 0 && !instruction.effects.steers())
    machine.notify(&Observer::after_instruction, warp, instruction, left);
}

}  // namespace

LaneMask Warp::where(Operand predicate) const {
  const std::uint32_t* holds = values<std::uint32_t>(predicate);
  LaneMask lanes = 0;
#ifdef __AVX2__
  for (unsigned lane = 0; lane < warp_size; lane += 8) {
    const __m256i eight = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(holds + lane));
    const int signs = _mm256_movemask_ps(_mm256_castsi256_ps(_mm256_slli_epi32(eight, 31)));
    lanes |= static_cast<LaneMask>(signs) << lane;
  }
#else
  for (unsigned lane = 0; lane < warp_size; ++lane) lanes |= (holds[lane] & 1U) << lane;
#endif
  return predicate.negated ? ~lanes : lanes;
}

Strand Warp::split(LaneMask lanes) {
  running_.lanes &= ~lanes;
  return {lanes,          running_.at,      running_.activation,
          running_.state, running_.awaited, running_.yielded};
}

void Warp::park(const Strand& strand) { parked_.push_back(strand); }

void Warp::jump(LaneMask lanes, const Instruction* target) {
  if (lanes == running_.lanes) {
    next_ = target;
    return;
  }
  hostile_order_.note_divergence();
  Strand strand = split(lanes);
  strand.at = target;
  park(strand);
}

void Warp::wait(LaneMask lanes, Strand::State state, std::uint32_t awaited) {
  Strand strand = split(lanes);
  strand.state = state;
  strand.awaited = awaited;
  park(strand);
}

void Warp::wake(LaneMask lanes) {
  for (Strand& strand : parked_) {
    if ((strand.lanes & lanes) == 0) continue;
    if (watched_) {
      const Strand interrupted = std::exchange(running_, strand);
      select(*strand.activation);
      block_.machine().notify(&Observer::after_instruction, *this, *strand.at, strand.lanes);
      running_ = interrupted;
    }
    hostile_order_.note_meeting(*strand.at, strand.lanes);
    strand.state = Strand::State::ready;
    ++strand.at;
  }
}

LaneMask Warp::ready() const {
  LaneMask lanes = 0;
  for (const Strand& strand : parked_)
    lanes |= strand.state == Strand::State::ready ? strand.lanes : 0;
  return lanes;
}

/// Takes the ready strand that goes first, with all the lanes that are at the same place.
bool Warp::resume_strand() {
  if (parked_.empty()) return false;
  if (const Strand& only = parked_[0]; parked_.size() == 1 && only.state == Strand::State::ready &&
                                       hostile_order_.first_of(only.lanes) == only.lanes) {
    running_ = {.lanes = only.lanes, .at = only.at, .activation = only.activation};
    contenders_ = only.lanes;
    parked_.clear();
    select(*running_.activation);
    return true;
  }
  if (parked_.size() > 1 || parked_[0].state == Strand::State::at_warp_sync)
    finish_warp_syncs(*this);
  const LaneMask ready_lanes = ready();
  contenders_ = hostile_order_.first_of(ready_lanes);
  const Strand* first = nullptr;
  for (const Strand& strand : parked_) {
    if ((strand.lanes & contenders_) == 0) continue;
    if (first == nullptr || goes_before(strand, *first)) first = &strand;
  }
  if (first == nullptr) return false;

  running_ = *first;
  running_.lanes = 0;
  for (Strand& strand : parked_) {
    if (strand.at != running_.at || strand.activation != running_.activation) continue;
    running_.lanes |= strand.lanes & contenders_;
    strand.lanes &= ~contenders_;
  }
  std::erase_if(parked_, [](const Strand& strand) { return strand.lanes == 0; });
  if (running_.yielded) {
    // Every ready strand has had its turn.
    running_.yielded = false;
    for (Strand& strand : parked_) {
      if ((strand.lanes & ready_lanes & ~contenders_) == 0) strand.yielded = false;
    }
  }
  select(*running_.activation);
  return true;
}

/// The running strand stops where it would catch up with another, or overtake it.
std::uint32_t Warp::rank_to_stop_at() const {
  std::uint32_t rank = std::numeric_limits<std::uint32_t>::max();
  for (const Strand& strand : parked_) {
    if ((strand.lanes & contenders_) == 0 || strand.yielded) continue;
    const Instruction* at = strand.at;
    const Activation* call = strand.activation;
    for (; call->depth > running_.activation->depth; call = call->caller) at = call->call + 1;
    if (call == running_.activation) rank = std::min(rank, at->rank);
  }
  return rank;
}

inline const Instruction* Warp::run_straight_code(const Instruction* first, LaneMask lanes) {
  const Instruction* const end = first + first->straight_run;
  if (settled_call_ == nullptr) {
    for (const Instruction* at = first; at != end; ++at) at->execute(*this, *at, lanes);
    return end;
  }
  for (const Instruction* at = first + first->settled_run; at != end; at += 1 + at[1].settled_run)
    at->execute(*this, *at, lanes);
  return end;
}

template <bool watched, bool strides, typename Gate>
std::uint64_t Warp::run_strand(std::uint64_t limit, Gate may_run) {
  const std::uint32_t stop_rank = rank_to_stop_at();
  const LaneMask lanes = running_.lanes;
  std::uint64_t steps = 0;
  do {
    // Only if the strand would not stop within it, so that a watched warp takes the same turns.
    if (const std::uint32_t run = running_.at->straight_run;
        strides && run != 0 && follower == nullptr && steps + run < limit &&
        running_.at->rank + run < stop_rank) {
      running_.at = run_straight_code(running_.at, lanes);
      steps += run;
    }
    const Instruction& instruction = *running_.at;
    const LaneMask active = instruction.guarded ? lanes & where(instruction.guard) : lanes;
    if (!may_run(instruction, active)) break;
    next_ = &instruction + 1;
    if (follower != nullptr) follower->on_followed(*this, instruction, active);
    if (active != 0) {
      if (watched) {
        execute_watched(*this, instruction, active);
      } else {
        instruction.execute(*this, instruction, active);
      }
    }
    running_.at = next_;
    ++steps;
  } while (running_.lanes == lanes && running_.at->rank < stop_rank && steps < limit &&
           !seems_to_spin());
  return steps;
}

template <bool strides, typename Gate>
std::uint64_t Warp::run_turn(std::uint64_t limit, Gate may_run) {
  std::uint64_t steps = 0;
  has_paused_ = false;
  // The count carries over, since a long loop polls only a few times in one turn.
  polls = polls_memory() ? 0 : polls % giving_way;
  while (steps < limit && !seems_to_spin() && !has_paused_ && resume_strand()) {
    steps += watched_ ? run_strand<true, false>(limit - steps, may_run)
                      : run_strand<false, strides>(limit - steps, may_run);
    if (running_.lanes != 0) park(std::exchange(running_, {}));
  }
  clock += steps;
  return steps;
}

std::uint64_t Warp::run(std::uint64_t limit) {
  const auto in_lockstep = [](const Instruction&, LaneMask) { return true; };
  const auto in_hostile_order = [this](const Instruction& instruction, LaneMask lanes) {
    if (lanes == 0 || !HostileOrder::concerns(instruction)) return true;
    const HostileOrder::Step step = hostile_order_.before(*this, instruction, lanes);
    has_paused_ = step == HostileOrder::Step::pause;
    return step == HostileOrder::Step::go;
  };
  const std::uint64_t steps = block_.launch().schedule == evidence::Schedule::hostile
                                  ? run_turn<true>(limit, in_hostile_order)
                                  : run_turn<true>(limit, in_lockstep);
  // Lanes that spin may be waiting for lanes that are further ahead.
  if (seems_to_spin() && parked_.size() > 1 && resume_strand()) {
    running_.yielded = true;
    park(std::exchange(running_, {}));
    hostile_order_.swap();
  }
  return steps;
}

std::uint64_t Warp::run_lap(std::uint64_t limit, const Lap& lap) {
  hostile_order_.rejoin();
  Strand last;
  const std::uint64_t steps =
      run_turn<false>(limit, [&](const Instruction& instruction, LaneMask lanes) {
        has_paused_ = running_.activation == last.activation && instruction.rank <= last.at->rank;
        if (has_paused_) return false;
        last = running_;
        polls = 0;
        lap.follow(*this, instruction, lanes);
        return true;
      });
  for (Strand& strand : parked_)
    strand.yielded |= lap.lanes_take_turns && (strand.lanes & last.lanes) != 0;
  return steps;
}

}  // namespace casebook::simulator
