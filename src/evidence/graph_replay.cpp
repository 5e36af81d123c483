#include "evidence/graph_replay.hpp"

#include <algorithm>
#include <utility>

namespace casebook::evidence {

Frame replay_seam() { return {.function = "(replay of a graph)"}; }

Frames frames_of_capture(const Frames& frames) {
  return {frames.begin(), std::ranges::find(frames, replay_seam())};
}

Frames frames_of_replay(const Frames& frames) {
  const auto seam = std::ranges::find(frames, replay_seam());
  return seam != frames.end() ? Frames(seam + 1, frames.end()) : Frames();
}

void relate_captures_and_replays(Site& site) {
  std::vector<RelatedPlace> added;
  const auto add = [&](RelatedPlace place) {
    if (std::ranges::find(added, place) == added.end()) added.push_back(std::move(place));
  };
  const auto cut = [&](Frames& frames) {
    Frames replay = frames_of_replay(frames);
    if (replay.empty()) return;
    frames = frames_of_capture(frames);
    // The frames of another access begin with the device's, which have no module.
    const auto host = std::ranges::find_if(frames, [](auto& at) { return !at.module.empty(); });
    add({.role = RelatedPlace::Role::capture, .frames = {host, frames.end()}});
    add({.role = RelatedPlace::Role::replay, .frames = std::move(replay)});
  };
  cut(site.host_frames);
  for (RelatedPlace& place : site.related) cut(place.frames);
  site.related.insert(site.related.end(), added.begin(), added.end());
}

const RelatedPlace* first_related(const Site& site, RelatedPlace::Role role) {
  const auto place = std::ranges::find(site.related, role, &RelatedPlace::role);
  return place != site.related.end() ? &*place : nullptr;
}

}  // namespace casebook::evidence
