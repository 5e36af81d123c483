// A phase of an mbarrier that never ends, and operations that PTX leaves undefined.
#include <fmt/format.h>

#include <algorithm>

#include "evidence/stop_titles.hpp"
#include "evidence/story/async.hpp"
#include "evidence/story/phrases.hpp"
#include "support/text.hpp"

namespace casebook::evidence::story {
namespace {

bool has_any_thread(const facts::ThreadSet& threads) {
  return std::ranges::any_of(threads, [](std::uint32_t lanes) { return lanes != 0; });
}

std::string mbarrier_misuse(const facts::Abort& abort) {
  using enum facts::AbortCause;
  if (abort.cause == mbarrier_not_shared) return "An mbarrier must lie in shared memory.";
  if (abort.cause == mbarrier_unset) {
    return "Nothing has initialised it in this block. One thread must do that, and the others must "
           "pass a __syncthreads() before they use it.";
  }
  if (abort.cause == mbarrier_invalidated)
    return "It has been invalidated or destroyed, and not initialised again.";
  if (abort.cause == mbarrier_overwritten)
    return "A store or a copy has overwritten its 8 bytes since it was initialised.";
  if (abort.cause == mbarrier_count)
    return fmt::format("The count is {}, and must be from 1 to 1048575.", abort.value);
  if (abort.other == 0) return "All its threads have dropped out, so it expects no arrival.";
  return fmt::format(
      "The phase lacks only {}. This one counts for {}, and is of a kind that must not end a "
      "phase.",
      counted(abort.other, "arrival"), abort.value);
}

}  // namespace

bool waits_only_at_barriers(const facts::Stall& stall) {
  return !stall.phases.empty() && std::ranges::none_of(stall.crowds, [](const facts::Crowd& crowd) {
    return crowd.state == facts::Crowd::State::running;
  });
}

Record awaited_phase_record(const Trace& steps) {
  Record record{"Deadlock: threads wait at an mbarrier for arrivals that never come"};
  record.details.reserve(steps.size());
  for (const TraceStep& step : steps)
    record.details.push_back(fmt::format("{}: {}", phrases::file_and_line(step.where), step.text));
  return record;
}

Trace awaited_phase_steps(const Scene& scene, const facts::Stall& stall) {
  Trace trace;
  for (const facts::AwaitedPhase& phase : stall.phases) {
    trace.push_back({.where = scene.shown(phase.initialised),
                     .text = fmt::format("The mbarrier at {} is set up to expect {} in each phase.",
                                         phrases::byte_of(phase.object, phase.address),
                                         counted(phase.expected, "arrival")),
                     .values = {count_card("arrivals expected", phase.expected)}});
    if (has_any_thread(phase.arrived.threads)) {
      trace.push_back(crowd_step(scene, phase.arrived, stall.block_size, "has", "have",
                                 fmt::format("arrived in phase {}.", phase.number)));
    }
    std::string rest = fmt::format("here for the end of phase {}, which lacks {}.", phase.number,
                                   counted(phase.missing, "arrival"));
    if (has_any_thread(phase.exited))
      rest += fmt::format(" Exited with no arrival in it: {}.", phrases::threads(phase.exited));
    trace.push_back(crowd_step(scene, phase.waiting, stall.block_size, "waits", "wait", rest));
  }
  return trace;
}

Record async_misuse_record(const facts::Abort& abort) {
  if (abort.cause != facts::AbortCause::copy_source_size)
    return {stop_titles::bad_mbarrier, {mbarrier_misuse(abort)}};
  return {"Asynchronous copy whose source is larger than the copy",
          {fmt::format("It copies {} bytes, and its source size is {}.", abort.other,
                       static_cast<std::int32_t>(abort.value))}};
}

}  // namespace casebook::evidence::story
