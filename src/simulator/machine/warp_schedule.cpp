// Which lanes of a warp run next.
#include <algorithm>
#include <limits>
#include <utility>

#include "simulator/machine/instructions/warp_sync.hpp"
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

}  // namespace

Strand Warp::split(LaneMask lanes) {
  running_.lanes &= ~lanes;
  Strand strand = running_;
  strand.lanes = lanes;
  return strand;
}

void Warp::park(const Strand& strand) { parked_.push_back(strand); }

void Warp::jump(LaneMask lanes, const Instruction* target) {
  if (lanes == running_.lanes) {
    next_ = target;
    return;
  }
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
    strand.state = Strand::State::ready;
    ++strand.at;
  }
}

/// Takes the ready strand that goes first, with all the lanes that are at the same place.
bool Warp::resume_strand() {
  if (parked_.size() > 1 || (!parked_.empty() && parked_[0].state == Strand::State::at_warp_sync)) {
    finish_warp_syncs(*this);
  }
  const Strand* first = nullptr;
  for (const Strand& strand : parked_) {
    if (strand.state != Strand::State::ready) continue;
    if (first == nullptr || goes_before(strand, *first)) first = &strand;
  }
  if (first == nullptr) return false;

  running_ = *first;
  std::erase_if(parked_, [this](const Strand& strand) {
    const bool joins = strand.state == Strand::State::ready && strand.at == running_.at &&
                       strand.activation == running_.activation;
    if (joins) running_.lanes |= strand.lanes;
    return joins;
  });
  if (running_.yielded) {
    // Every ready strand has had its turn.
    running_.yielded = false;
    for (Strand& strand : parked_) strand.yielded = false;
  }
  select(*running_.activation);
  return true;
}

/// The running strand stops where it would catch up with another, or overtake it.
std::uint32_t Warp::rank_to_stop_at() const {
  std::uint32_t rank = std::numeric_limits<std::uint32_t>::max();
  for (const Strand& strand : parked_) {
    if (strand.state != Strand::State::ready || strand.yielded) continue;
    const Instruction* at = strand.at;
    const Activation* call = strand.activation;
    for (; call->depth > running_.activation->depth; call = call->caller) at = call->call + 1;
    if (call == running_.activation) rank = std::min(rank, at->rank);
  }
  return rank;
}

template <bool watched>
std::uint64_t Warp::run_strand(std::uint64_t limit) {
  const std::uint32_t stop_rank = rank_to_stop_at();
  const LaneMask lanes = running_.lanes;
  std::uint64_t steps = 0;
  do {
    const Instruction& instruction = *running_.at;
    const LaneMask active = instruction.guarded ? lanes & where(instruction.guard) : lanes;
    next_ = &instruction + 1;
    if (active != 0) {
      if (watched)
        block_.machine().notify(&Observer::before_instruction, *this, instruction, active);
      instruction.execute(*this, instruction, active);
      if (watched && !instruction.effects.steers()) {
        block_.machine().notify(&Observer::after_instruction, *this, instruction, active);
      }
    }
    running_.at = next_;
    ++steps;
  } while (running_.lanes == lanes && running_.at->rank < stop_rank && steps < limit &&
           !seems_to_spin());
  return steps;
}

std::uint64_t Warp::run(std::uint64_t limit) {
  std::uint64_t steps = 0;
  // The count carries over, since a long loop polls only a few times in one turn.
  if (seems_to_spin()) polls = 0;
  while (steps < limit && !seems_to_spin() && resume_strand()) {
    steps += watched_ ? run_strand<true>(limit - steps) : run_strand<false>(limit - steps);
    if (running_.lanes != 0) park(std::exchange(running_, {}));
  }
  // Lanes that spin may be waiting for lanes that are further ahead.
  if (seems_to_spin() && parked_.size() > 1 && resume_strand()) {
    running_.yielded = true;
    park(std::exchange(running_, {}));
  }
  clock += steps;
  return steps;
}

}  // namespace casebook::simulator
