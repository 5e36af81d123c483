#include "simulator/runtime/graphs/replay.hpp"

#include <fmt/format.h>
#include <pthread.h>

#include <set>
#include <utility>

#include "simulator/runtime/graphs/graphs.hpp"
#include "simulator/runtime/runtime.hpp"
#include "simulator/runtime/streams/event_work.hpp"

namespace casebook::simulator {
namespace {

std::uint64_t lowest_stack_address() {
  thread_local const std::uint64_t lowest = [] {
    pthread_attr_t attributes;
    void* start = nullptr;
    std::size_t size = 0;
    if (pthread_getattr_np(pthread_self(), &attributes) != 0) return UINT64_MAX;
    pthread_attr_getstack(&attributes, &start, &size);
    pthread_attr_destroy(&attributes);
    return reinterpret_cast<std::uint64_t>(start);
  }();
  return lowest;
}

/// So that a launch that fails queues nothing. Returns what an earlier launch left allocated.
std::vector<const Allocation*> check_steps(Runtime& runtime, const Executable& executable) {
  const GraphMemory& memory = runtime.graphs->memory;
  std::vector<const Allocation*> unfreed;
  std::set<const Allocation*> own;
  for (const Executable::Step& step : executable.steps) {
    const NodeWork& work = step.task->work;
    if (const auto* const wait = std::get_if<EventWait>(&work)) runtime.events.at(wait->event);
    if (const auto* const record = std::get_if<EventRecord>(&work))
      runtime.events.at(record->event);
    if (const auto* const node = std::get_if<GraphAllocation>(&work)) {
      own.insert(node->allocation);
      if (memory.is_allocated(*node->allocation)) unfreed.push_back(node->allocation);
    }
    if (const auto* const node = std::get_if<GraphFree>(&work)) {
      require(own.contains(node->allocation) || memory.is_allocated(*node->allocation),
              "A node frees memory that is not allocated now.");
    }
  }
  require(unfreed.empty() || (executable.flags & cudaGraphInstantiateFlagAutoFreeOnLaunch) != 0,
          "Memory that the graph's last launch allocated has not been freed. Free it, or "
          "instantiate with cudaGraphInstantiateFlagAutoFreeOnLaunch.");
  return unfreed;
}

/// Queues the work of one step.
struct StepIssuer {
  void operator()(const KernelCall& call) const { queue_launch(runtime, stream, call); }
  void operator()(const Fill& fill) const { queue_fill(runtime, stream, fill); }
  void operator()(const ChildGraph&) const {}
  void operator()(NoWork) const {}
  void operator()(EventWait wait) const { wait_for_event(runtime, wait.event, stream); }
  void operator()(EventRecord record) const { record_event(runtime, record.event, stream); }
  void operator()(GraphFree node) const {
    runtime.graphs->memory.queue_free(stream, *node.allocation);
  }
  void operator()(GraphAllocation node) const {
    runtime.graphs->memory.queue_allocation(stream, *node.allocation);
  }
  void operator()(const cudaHostNodeParams& host) const {
    runtime.work.add_host_function(stream, [host](int error) {
      if (error == cudaSuccess) host.fn(host.userData);
    });
  }
  void operator()(const Copy& copy) const {
    if (is_on_dead_stack(copy.to)) return report_dead_stack(copy.to, evidence::Access::write);
    if (is_on_dead_stack(copy.from)) return report_dead_stack(copy.from, evidence::Access::read);
    const Moment moment = queue_copy(runtime, stream, copy)->turn.moment;
    if (copy.to.allocation == nullptr || copy.from.allocation == nullptr) {
      pageable_copies[moment.stream] = moment.tick;
    }
  }

  bool is_on_dead_stack(const Endpoint& end) const {
    return end.allocation == nullptr && end.address(0, 0) < live_stack &&
           end.address(0, 0) >= lowest_stack_address();
  }

  /// The copy is left out, since those bytes are the simulator's own stack by now.
  void report_dead_stack(const Endpoint& end, evidence::Access access) const {
    if (!runtime.reporter.admit()) return;
    const bool reads = access == evidence::Access::read;
    evidence::Site site{
        .title = fmt::format("A graph's copy {} a variable whose function has returned",
                             reads ? "reads" : "writes"),
        .details = {fmt::format(
            "A graph keeps the address of a copy's {}, and {} it at each launch.",
            reads ? "source" : "destination", reads ? "reads" : "writes")},
        .host_frames = runtime.reporter.host_frames(capture_host_stack())};
    runtime.reporter.report({.kind = evidence::Kind::dead_frame,
                             .access = access,
                             .address = end.address(0, 0),
                             .site = std::make_shared<const evidence::Site>(std::move(site))});
  }

  Runtime& runtime;
  StreamId stream;
  std::uint64_t live_stack;
  VectorClock& pageable_copies;
};

}  // namespace

void replay(Runtime& runtime, Executable& executable, StreamId stream, const void* live_stack) {
  Timeline& timeline = runtime.timeline;
  const std::vector<const Allocation*> unfreed = check_steps(runtime, executable);
  timeline.wait(stream, executable.last_launch);
  for (const Allocation* const allocation : unfreed) {
    runtime.graphs->memory.queue_free(stream, *allocation);
  }

  while (executable.side_streams.size() + 1 < executable.lane_count) {
    executable.side_streams.push_back(timeline.add_stream(false));
  }
  const auto stream_of = [&](const Executable::Step& step) {
    return step.lane == 0 ? stream : executable.side_streams[step.lane - 1];
  };
  const char* const launch_call = Runtime::current_call;
  const HostStack launch_stack = capture_host_stack();
  const VectorClock start = timeline.mark(stream);
  std::vector<VectorClock> ends;
  ends.reserve(executable.steps.size());
  VectorClock pageable_copies;
  for (const Executable::Step& step : executable.steps) {
    const StreamId lane = stream_of(step);
    if (step.after.empty()) timeline.wait(lane, start);
    for (const std::size_t before : step.after) timeline.wait(lane, ends[before]);
    if (const std::shared_ptr<const Task> task = step.task; step.is_enabled) {
      const ReplayedCall replayed(task->stack, launch_stack);
      Runtime::current_call = task->call;
      std::visit(
          StepIssuer{runtime, lane, reinterpret_cast<std::uint64_t>(live_stack), pageable_copies},
          task->work);
    }
    ends.push_back(timeline.mark(lane));
  }
  Runtime::current_call = launch_call;
  for (const StreamId side : executable.side_streams) timeline.wait(stream, timeline.mark(side));
  executable.last_launch = timeline.mark(stream);
  // As on a GPU, the launch returns only once it is done with pageable memory.
  if (!pageable_copies.empty()) runtime.work.run_unseen(pageable_copies);
}

}  // namespace casebook::simulator
