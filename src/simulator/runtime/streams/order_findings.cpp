#include "simulator/runtime/streams/order_findings.hpp"

#include <fmt/core.h>

#include <utility>

#include "evidence/function_name.hpp"
#include "evidence/names.hpp"

namespace casebook::simulator {
namespace {

using Role = evidence::RelatedPlace::Role;

/// "kernel scale on stream 2". Streams are numbered in the order of their creation.
std::string describe_work(const StreamWork& work) {
  const std::string what = work.kernel != nullptr
                               ? "kernel " + evidence::short_name(work.kernel->name())
                               : std::string(work.call);
  if (work.moment.stream == legacy_stream) return what + " on the default stream";
  return fmt::format("{} on stream {}", what, work.moment.stream);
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
  if (!reporter_.admit()) return;
  evidence::Site site = site_of(later);
  site.title = fmt::format("Race between streams: {} after an unordered {}",
                           evidence::name_of(later.access), evidence::name_of(earlier.access));
  site.details = {nothing_orders(describe_use(later), describe_use(earlier))};
  evidence::Site other = site_of(earlier);
  other.device_frames.insert(other.device_frames.end(), other.host_frames.begin(),
                             other.host_frames.end());
  site.related = {
      {.role = Role::other_access, .access = earlier.access, .frames = other.device_frames}};
  report(evidence::Kind::race, allocation, offset, later, access, std::move(site));
}

void OrderFindings::freed_in_use(const Allocation& allocation, const StreamWork& free,
                                 const Footprint& use) {
  if (!reporter_.admit()) return;
  evidence::Site site = site_of(use);
  site.title = "Use after free: memory is freed while another stream may still use it";
  site.details = {nothing_orders(describe_work(free), describe_use(use))};
  site.related = {
      {.role = Role::release, .frames = reporter_.host_frames(free.host_stack)},
      {.role = Role::allocation, .frames = reporter_.host_frames(allocation.allocated.host)}};
  report(evidence::Kind::use_after_free, allocation, use.ranges.front().begin, use, nullptr,
         std::move(site));
}

void OrderFindings::used_before_allocation(const Allocation& allocation,
                                           const StreamWork& allocated_by, const Footprint& use,
                                           const MemoryAccess* access) {
  if (!reporter_.admit()) return;
  evidence::Site site = site_of(use);
  site.title = "Race between streams: memory is used before its allocation has happened";
  site.details = {nothing_orders(describe_use(use), describe_work(allocated_by))};
  site.related = {
      {.role = Role::allocation, .frames = reporter_.host_frames(allocated_by.host_stack)}};
  const std::uint64_t offset = use.ranges.empty() ? 0 : use.ranges.front().begin;
  report(evidence::Kind::race, allocation, offset, use, access, std::move(site));
}

evidence::Site OrderFindings::site_of(const Footprint& footprint) {
  return {.device_frames = footprint.device_frames(),
          .host_frames = reporter_.host_frames(footprint.work->host_stack)};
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
  finding.site = std::make_shared<const evidence::Site>(std::move(site));
  reporter_.report(finding);
}

}  // namespace casebook::simulator
