#include "simulator/runtime/streams/order_findings.hpp"

#include <fmt/format.h>

#include <utility>

#include "evidence/function_name.hpp"
#include "evidence/names.hpp"
#include "simulator/checks/phrases.hpp"
#include "simulator/checks/places.hpp"

namespace casebook::simulator {
namespace {

using Role = evidence::RelatedPlace::Role;

constexpr const char* host_goes_on = "The host goes on without waiting for it.";

/// Streams are numbered in the order of their creation.
std::string stream_name(const StreamWork& work) {
  if (work.moment.stream == legacy_stream) return "the default stream";
  return fmt::format("stream {}", work.moment.stream);
}

std::string does_not_wait(const StreamWork& earlier) {
  return fmt::format("No event or synchronisation makes it wait for that work on {}.",
                     stream_name(earlier));
}

/// "kernel scale on stream 2"
std::string describe_work(const StreamWork& work) {
  const std::string what = work.kernel != nullptr
                               ? "kernel " + evidence::short_name(work.kernel->name())
                               : std::string(work.call);
  return what + " on " + stream_name(work);
}

evidence::Frames device_frames_of(const Footprint& footprint) {
  evidence::Frames frames;
  for (const auto& [function, instruction] : footprint.calls) {
    const evidence::Frames inlined = located_frames(*function, *instruction);
    frames.insert(frames.end(), inlined.begin(), inlined.end());
  }
  return frames;
}

std::string describe_use(const Footprint& use) {
  if (use.ranges.empty()) return describe_work(*use.work);
  return fmt::format("the {} by {}", evidence::name_of(use.access), describe_work(*use.work));
}

std::string nothing_orders(const std::string& later, const std::string& earlier) {
  return fmt::format("No event or synchronisation makes {} wait for {}.", later, earlier);
}

}  // namespace

void OrderFindings::conflict(const Allocation& allocation, std::uint64_t offset,
                             const Footprint& later, const MemoryAccess* access,
                             const Footprint& earlier) {
  if (!findings_.admit()) return;
  evidence::Site site = site_of(later);
  site.title = fmt::format("Race between streams: {} after an unordered {}",
                           evidence::name_of(later.access), evidence::name_of(earlier.access));
  site.details = {nothing_orders(describe_use(later), describe_use(earlier))};
  evidence::Site other = site_of(earlier);
  other.device_frames.insert(other.device_frames.end(), other.host_frames.begin(),
                             other.host_frames.end());
  site.related = {
      {.role = Role::other_access, .access = earlier.access, .frames = other.device_frames}};
  add_use_steps(site.trace, earlier, host_goes_on,
                phrases::allocation_byte(allocation, offset) + ".");
  add_use_steps(site.trace, later, does_not_wait(*earlier.work),
                "the same byte. The two streams run side by side, so either can come first.");
  report(evidence::Kind::race, allocation, offset, later, access, std::move(site));
}

void OrderFindings::freed_in_use(const Allocation& allocation, const StreamWork& free,
                                 const Footprint& use) {
  if (!findings_.admit()) return;
  evidence::Site site = site_of(use);
  site.title = "Use after free: memory is freed while another stream may still use it";
  site.details = {nothing_orders(describe_work(free), describe_use(use))};
  site.related = {
      {.role = Role::release, .frames = findings_.host_frames(free.host_stack)},
      {.role = Role::allocation, .frames = findings_.host_frames(allocation.allocated.host)}};
  findings_.add_allocation_step(site.trace, allocation);
  add_use_steps(site.trace, use, host_goes_on, "that allocation.");
  site.trace.push_back(queueing_step(
      free, does_not_wait(*use.work) + " The memory can be reused while it is still in use."));
  report(evidence::Kind::use_after_free, allocation, use.ranges.front().begin, use, nullptr,
         std::move(site));
}

void OrderFindings::used_before_allocation(const Allocation& allocation,
                                           const StreamWork& allocated_by, const Footprint& use,
                                           const MemoryAccess* access) {
  if (!findings_.admit()) return;
  evidence::Site site = site_of(use);
  site.title = "Race between streams: memory is used before its allocation has happened";
  site.details = {nothing_orders(describe_use(use), describe_work(allocated_by))};
  site.related = {
      {.role = Role::allocation, .frames = findings_.host_frames(allocated_by.host_stack)}};
  site.trace.push_back(queueing_step(allocated_by,
                                     "The pointer comes back at once, but the memory is there only "
                                     "from this point of the stream."));
  add_use_steps(site.trace, use, does_not_wait(allocated_by), "memory that may not exist yet.");
  const std::uint64_t offset = use.ranges.empty() ? 0 : use.ranges.front().begin;
  report(evidence::Kind::race, allocation, offset, use, access, std::move(site));
}

evidence::Site OrderFindings::site_of(const Footprint& footprint) const {
  return {.device_frames = device_frames_of(footprint),
          .host_frames = findings_.host_frames(footprint.work->host_stack)};
}

evidence::TraceStep OrderFindings::queueing_step(const StreamWork& work,
                                                 const std::string& sequel) const {
  return {.where = shown_frame(findings_.host_frames(work.host_stack)),
          .text = fmt::format("This line queues {}. {}", describe_work(work), sequel)};
}

/// One step on the host's line and, for a kernel, one on its own. `what` follows the verb.
void OrderFindings::add_use_steps(evidence::Trace& trace, const Footprint& use,
                                  const std::string& when_queued, const std::string& what) const {
  trace.push_back(queueing_step(*use.work, when_queued));
  if (use.ranges.empty()) return;
  if (use.calls.empty()) {
    trace.back().text += fmt::format(" It {} {}", phrases::verb(use.access), what);
  } else {
    trace.push_back({.where = shown_frame(device_frames_of(use)),
                     .text = fmt::format("That kernel {} {}", phrases::verb(use.access), what)});
  }
}

void OrderFindings::report(evidence::Kind kind, const Allocation& allocation, std::uint64_t offset,
                           const Footprint& footprint, const MemoryAccess* access,
                           evidence::Site site) {
  evidence::Finding finding{
      .kind = kind,
      .space = evidence::Space::global,
      .address = allocation.base + offset,
      .nearest = evidence::NearestAllocation{.base = allocation.base, .size = allocation.size}};
  if (!footprint.ranges.empty()) finding.access = footprint.access;
  if (access != nullptr) {
    const Block& block = access->warp.block();
    finding.size = access->size;
    finding.block = block.index();
    site.launch = block.launch().shape;
    for (const unsigned lane : EachLane{access->lanes}) {
      if (offset - access->offsets[lane] >= access->size) continue;
      finding.thread = access->warp.thread(lane);
      break;
    }
  }
  findings_.report(finding, std::move(site));
}

}  // namespace casebook::simulator
