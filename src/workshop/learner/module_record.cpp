#include "workshop/learner/module_record.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "support/text.hpp"

namespace casebook::workshop {
namespace {

std::string hints_in_words(int count) { return count == 0 ? "no hints" : counted(count, "hint"); }

std::string how_it_went(const CaseProgress& progress) {
  constexpr std::array diagnoses = {"no diagnosis", "diagnosis wrong", "diagnosis right in the end",
                                    "diagnosis right"};
  return fmt::format("{}{}, {}", progress.solved ? "" : "not solved, ",
                     hints_in_words(progress.hints_taken),
                     diagnoses.at(static_cast<std::size_t>(diagnosed(progress))));
}

}  // namespace

std::string_view name_of(Diagnosed outcome) {
  constexpr std::array names = {"not_tried", "wrong", "right_later", "right_at_once"};
  return names.at(static_cast<std::size_t>(outcome));
}

Diagnosed diagnosed(const CaseProgress& progress) {
  // A case whose author named no cause judges no claim.
  std::vector<evidence::CauseClaim> judged = progress.claims;
  std::erase_if(judged, [](const evidence::CauseClaim& claim) { return !claim.role; });
  if (judged.empty()) return Diagnosed::not_tried;
  const auto right = std::ranges::find_if(judged, [](const evidence::CauseClaim& claim) {
    return claim.role == evidence::LineRole::cause;
  });
  if (right == judged.end()) return Diagnosed::wrong;
  return right == judged.begin() ? Diagnosed::right_at_once : Diagnosed::right_later;
}

std::size_t count_solved(const Module& module, const Progress& progress) {
  return std::ranges::count_if(module.cases,
                               [&](const std::string& name) { return progress.of(name).solved; });
}

evidence::ModuleRecord record_of(const Module& module, const Catalogue& catalogue,
                                 const Progress& progress) {
  const std::size_t solved = count_solved(module, progress);
  evidence::ModuleRecord record{
      (solved == module.cases.size() ? "Module complete: " : "Your progress in ") +
      printable_line(module.title)};
  int hints = 0;
  int tried = 0;
  int right = 0;
  for (const std::string& name : module.cases) {
    const Case& exercise = catalogue.find(name);
    const CaseProgress state = progress.of(name);
    hints += state.hints_taken;
    tried += diagnosed(state) != Diagnosed::not_tried ? 1 : 0;
    right += diagnosed(state) >= Diagnosed::right_later ? 1 : 0;
    record.cases.push_back({printable_line(exercise.short_name()), printable_line(exercise.title),
                            how_it_went(state)});
  }
  record.totals = fmt::format(
      "{} of {} solved, with {}. {}", solved, counted(module.cases.size(), "case"),
      hints_in_words(hints),
      tried == 0 ? "No cause was named." : fmt::format("Diagnoses right: {} of {}.", right, tried));
  return record;
}

std::optional<evidence::ModuleRecord> module_completed_by(const Case& exercise,
                                                          const Catalogue& catalogue,
                                                          const Progress& before,
                                                          const Progress& after) {
  const Module& module = catalogue.module_of(exercise);
  if (before.of(exercise.name).solved || count_solved(module, after) != module.cases.size()) {
    return std::nullopt;
  }
  return record_of(module, catalogue, after);
}

}  // namespace casebook::workshop
