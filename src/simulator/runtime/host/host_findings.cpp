#include "simulator/runtime/host/host_findings.hpp"

#include <algorithm>
#include <utility>

#include "simulator/runtime/host/page_guard.hpp"
#include "simulator/runtime/host_stack.hpp"
#include "simulator/runtime/streams/order_findings.hpp"

namespace casebook::simulator {
namespace {

evidence::Access access_that(bool writes) {
  return writes ? evidence::Access::write : evidence::Access::read;
}

}  // namespace

HostStack HostTouch::stack() const {
  HostStack frames = capture_host_stack();
  frames.erase(frames.begin(), std::find(frames.begin(), frames.end(), instruction));
  if (frames.empty()) frames.push_back(instruction);
  // The others are return addresses, which lie just past their instructions.
  ++frames.front();
  return frames;
}

void report_host_race(const Findings& findings, const Allocation& allocation,
                      FootprintIndex::Hit hit, bool host_writes, const HostStack& stack,
                      facts::HostRace::Cause cause) {
  if (!findings.admit()) return;
  facts::HostRace race{findings.object_of(allocation), work_facts(findings, *hit.footprint), cause};
  evidence::Site site{.host_frames = findings.host_frames(stack),
                      .related = {as_other_access(race.work)}};
  const std::uint64_t address = allocation.base + hit.offset;
  findings.report({.kind = evidence::Kind::race,
                   .space = evidence::Space::global,
                   .access = access_that(host_writes),
                   .address = address,
                   .nearest = position_against(address, allocation.base, allocation.size)},
                  std::move(site), std::move(race));
}

void report_bad_host_access(const Findings& findings, const DeviceMemory& memory,
                            const HostTouch& touch) {
  const Allocation* const nearest = memory.nearest(touch.address);
  if (nearest == nullptr || !findings.admit()) return;
  const bool was_freed =
      !nearest->live && nearest->contains(touch.address) && can_be_guarded(*nearest);
  facts::BadHostAccess bad{findings.object_of(*nearest)};
  evidence::Site site{.host_frames = findings.host_frames(touch.stack())};
  relate(site, bad.nearest);
  findings.report(
      {.kind = was_freed ? evidence::Kind::use_after_free : evidence::Kind::out_of_bounds,
       .space = evidence::Space::global,
       .access = access_that(touch.writes),
       .address = touch.address,
       .nearest = position_against(touch.address, nearest->base, nearest->size)},
      std::move(site), std::move(bad));
}

}  // namespace casebook::simulator
