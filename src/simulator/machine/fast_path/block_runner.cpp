#include "simulator/machine/fast_path/block_runner.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace casebook::simulator::fast_path {
namespace {

/// A block that takes more warp instructions may be endless, which only the machine can show.
constexpr std::uint64_t most_steps_of_a_block = 1 << 23;
constexpr std::uint64_t steps_between_counts = 1024;

ThreadMasks present_in(const Block& block) {
  ThreadMasks present{};
  for (const Warp& warp : block.warps()) present[warp.index()] = warp.present();
  return present;
}

std::uint32_t rank_of(const Step* step) { return step->instruction->rank; }

}  // namespace

BlockRunner::BlockRunner(Machine& machine, const Launch& launch, Plan& plan, Supplies& supplies)
    : launch_(launch),
      plan_(plan),
      epochs_(supplies.epochs),
      block_(machine, launch, 0),
      warp_count_(static_cast<unsigned>(block_.warps().size())),
      present_(present_in(block_)),
      registers_(block_, plan, whole_block()),
      memory_(block_, plan, registers_, supplies) {
  epochs_.launch = epochs_.next;
}

void BlockRunner::begin_phase() {
  epochs_.begin_phase(block_.thread_count());
  phase_ = {};
}

void BlockRunner::charge(const ThreadMasks& threads, std::uint64_t steps) {
  for (unsigned warp = 0; warp < warp_count_; ++warp) {
    const std::uint64_t own = threads[warp] != 0 ? steps : 0;
    steps_by_warp_[warp] += own;
    steps_ += own;
  }
  give_up_unless(steps_ <= step_limit_);
}

void BlockRunner::count_steps() {
  phase_.steps += uncounted_steps_;
  charge(running_.threads, std::exchange(uncounted_steps_, 0));
}

void BlockRunner::park(const Step* at, ActiveThreads threads) {
  auto place = parked_.end();
  while (place != parked_.begin() && rank_of(place[-1].at) <= rank_of(at)) --place;
  if (place == parked_.end() || place->at != at) place = parked_.insert(place, {at});
  for (unsigned warp = 0; warp < warp_count_; ++warp) place->threads[warp] |= threads.by_warp[warp];
}

bool BlockRunner::resume() {
  count_steps();
  if (parked_.empty()) return false;
  running_ = parked_.back();
  parked_.pop_back();
  is_whole_ = running_.threads == present_;
  return true;
}

void BlockRunner::leave_running(ActiveThreads active) {
  count_steps();
  for (unsigned warp = 0; warp < warp_count_; ++warp)
    running_.threads[warp] &= ~active.by_warp[warp];
  is_whole_ = false;
}

inline ActiveThreads BlockRunner::passing_guard(const Step& step) {
  const Operand guard = step.instruction->guard;
  if (const Formula* const formula = registers_.formula(step.guard);
      formula != nullptr && formula->spread == nullptr) {
    return ((formula->first & 1) != 0) != guard.negated ? running() : ActiveThreads();
  }
  registers_.write_out(step.guard);
  LaneMask passing = 0;
  LaneMask failing = 0;
  for (unsigned warp = 0; warp < warp_count_; ++warp) {
    const LaneMask lanes = running_.threads[warp];
    passing_[warp] = lanes != 0 ? lanes & registers_.warp(warp).where(guard) : 0;
    passing |= passing_[warp];
    failing |= lanes & ~passing_[warp];
  }
  if (passing == 0) return {};
  return failing == 0 ? running() : ActiveThreads{passing_.data(), warp_count_};
}

/// All threads are here, but for those that have nothing left to do.
void BlockRunner::require_together(ActiveThreads active) const {
  give_up_unless(has_all_running(active));
  for (const Group& group : parked_)
    give_up_unless(group.at->kind == Step::Kind::exit && !group.at->instruction->guarded);
}

