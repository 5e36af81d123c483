#include "simulator/checks/findings.hpp"

#include <fmt/format.h>

#include <memory>
#include <utility>

#include "evidence/names.hpp"
#include "simulator/checks/places.hpp"
#include "support/text.hpp"

namespace casebook::simulator {

void Findings::report(evidence::Finding finding, evidence::Site site) const {
  if (!traced_) site.trace.clear();
  finding.site = std::make_shared<const evidence::Site>(std::move(site));
  reporter_->report(finding);
}

evidence::Site Findings::kernel_site(const Launch& launch, std::string title,
                                     evidence::Frames frames) const {
  return {.title = std::move(title),
          .device_frames = std::move(frames),
          .host_frames = host_frames(launch.host_stack),
          .launch = launch.shape};
}

evidence::Frames Findings::host_frames(const HostStack& stack) const {
  return reporter_->host_frames(stack);
}

evidence::Frames Findings::frames_of(const CallSite& call) const {
  return call.device.empty() ? host_frames(call.host) : call.device;
}

void Findings::relate(evidence::Site& site, const Allocation& allocation) const {
  using Role = evidence::RelatedPlace::Role;
  const auto add = [&](Role role, const CallSite& call) {
    evidence::Frames frames = frames_of(call);
    if (!frames.empty()) site.related.push_back({.role = role, .frames = std::move(frames)});
  };
  add(Role::allocation, allocation.allocated);
  if (!allocation.live) add(Role::release, allocation.released);
}

void Findings::add_allocation_step(evidence::Trace& trace, const Allocation& allocation,
                                   const std::string& sequel) const {
  const evidence::Frames frames = frames_of(allocation.allocated);
  if (frames.empty() || !allocation.name.empty()) return;
  trace.push_back(
      {.where = shown_frame(frames),
       .text = fmt::format("This line allocates {} at {}{}.", counted(allocation.size, "byte"),
                           evidence::format_address(allocation.base), sequel),
       .values = {address_value("allocation", allocation.base),
                  count_value("size in bytes", allocation.size)}});
}

evidence::NearestAllocation position_against(std::uint64_t address, std::uint64_t base,
                                             std::uint64_t size) {
  using evidence::Relation;
  if (address < base) return {Relation::before, base - address, base, size};
  if (address - base >= size) return {Relation::after, address - base - size + 1, base, size};
  return {Relation::inside, std::nullopt, base, size};
}

evidence::TraceValue address_value(std::string name, std::uint64_t address) {
  return {std::move(name), evidence::ValueType::address, 64, address};
}

evidence::TraceValue count_value(std::string name, std::uint64_t count) {
  return {std::move(name), evidence::ValueType::unsigned_integer, 64, count};
}

}  // namespace casebook::simulator
