#include "evidence/inspect/playback.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "evidence/file_name.hpp"
#include "evidence/pack/sources.hpp"
#include "support/text.hpp"

namespace casebook::evidence::inspect {
namespace {

std::vector<Listing> listings_of(const Recording& recording, const Pack& pack) {
  std::vector<Listing> listings;
  for (const recording::File& file : recording.files) {
    Listing& listing = listings.emplace_back(Listing{printable_line(base_name(file.name))});
    if (const SourceFile* source = find_source(pack, file.name)) {
      listing.lines = highlight(source->text);
      listing.loops = find_loops(source->text);
    }
  }
  return listings;
}

Landmarks survey(const Recording& recording, const std::vector<Listing>& files) {
  std::vector<std::vector<SourceLoop>> loops(files.size());
  std::transform(files.begin(), files.end(), loops.begin(),
                 [](const Listing& file) { return file.loops; });
  return {recording, loops};
}

std::optional<Thread> thread_reported_in(const Pack& pack, const Recording& recording) {
  if (recording.visits.empty() || !recording.faults.empty()) return std::nullopt;
  const Index3& shape = recording.launches.at(recording.launch).shape.block;
  for (const Run& run : pack.runs) {
    for (const Finding& finding : run.findings) {
      if (finding.block == recording.block && finding.thread && lies_in(*finding.thread, shape)) {
        return Thread{static_cast<std::uint32_t>(number_in(shape, *finding.thread))};
      }
    }
  }
  return std::nullopt;
}

}  // namespace

Playback::Playback(std::shared_ptr<const Recording> recorded, const Pack& pack)
    : owner_(std::move(recorded)),
      recording(*owner_),
      files(listings_of(recording, pack)),
      types(recording),
      buffers(recording, types),
      history(recording),
      landmarks(survey(recording, files)),
      visits_by_warp_((thread_count() + lanes_in_a_warp - 1) / lanes_in_a_warp),
      variables_by_scope_(recording.scopes.size() + 1),
      placements_(recording.placements),
      faulty_(visits_by_warp_.size() * lanes_in_a_warp),
      reported_(thread_reported_in(pack, recording)) {
  for (Id id = 0; id < recording.visits.size(); ++id) {
    visits_by_warp_.at(recording.visits[id].warp).push_back(id);
  }
  for (Id id = 0; id < recording.variables.size(); ++id) {
    variables_by_scope_[Id{recording.variables[id].scope + 1}].push_back(id);
  }
  std::stable_sort(placements_.begin(), placements_.end(),
                   [](const auto& left, const auto& right) { return left.call < right.call; });

  for (const recording::Fault& fault : recording.faults) {
    faulty_[thread_at(fault.spot).number] = true;
    if (fault.other) faulty_[thread_at(*fault.other).number] = true;
  }
  for (Id id = 0; id < recording.accesses.size(); ++id) {
    if (!recording.accesses[id].is_refused) continue;
    const unsigned warp = recording.visits[history.visit_of_access(id)].warp;
    for_each_lane(recording.accesses[id].lanes,
                  [&](unsigned lane) { faulty_[Thread::of(warp, lane).number] = true; });
  }
}

std::uint32_t Playback::thread_count() const {
  return recording.launch == none ? 0 : static_cast<std::uint32_t>(volume(launch().shape.block));
}

Thread Playback::thread_at(const recording::Spot& spot) const {
  return Thread::of(recording.visits[spot.visit].warp, spot.lane);
}

std::span<const Id> Playback::visits_of_warp(unsigned warp) const {
  return warp < visits_by_warp_.size() ? visits_by_warp_[warp] : std::span<const Id>{};
}

std::span<const Id> Playback::variables_of_scope(Id scope) const {
  return variables_by_scope_[Id{scope + 1}];
}

std::span<const recording::Placement> Playback::placements_of_call(Id call) const {
  const auto [first, end] =
      std::equal_range(placements_.begin(), placements_.end(), recording::Placement{.call = call},
                       [](const auto& left, const auto& right) { return left.call < right.call; });
  return {first, end};
}

Id Playback::assignments_before(Id visit) const {
  return visit < recording.visits.size() ? recording.visits[visit].first_assignment
                                         : static_cast<Id>(recording.assignments.size());
}

Id Playback::accesses_before(Id visit) const {
  return visit < recording.visits.size() ? recording.visits[visit].first_access
                                         : static_cast<Id>(recording.accesses.size());
}

std::string Playback::text_of(Line line) const {
  return line.file == none ? "an unknown line"
                           : fmt::format("{}:{}", files[line.file].name, line.number);
}

const CodeLine* Playback::code_of(Line line) const {
  if (line.file == none || line.number < 1) return nullptr;
  const std::vector<CodeLine>& lines = files[line.file].lines;
  const auto index = static_cast<std::size_t>(line.number - 1);
  return index < lines.size() ? &lines[index] : nullptr;
}

std::shared_ptr<const Playback> playback_of(const Pack& pack) {
  for (const Run& run : pack.runs) {
    if (run.recording) return std::make_shared<const Playback>(run.recording, pack);
  }
  return nullptr;
}

}  // namespace casebook::evidence::inspect
