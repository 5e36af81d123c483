// Threads that wait in the wrong place, never finish, or end the launch.
#include <fmt/format.h>

#include <fmt/ranges.h>
#include <algorithm>
#include <bit>

#include "evidence/names.hpp"
#include "evidence/stop_titles.hpp"
#include "evidence/story/async.hpp"
#include "evidence/story/events.hpp"
#include "evidence/story/phrases.hpp"
#include "support/text.hpp"

namespace casebook::evidence::story {
namespace {

using facts::AbortCause;
using facts::Crowd;

TraceStep stalled_step(const Scene& scene, const Crowd& crowd, std::uint32_t block_size) {
  if (crowd.state == Crowd::State::running) {
    return crowd_step(scene, crowd, block_size, "is", "are", "still running here.");
  }
  return crowd_step(scene, crowd, block_size, "waits", "wait",
                    crowd.state == Crowd::State::at_barrier
                        ? "here for the rest of the block."
                        : fmt::format("here with the mask 0x{:08x}, which also names {}.",
                                      crowd.mask, phrases::threads(crowd.awaited)));
}

/// An abort's threads are of one warp, which is the last of its set.
unsigned first_lane_of(const facts::Abort& abort) {
  return abort.threads.empty() ? 0 : std::countr_zero(abort.threads.back());
}

std::string mask_sentence(const facts::Abort& abort) {
  return fmt::format(
      "Lane {0} passes the mask 0x{1:08x}, in which bit {0} is not set. Every lane that takes "
      "part must name itself.",
      first_lane_of(abort), abort.value);
}

/// Those lanes of the abort's warp.
facts::ThreadSet lanes_beside(const facts::Abort& abort, std::uint64_t lanes) {
  facts::ThreadSet named(std::max<std::size_t>(abort.threads.size(), 1));
  named.back() = static_cast<std::uint32_t>(lanes);
  return named;
}

Record partial_warp_record(const facts::Abort& abort) {
  Record record{stop_titles::partial_warp,
                {fmt::format("All 32 lanes must run a wmma, mma or ldmatrix instruction together. "
                             "This one has only {}.",
                             phrases::threads(abort.threads))}};
  if (abort.value != 0) {
    record.details.push_back(fmt::format("Exited, or beyond the end of the block: {}.",
                                         phrases::threads(lanes_beside(abort, abort.value))));
  }
  if (abort.other != 0) {
    record.details.push_back(
        fmt::format("Waiting elsewhere: {}.", phrases::threads(lanes_beside(abort, abort.other))));
  }
  return record;
}

Record uneven_tile_record(const facts::Abort& abort) {
  const bool is_pointer = abort.cause == AbortCause::tile_pointers_differ;
  const char* const what = is_pointer ? "pointer" : "stride";
  const auto shown = [&](std::uint64_t value) {
    return is_pointer ? format_address(value) : std::to_string(value);
  };
  return {fmt::format("Lanes of a warp pass different {}s for one matrix tile", what),
          {fmt::format("Lane {} passes {}, and another passes {}. A warp loads or stores one tile "
                       "together, so its {} may depend on the warp and not on the lane.",
                       first_lane_of(abort), shown(abort.value), shown(abort.other), what)}};
}

Record stack_overflow_record(const facts::Abort& abort) {
  Record record{"Stack overflow", {fmt::format("The calls are nested {} deep.", abort.call_depth)}};
  if (abort.other != 0) {
    record.details.push_back(
        fmt::format("With the next one they take about {} bytes, and a thread's stack has {}. "
                    "cudaDeviceSetLimit(cudaLimitStackSize, bytes) gives it more.",
                    abort.value, abort.other));
  }
  return record;
}

}  // namespace

Record record_of(const Scene& scene, const facts::SplitBarrier& barrier) {
  Record record{"Threads of a block wait at different barriers"};
  for (const Crowd& crowd : barrier.crowds) {
    record.details.push_back(fmt::format("At {}: {}.",
                                         phrases::file_and_line(scene.shown(crowd.frames)),
                                         phrases::threads(crowd.threads)));
  }
  return record;
}

Trace steps_of(const Scene& scene, const facts::SplitBarrier& barrier) {
  Trace trace;
  for (const Crowd& crowd : barrier.crowds) {
    trace.push_back(
        crowd_step(scene, crowd, barrier.block_size, "arrives", "arrive",
                   trace.empty() ? "at this barrier." : "at this other barrier instead."));
  }
  if (trace.empty()) return trace;
  trace.push_back(
      {.where = trace.front().where,
       .text = "Every thread that has not exited must reach the same barrier. A GPU may hang "
               "here, or count the arrivals together and let each group go on from its own."});
  return trace;
}

Record record_of(const Scene& scene, const facts::Stall& stall) {
  if (waits_only_at_barriers(stall)) return awaited_phase_record(steps_of(scene, stall));
  Record record{stall.cycle_steps != 0 ? "The kernel does not finish: an endless loop"
                                       : "Deadlock: every thread waits for another"};
  if (stall.cycle_steps != 0) {
    record.details.push_back(fmt::format(
        "After {} the block is back where it was, with the same values in all that steers it.",
        counted(stall.cycle_steps, "warp instruction")));
  }
  if (stall.awaits_memory) {
    record.details.emplace_back(
        "The loop depends on global memory that no running thread changes.");
  }
  if (stall.blocks_not_started != 0) {
    record.details.push_back(fmt::format(
        "The device is full, so {} cannot start. A GPU may hold more blocks at once, but only a "
        "cooperative launch promises that all of them run together.",
        counted(stall.blocks_not_started, "further block")));
  }
  for (const TraceStep& step : steps_of(scene, stall)) {
    record.details.push_back(fmt::format("{}: {}", phrases::file_and_line(step.where), step.text));
  }
  return record;
}

Trace steps_of(const Scene& scene, const facts::Stall& stall) {
  Trace trace = awaited_phase_steps(scene, stall);
  for (const Crowd& crowd : stall.crowds)
    trace.push_back(stalled_step(scene, crowd, stall.block_size));
  return trace;
}

Record record_of(const Scene&, const facts::Abort& abort) {
  const std::string value = format_address(abort.value);
  switch (abort.cause) {
    case AbortCause::assertion:
      return {"Assertion failed", {fmt::format("`{}` is false.", abort.condition)}};
    case AbortCause::trap:
      return {"Trap", {"The thread ran a trap instruction, which ends the kernel."}};
    case AbortCause::stack_overflow:
      return stack_overflow_record(abort);
    case AbortCause::partial_warp:
      return partial_warp_record(abort);
    case AbortCause::tile_pointers_differ:
    case AbortCause::tile_strides_differ:
      return uneven_tile_record(abort);
    case AbortCause::tile_pointer_misaligned:
      return {"Misaligned pointer to a matrix tile",
              {fmt::format("The tile starts at {}, which is {} past a multiple of {}.", value,
                           counted(abort.value % std::max<std::uint64_t>(abort.other, 1), "byte"),
                           abort.other)}};
    case AbortCause::tile_stride_misaligned:
      return {"Misaligned stride of a matrix tile",
              {fmt::format("Its rows or columns are {} apart, and the leading dimension must come "
                           "to a multiple of {} bytes.",
                           counted(abort.value, "byte"), abort.other)}};
    case AbortCause::tile_in_local_memory:
      return {"Matrix tile in local memory",
              {"The lanes of a warp share a tile, so it must be in global or shared memory."}};
    case AbortCause::not_in_mask:
      return {stop_titles::caller_not_in_mask, {mask_sentence(abort)}};
    case AbortCause::bad_call:
      return {"Call through an invalid function pointer",
              {fmt::format("No device function has the address {}.", value)}};
    case AbortCause::bad_free:
      return {"Invalid free in a kernel",
              {fmt::format("{} is not the start of a live allocation of the device heap.", value)}};
    case AbortCause::copy_source_size:
    case AbortCause::mbarrier_not_shared:
    case AbortCause::mbarrier_unset:
    case AbortCause::mbarrier_invalidated:
    case AbortCause::mbarrier_overwritten:
    case AbortCause::mbarrier_count:
    case AbortCause::mbarrier_overrun:
      return async_misuse_record(abort);
    case AbortCause::bad_barrier:
      break;
  }
  return {stop_titles::bad_barrier,
          {"Its number must be below 16, and its thread count a multiple of 32."}};
}

Trace steps_of(const Scene& scene, const facts::Abort& abort) {
  if (abort.cause == AbortCause::assertion || abort.cause == AbortCause::trap) {
    return {{.where = scene.shown(scene.finding.site->device_frames),
             .text = abort.cause == AbortCause::trap
                         ? "The trap ends the kernel."
                         : "The assertion fails, and ends the kernel."}};
  }
  if (abort.cause != AbortCause::not_in_mask || abort.threads.empty()) {
    const Record record = record_of(scene, abort);
    return {{.where = scene.shown(scene.finding.site->device_frames),
             .text = fmt::format("{}. {}", record.title, fmt::join(record.details, " "))}};
  }
  const facts::ThreadSet named = lanes_beside(abort, abort.value);
  return {{.where = scene.shown(scene.finding.site->device_frames),
           .text = fmt::format("{} The mask names {}. Left out of their own masks: {}.",
                               mask_sentence(abort), phrases::threads(named),
                               phrases::threads(abort.threads)),
           .values = {count_card("lane", first_lane_of(abort)),
                      {"mask", ValueType::address, 32, abort.value}}}};
}

}  // namespace casebook::evidence::story
