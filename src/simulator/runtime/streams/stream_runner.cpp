#include "simulator/runtime/streams/stream_runner.hpp"

#include <pthread.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <thread>
#include <utility>

#include "simulator/machine/waiting_code.hpp"
#include "simulator/runtime/lazy_fill.hpp"
#include "simulator/runtime/lifetime.hpp"
#include "simulator/runtime/nvtx/declared_pools.hpp"
#include "simulator/runtime/runtime.hpp"

namespace casebook::simulator {
namespace {

using namespace std::chrono_literals;

/// Work runs once so much has been issued after it, which bounds the queue's memory.
constexpr std::uint64_t longest_delay = 4096;
constexpr std::uint64_t staged_bytes_per_load = StreamRunner::most_staged_bytes * 2 / longest_delay;
constexpr int freed_poison = 0x6b;

}  // namespace

StreamRunner::StreamRunner(Runtime& runtime)
    : runtime_(runtime),
      idle_watch_(
          runtime.mutex, [this] { return patience(); }, [this] { help_idle_host(); }) {}

std::shared_ptr<const StreamWork> StreamRunner::add(StreamId stream, Action action,
                                                    std::uint64_t staged_bytes) {
  return push(stream, {.run = std::move(action)}, nullptr,
              1 + staged_bytes / staged_bytes_per_load);
}

void StreamRunner::add_launch(StreamId stream, Action action, Function& kernel) {
  const auto [may_spin, is_new] = may_spin_.try_emplace(&kernel);
  if (is_new) may_spin->second = may_wait_on_memory(kernel);
  runtime_.journal.note_work(
      push(stream, {.run = std::move(action), .may_spin = may_spin->second}, &kernel, 1),
      StreamJournal::Kind::launch);
}

void StreamRunner::add_host_function(StreamId stream, std::function<void(int)> function) {
  runtime_.journal.note_work(push(stream, {.host_function = std::move(function)}, nullptr, 1),
                             StreamJournal::Kind::host_function);
}

void StreamRunner::add_free(StreamId stream, const Allocation& allocation) {
  const auto free = add(stream, [this, &allocation](const StreamWork& work) {
    runtime_.order_check.on_free(allocation);
    const std::uint64_t tick = work.turn.moment.tick;
    lingering_[tick] = {&allocation, work.host_stack};
    // Work that was overtaken finds what the memory's next owner would have left there.
    if (finished_tick() + 1 < tick) lazy_fill(allocation.bytes, freed_poison, allocation.size);
  });
  runtime_.journal.note_work(free, StreamJournal::Kind::free, allocation.base);
}

void StreamRunner::end_lingering(const Allocation& allocation) {
  const auto entry = std::ranges::find(lingering_, &allocation,
                                       [](const auto& freed) { return freed.second.first; });
  if (entry == lingering_.end()) return;
  runtime_.allocator.release(allocation, std::move(lingering_.extract(entry).mapped().second));
}

std::shared_ptr<const StreamWork> StreamRunner::push(StreamId stream, QueuedWork queued,
                                                     const Function* kernel, std::uint64_t load) {
  auto work = std::make_shared<const StreamWork>(StreamWork{
      runtime_.timeline.enqueue(stream), Runtime::current_call, kernel, capture_host_stack()});
  if (queued.host_function) unstarted_host_functions_[work->turn.moment.tick] = stream;
  queued.work = work;
  queued.load_before = std::exchange(load_, load_ + load);
  queue_.push(std::move(queued));
  runtime_.host_watch.on_issue();
  idle_watch_.note_activity();

  while (!is_empty() && load_ - queue_.oldest().load_before > longest_delay &&
         !queue_.oldest().has_started) {
    run(*queue_.ready(queue_.oldest().work->turn.moment), Reason::unseen);
  }
  while (const auto abandoned = runtime_.timeline.take_abandoned()) {
    if (advance(*abandoned, Reason::awaited)) runtime_.timeline.host_waits(*abandoned);
  }
  return work;
}

void StreamRunner::fail(const StreamWork& work, cudaError_t error) {
  if (runtime_.fault == cudaSuccess) runtime_.fault = error;
  fault_tick_ = work.turn.moment.tick;
}

void StreamRunner::watch_for_idle_host() {
  if (patience()) idle_watch_.wake();
}

void StreamRunner::wait(const VectorClock& mark) {
  complete(mark, Reason::awaited);
  runtime_.timeline.host_waits(mark);
  runtime_.host_watch.on_wait();
  runtime_.journal.note_host_wait(Runtime::current_call, mark);
  runtime_.timeline.settle(finished_tick());
}

void StreamRunner::run_unseen(const VectorClock& mark) { complete(mark, Reason::unseen); }

bool StreamRunner::query(const VectorClock& mark) {
  Moment last;
  for (const auto& [stream, tick] : mark) {
    if (tick > last.tick && !runtime_.timeline.is_seen({stream, tick})) last = {stream, tick};
  }
  if (last.tick == 0) {
    runtime_.host_watch.on_wait();
    return true;
  }
  // The count survives further work in the stream, so a loop that adds some ends too.
  Refusals& refusals = refusals_[last.stream];
  if (runtime_.timeline.is_seen(refusals.asked)) refusals = {last, {}};
  if (!refusals.polling.has_gone_on_long_enough() || !advance(mark, Reason::awaited)) return false;
  refusals_.erase(last.stream);
  wait(mark);
  return true;
}

bool StreamRunner::run_oldest() {
  if (is_empty() || queue_.oldest().host_function || queue_.oldest().may_spin) return false;
  run(*queue_.ready(queue_.oldest().work->turn.moment), Reason::in_handler);
  return true;
}

void StreamRunner::run_all() { advance(runtime_.timeline.unseen(), Reason::in_handler); }

void StreamRunner::finish() {
  has_finished_ = true;
  advance(runtime_.timeline.unseen(), Reason::awaited);
  runtime_.held_findings.release(runtime_.timeline.now());
}

std::uint64_t StreamRunner::finished_tick() const {
  return is_empty() ? runtime_.timeline.now() : queue_.oldest().work->turn.moment.tick - 1;
}

bool StreamRunner::advance(const VectorClock& mark, Reason reason) {
  for (const Moment moment : queue_.plan(mark)) {
    if (QueuedWork* const queued = queue_.ready(moment)) run(*queued, reason);
  }
  // What a faulting kernel overtook may hold the fault's cause.
  if (runtime_.fault != cudaSuccess) run_work_before(fault_tick_);
  return queue_.is_done(mark);
}

void StreamRunner::complete(const VectorClock& mark, Reason reason) {
  ++waiting_threads_;
  while (!advance(mark, reason)) {
    // One may have returned while another was being waited for, so the plan is made anew.
    host_function_returned_.wait_for(runtime_.mutex, 10ms);
  }
  --waiting_threads_;
}

void StreamRunner::run(QueuedWork& queued, Reason reason) {
  const Moment moment = queued.work->turn.moment;
  if (reason == Reason::in_handler && (queued.host_function || queued.may_spin)) return;
  if (queued.may_spin) {
    // Whoever is to set its flag must be able to.
    run_work_before(moment.tick);
    runtime_.host_watch.guard().open_all();
  }
  if (!queued.host_function) {
    run_on_device(queued, reason);
  } else if (has_finished_) {
    unstarted_host_functions_.erase(moment.tick);
  } else {
    start_host_function(queued);
    host_function_returned_.wait_for(runtime_.mutex, host_function_patience, [&] {
      return queue_.is_done(VectorClock{{moment.stream, moment.tick}});
    });
    return;
  }
  retire(moment);
}

/// Up to the first host function.
void StreamRunner::run_work_before(std::uint64_t tick) {
  while (!is_empty() && finished_tick() + 1 < tick && !queue_.oldest().host_function) {
    run(*queue_.ready(queue_.oldest().work->turn.moment), Reason::unseen);
  }
}

void StreamRunner::run_on_device(const QueuedWork& queued, Reason reason) {
  const StreamWork& work = *queued.work;
  const Moment moment = work.turn.moment;
  if (status_of(moment) != cudaSuccess) return;
  const bool may_have_rivals = reason != Reason::awaited || queue_.has_rival(moment) ||
                               runtime_.host_watch.needs_footprints();
  runtime_.held_findings.set_overtaker(finished_tick() + 1 < moment.tick ? moment.tick : 0);
  runtime_.declared_pools->show(moment.tick);
  runtime_.order_check.begin(queued.work, may_have_rivals);
  runtime_.recording.begin_work(work.call);
  runs_device_work = true;
  try {
    queued.run(work);
  } catch (const std::exception&) {
    runtime_.held_findings.release(runtime_.timeline.now());
    stop_at_exception(work.call, work.host_stack);
  }
  runs_device_work = false;
  runtime_.order_check.end();
  runtime_.held_findings.set_overtaker(0);
  runtime_.host_watch.on_work_done(work);
}

void StreamRunner::start_host_function(QueuedWork& queued) {
  const Turn& turn = queued.work->turn;
  queued.has_started = true;
  unstarted_host_functions_.erase(turn.moment.tick);
  ++running_host_functions_;
  // The function may tell any thread that the stream has come this far.
  runtime_.timeline.host_waits(turn.after);
  runtime_.host_watch.on_host_function_start(turn.moment);
  std::thread([this, moment = turn.moment, function = queued.host_function,
               status = status_of(turn.moment), printed = runtime_.machine.take_printed()] {
    std::fwrite(printed.data(), 1, printed.size(), stdout);
    own_host_function = moment;
    pthread_setname_np(pthread_self(), "host function");
    function(status);
    const std::lock_guard lock(runtime_.mutex);
    --running_host_functions_;
    retire(moment);
    runtime_.host_watch.on_host_function_done(moment);
    host_function_returned_.notify_all();
  }).detach();
}

void StreamRunner::retire(Moment moment) {
  queue_.pop(moment);
  ++finished_count_;
  if (!own_host_function) idle_watch_.note_activity();
  const std::uint64_t finished = finished_tick();
  runtime_.timeline.settle(finished);
  runtime_.held_findings.release(finished);
  while (!lingering_.empty() && lingering_.begin()->first <= finished) {
    auto [allocation, stack] = std::move(lingering_.extract(lingering_.begin()).mapped());
    runtime_.allocator.release(*allocation, std::move(stack));
  }
}

/// Work that was issued before a faulting kernel is not held to have come after it.
cudaError_t StreamRunner::status_of(Moment moment) const {
  return moment.tick < fault_tick_ ? cudaSuccess : runtime_.fault;
}

/// None if the host cannot be waiting for queued work in a way that goes unnoticed.
std::optional<IdleWatch::Patience> StreamRunner::patience() const {
  const bool is_blind = !is_empty() && runtime_.host_watch.is_blind();
  if (has_finished_ || (unstarted_host_functions_.empty() && !is_blind)) return std::nullopt;
  if (waiting_threads_ != 0) return IdleWatch::Patience{1s, 1s};
  if (unstarted_host_functions_.empty()) return IdleWatch::Patience{100ms, 100ms};
  return IdleWatch::Patience{2ms, 20ms};
}

void StreamRunner::help_idle_host() {
  if (unstarted_host_functions_.empty()) {
    // The host may be polling memory that is not watched, and so see the work on it finish.
    for (const Moment moment : queue_.plan(runtime_.timeline.unseen())) {
      QueuedWork* const queued = queue_.ready(moment);
      if (queued == nullptr || queued->host_function) continue;
      const VectorClock end = queued->work->turn.end();
      run(*queued, Reason::unseen);
      if (!runtime_.host_watch.is_blind_to_last_work()) continue;
      runtime_.timeline.host_waits(end);
      runtime_.host_watch.on_wait();
    }
  } else {
    // The oldest in a stream that no other host function holds up.
    for (auto next = unstarted_host_functions_.begin(); next != unstarted_host_functions_.end();) {
      const auto [tick, stream] = *next;
      advance({{stream, tick}}, Reason::unseen);
      if (!unstarted_host_functions_.contains(tick)) break;
      next = unstarted_host_functions_.upper_bound(tick);
    }
  }
  runtime_.host_watch.update();
}

}  // namespace casebook::simulator
