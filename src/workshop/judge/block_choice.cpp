#include "workshop/judge/block_choice.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "evidence/function_name.hpp"
#include "evidence/names.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace casebook::workshop {
namespace {

using evidence::recording::Id;
using evidence::recording::none;
using evidence::recording::Recording;

bool grid_has(const evidence::recording::Launch& launch, const evidence::Index3& block) {
  return std::equal(block.begin(), block.end(), launch.shape.grid.begin(), std::less{});
}

std::vector<Id> launches_of(const Recording& recording, const std::string& kernel) {
  std::vector<Id> launches;
  for (Id id = 0; id < recording.launches.size(); ++id) {
    if (contains(recording.launches[id].kernel, kernel)) launches.push_back(id);
  }
  return launches;
}

/// Those that the choice allows.
std::vector<Id> candidates_for(const BlockChoice& choice, const Recording& recording) {
  std::vector<Id> launches = launches_of(recording, choice.kernel);
  if (choice.launch) {
    launches = *choice.launch < launches.size() ? std::vector{launches[*choice.launch]}
                                                : std::vector<Id>{};
  }
  std::erase_if(launches, [&](Id id) {
    return choice.block && !grid_has(recording.launches[id], *choice.block);
  });
  return launches;
}

[[noreturn]] void refuse_choice(const BlockChoice& choice, const Recording& recording) {
  const std::vector<Id> launches = launches_of(recording, choice.kernel);
  const std::string name = printable_line(choice.kernel);
  if (recording.launches.empty()) throw InputError("the program launched no kernel");
  if (launches.empty()) {
    std::set<std::string> kernels;
    for (const auto& launch : recording.launches) kernels.insert(launch.kernel);
    throw InputError(fmt::format("no kernel has '{}' in its name. The program launched {}", name,
                                 ellipsize(fmt::format("{}", fmt::join(kernels, ", ")), 400)));
  }
  if (choice.launch && *choice.launch >= launches.size()) {
    throw InputError(fmt::format("there is no such launch: the program launched {} only {}",
                                 name.empty() ? "a kernel" : "'" + name + "'",
                                 counted(launches.size(), "time")));
  }
  const Id likeliest = recording.suspect ? recording.suspect->launch : recording.launch;
  const Id usual = std::ranges::count(launches, likeliest) != 0 ? likeliest : launches[0];
  const auto& launch = recording.launches[choice.launch ? launches[*choice.launch] : usual];
  throw InputError(fmt::format("there is no block {}: the grid of {} is {}",
                               evidence::format_index(choice.block.value_or(evidence::Index3{})),
                               launch.kernel, evidence::format_index(launch.shape.grid)));
}

/// For a race whose finding is on a copy, a free or the host.
Id launch_at_missing_edge(const Recording& recording) {
  using evidence::recording::Operation;
  for (const auto& edge : recording.streams.missing_edges) {
    for (const Id end : {edge.second.operation, edge.first.operation}) {
      const Operation& operation = recording.streams.operations[end];
      if (operation.kind == Operation::Kind::launch) return static_cast<Id>(operation.subject);
    }
  }
  return none;
}

}  // namespace

std::optional<BlockChoice> block_of_first_finding(const evidence::Run& run) {
  for (const evidence::Finding& finding : run.findings) {
    if (!finding.block || finding.site->device_frames.empty()) continue;
    const std::string name = evidence::short_name(finding.site->device_frames.back().function);
    return BlockChoice{.kernel = name.substr(0, name.find('<')), .block = finding.block};
  }
  return std::nullopt;
}

BlockChoice settle(BlockChoice choice, const Recording& survey,
                   const std::optional<BlockChoice>& hint, std::span<const std::string> own_files) {
  const std::vector<Id> candidates = candidates_for(choice, survey);
  if (candidates.empty()) {
    const bool is_open = choice.kernel.empty() && !choice.launch && !choice.block;
    if (is_open || !survey.has_all_launches) return choice;
    refuse_choice(choice, survey);
  }

  // The most wanted first.
  std::vector<std::pair<Id, evidence::Index3>> preferred;
  if (survey.suspect) preferred.emplace_back(survey.suspect->launch, survey.suspect->block);
  if (hint) {
    for (const Id id : candidates_for(*hint, survey))
      preferred.emplace_back(id, hint->block.value_or(evidence::Index3{}));
  }
  const auto prefer = [&](Id id) {
    preferred.emplace_back(id, id == survey.launch ? survey.block : evidence::Index3{});
  };
  prefer(launch_at_missing_edge(survey));
  const auto is_in_own_file = [&](Id id) {
    const Id file = survey.launches[id].defined_at.file;
    return file != none && std::ranges::count(own_files, survey.files[file].name) != 0;
  };
  const auto own = std::ranges::find_if(candidates, is_in_own_file);
  if (own != candidates.end() && (survey.launch == none || !is_in_own_file(survey.launch)))
    prefer(*own);
  prefer(survey.launch);
  prefer(candidates[0]);

  const auto [launch, block] = *std::ranges::find_if(preferred, [&](const auto& place) {
    return std::ranges::binary_search(candidates, place.first);
  });
  return {.launch = launch, .block = choice.block.value_or(block), .window = choice.window};
}

void require_recorded(const BlockChoice& choice, const Recording& recording,
                      const evidence::Run& run) {
  if (recording.launch == none) {
    const std::vector<Id> candidates = candidates_for(choice, recording);
    if (run.unsupported)
      throw EnvironmentError("nothing was recorded: the simulator lacks " + run.unsupported->what);
    if (candidates.empty()) refuse_choice(choice, recording);
    throw InputError(fmt::format(
        "that launch of {} never ran: {}", recording.launches[candidates[0]].kernel,
        run.findings.empty() ? "the program ended before it" : "an earlier kernel had failed"));
  }
  if (choice.window.value_or(0) > recording.window.index) {
    throw InputError(fmt::format("there is no such window: the block has only {}",
                                 counted(recording.window.count, "window")));
  }
}

}  // namespace casebook::workshop
