// The host's own access to device memory, or to pinned or managed memory that is not there.
#include <fmt/format.h>

#include "evidence/names.hpp"
#include "evidence/story/events.hpp"
#include "evidence/story/phrases.hpp"

namespace casebook::evidence::story {
namespace {

bool host_can_reach(const facts::MemoryObject& object) {
  return object.kind == facts::MemoryObject::Kind::pinned ||
         object.kind == facts::MemoryObject::Kind::managed;
}

std::string why_host_faults(const facts::MemoryObject& nearest, std::uint64_t address) {
  if (!host_can_reach(nearest)) {
    return "Only kernels and copies can use device memory. Reach it with cudaMemcpy.";
  }
  return nearest.holds(address, 1) ? "The memory has been freed."
                                   : "The address lies outside every allocation.";
}

}  // namespace

Record record_of(const Scene& scene, const facts::BadHostAccess& bad) {
  return {fmt::format("Invalid host {}{}", phrases::noun(scene.finding.access),
                      host_can_reach(bad.nearest) ? "" : " through a device pointer"),
          {why_host_faults(bad.nearest, scene.finding.address.value_or(0))}};
}

Trace steps_of(const Scene& scene, const facts::BadHostAccess& bad) {
  const facts::MemoryObject& nearest = bad.nearest;
  const std::uint64_t address = scene.finding.address.value_or(0);
  Trace trace = allocation_step(scene, nearest, host_can_reach(nearest) ? "" : ", on the device");
  if (scene.finding.kind == Kind::use_after_free) {
    trace.push_back({.where = scene.shown(nearest.released),
                     .text = "This line frees that allocation.",
                     .mark = OriginKind::freed});
  }
  const std::string place =
      nearest.holds(address, 1)
          ? phrases::byte_of(nearest, address)
          : fmt::format("{}, near {}", format_address(address), phrases::object(nearest));
  trace.push_back({.where = scene.shown(scene.finding.site->host_frames),
                   .text = fmt::format("Host code {} {}. {}", phrases::verb(scene.finding.access),
                                       place, why_host_faults(nearest, address)),
                   .values = {address_card("address", address)}});
  return trace;
}

}  // namespace casebook::evidence::story
