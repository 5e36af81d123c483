#include "simulator/checks/races/sites.hpp"

#include <limits>

namespace casebook::simulator::races {
namespace {

constexpr std::size_t most_sites = std::numeric_limits<SiteId>::max();

CodeSite site_of(const Strand& strand) {
  CodeSite site{.access = strand.at->effects.memory.value_or(evidence::Access::read)};
  site.calls = calls_of(*strand.at, *strand.activation);
  if (strand.at->is_volatile) site.is_in_library = is_librarys(site.frames().front());
  return site;
}

}  // namespace

bool CodeSite::is_of_cooperative_groups() const {
  if (!known_to_be_of_groups) {
    const evidence::Frame frame = frames().front();
    known_to_be_of_groups =
        is_librarys(frame) && frame.file.find("/cooperative_groups") != std::string::npos;
  }
  return *known_to_be_of_groups;
}

evidence::Frames CodeSite::frames() const {
  evidence::Frames all;
  for (const auto& [function, at] : calls) {
    const evidence::Frames inlined = located_frames(*function, *at);
    all.insert(all.end(), inlined.begin(), inlined.end());
  }
  return all;
}

SiteId Sites::look_up(std::uint64_t key, const Strand& strand) {
  if (sites_.size() == most_sites && !ids_.contains(key)) return unknown;
  const auto [entry, is_new] = ids_.try_emplace(key, static_cast<SiteId>(sites_.size()));
  if (is_new) sites_.push_back(site_of(strand));
  recent_[slot_of(key)] = {key, entry->second};
  return entry->second;
}

void Sites::recycle() {
  if (sites_.size() > most_sites / 4) *this = {};
}

}  // namespace casebook::simulator::races