void BlockRunner::pass_barrier(const Step& step, ActiveThreads active) {
  require_together(active);
  const Formula* const number = registers_.formula(step.values[0]);
  give_up_unless(number != nullptr && number->spread == nullptr &&
                 number->first < Block::barrier_count);
  // To return early is legal, but not to go round the barrier and work on.
  for (unsigned warp = 0; !is_whole_ && warp < warp_count_; ++warp)
    give_up_unless((writers_[warp] & ~running_.threads[warp]) == 0);
  count_steps();
  for (const Group& group : parked_) charge(group.threads, 1);
  parked_.clear();
  begin_phase();
}

/// The results of these atomics depend on their order, so that must be the machine's. There a warp
/// runs for a whole turn before the next, and one that makes many atomics may seem to spin.
void BlockRunner::require_order_of_lockstep(ActiveThreads active) {
  count_steps();
  for (unsigned warp = 0; warp < warp_count_; ++warp)
    phase_.warps_with_atomics |= active.by_warp[warp] != 0 ? 1U << warp : 0;
  const bool is_first_in_turn = ++phase_.atomics == 1 && phase_.steps < Block::steps_per_warp_turn;
  give_up_unless(launch_.schedule == evidence::Schedule::lockstep &&
                 ++atomics_ < Warp::polls_of_a_spin &&
                 (is_first_in_turn || std::has_single_bit(phase_.warps_with_atomics)));
}

inline bool BlockRunner::execute(const Step& step, ActiveThreads active) {
  if (step.ends_round) require_together(active);
  switch (step.kind) {
    case Step::Kind::unknown:
      throw GivingUp();
    case Step::Kind::settled:
      break;
    case Step::Kind::compute:
      registers_.compute(step, active);
      break;
    case Step::Kind::atomic:
      if (!plan_.atomics_commute) require_order_of_lockstep(active);
      [[fallthrough]];
    case Step::Kind::store:
      for (unsigned warp = 0; warp < warp_count_; ++warp) writers_[warp] |= active.by_warp[warp];
      [[fallthrough]];
    case Step::Kind::load:
      memory_.access(step, active, index_);
      break;
    case Step::Kind::warp_meeting:
      registers_.meet(step, active);
      break;
    case Step::Kind::barrier:
      pass_barrier(step, active);
      break;
    case Step::Kind::branch:
      if (has_all_running(active)) {
        running_.at = &plan_.steps[step.instruction->detail];
      } else {
        park(&plan_.steps[step.instruction->detail], active);
        leave_running(active);
      }
      if (uncounted_steps_ > steps_between_counts) count_steps();
      break;
    case Step::Kind::exit:
      if (has_all_running(active)) return resume();
      leave_running(active);
      break;
  }
  return true;
}

void BlockRunner::run(Index3 index) {
  index_ = index;
  registers_.begin_block(index);
  epochs_.block = epochs_.next;
  begin_phase();
  running_ = {plan_.steps.data(), present_};
  is_whole_ = true;
  writers_ = {};
  std::fill_n(steps_by_warp_.begin(), warp_count_, 0);
  step_limit_ = steps_ + std::min(most_steps_of_a_block, launch_.budget.value_or(~0ULL));
  atomics_ = 0;

  for (bool has_threads = true; has_threads;) {
    if (parked_.empty()) {
      const std::uint32_t settled = running_.at->instruction->settled_run;
      running_.at += settled;
      uncounted_steps_ += settled;
    } else if (rank_of(running_.at) >= rank_of(parked_.back().at)) {
      park(running_.at, running());
      resume();
    }
    const Step& step = *running_.at++;
    ++uncounted_steps_;
    const ActiveThreads active = step.instruction->guarded ? passing_guard(step) : running();
    if (active.warp_count != 0) has_threads = execute(step, active);
  }
  ticks_ += *std::max_element(steps_by_warp_.begin(), steps_by_warp_.begin() + warp_count_);
}

}  // namespace casebook::simulator::fast_path
