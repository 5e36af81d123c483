#include "simulator/checks/findings.hpp"

#include <memory>
#include <utility>

#include "evidence/story/story.hpp"
#include "simulator/checks/places.hpp"

namespace casebook::simulator {

void Findings::report(evidence::Finding finding, evidence::Site site, facts::Event event,
                      Story story) const {
  if (raced_places_ != nullptr && finding.kind == evidence::Kind::race &&
      finding.space == evidence::Space::shared) {
    raced_places_->insert(place_key(site.device_frames));
    for (const evidence::RelatedPlace& other : site.related)
      raced_places_->insert(place_key(other.frames));
  }
  auto known = std::make_shared<const evidence::TraceFacts>(evidence::TraceFacts{std::move(event)});
  evidence::story::Record record = evidence::story::word_record(finding, *known, program_judge());
  site.title = std::move(record.title);
  site.details = std::move(record.details);
  if (traced_ && story == Story::fresh) site.facts = std::move(known);
  finding.site = std::make_shared<const evidence::Site>(std::move(site));
  reporter_->report(finding);
}

bool Findings::has_raced(const evidence::Frames& frames) const {
  return raced_places_ != nullptr && raced_places_->contains(place_key(frames));
}

evidence::Site Findings::kernel_site(const Launch& launch, evidence::Frames frames) const {
  return {.device_frames = std::move(frames),
          .host_frames = host_frames(launch.host_stack),
          .launch = launch.shape};
}

evidence::Frames Findings::host_frames(const HostStack& stack) const {
  return reporter_->host_frames(stack);
}

Symbolize Findings::symbolize() const {
  return [reporter = reporter_](const HostStack& stack) { return reporter->host_frames(stack); };
}

facts::MemoryObject Findings::object_of(const Allocation& allocation) const {
  return simulator::object_of(allocation, symbolize());
}

void relate(evidence::Site& site, const facts::MemoryObject& object) {
  using Role = evidence::RelatedPlace::Role;
  const auto add = [&](Role role, const evidence::Frames& frames) {
    if (!frames.empty()) site.related.push_back({.role = role, .frames = frames});
  };
  add(Role::allocation, object.allocated);
  add(Role::release, object.released);
}

evidence::NearestAllocation position_against(std::uint64_t address, std::uint64_t base,
                                             std::uint64_t size) {
  using evidence::Relation;
  if (address < base) return {Relation::before, base - address, base, size};
  if (address - base >= size) return {Relation::after, address - base - size + 1, base, size};
  return {Relation::inside, std::nullopt, base, size};
}

}  // namespace casebook::simulator
