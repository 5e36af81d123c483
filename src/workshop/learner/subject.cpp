#include "workshop/learner/subject.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "evidence/pack/sources.hpp"
#include "evidence/walkthrough/run_choices.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "workshop/course/brief.hpp"
#include "workshop/course/kernels.hpp"
#include "workshop/course/lessons.hpp"
#include "workshop/course/solution.hpp"
#include "workshop/system/folders.hpp"

namespace casebook::workshop {
namespace {

/// `harness` is optional in a pack, and only a case's pack has just that file as its own.
void name_harness(evidence::Pack& pack) {
  const bool is_of_a_case = pack.own_files.size() == 1 && pack.own_files[0] == broken_file_name;
  if (is_of_a_case && pack.harness.empty()) pack.harness = harness_name;
}

evidence::Subject with_run_chosen(evidence::Subject subject, const Case* exercise,
                                  const SubjectOptions& options) {
  using evidence::Tool;
  evidence::Pack& pack = subject.pack;
  subject.withholds_tool = options.is_for_pages && !subject.spoilers && exercise != nullptr &&
                           exercise->learner_picks_tool &&
                           std::ranges::count(pack.runs, Tool::none, &evidence::Run::tool) != 0;
  if (options.run && *options.run < pack.runs.size()) {
    pack.shown = options.run;
  } else if (options.tool || subject.withholds_tool) {
    show_run_under(pack, options.tool.value_or(Tool::none));
  }
  if (options.is_for_pages && is_kept_back(subject, shown_run(pack))) {
    throw InputError(
        "the simulator's run gives the answer away, so it opens once the case is solved, or with "
        "--review");
  }
  return subject;
}

evidence::FixMaterial fix_material(const Case& exercise, const Workspace& workspace) {
  evidence::FixMaterial fix;
  const std::vector<evidence::SourceFile> broken = shipped_kernel(exercise).files();
  const std::vector<evidence::SourceFile> fixed = fixed_kernel(exercise).files();
  for (std::size_t index = 0; index < broken.size(); ++index) {
    evidence::FixMaterial::File& file = fix.files.emplace_back();
    file = {broken[index], fixed[index]};
    if (index != 0) file.fixed.name = "fixed/" + file.fixed.name;
    const std::filesystem::path copy = workspace.file_of(exercise).parent_path() / file.broken.name;
    if (is_present(copy)) file.learner = read_file(copy);
  }
  for (const std::filesystem::path& patch : patch_files(exercise, "wrong")) {
    fix.wrong_patches.push_back(read_file(patch));
  }
  return fix;
}

}  // namespace

Target resolve_target(const std::string& target, const Catalogue& catalogue) {
  const std::filesystem::path path = target;
  std::error_code ignored;
  const bool is_folder = std::filesystem::is_directory(path, ignored);
  if (target == "-" || (is_folder ? is_present(path / "pack.json") : is_present(path))) {
    return {.path = path};
  }
  // A case's folder, in the catalogue or in a workspace, stands for the case.
  const std::string folder_name = std::filesystem::weakly_canonical(path, ignored).filename();
  const Case* exercise = is_folder ? catalogue.named(folder_name) : nullptr;
  for (const Transcript& transcript : transcripts_of(catalogue)) {
    if (exercise != nullptr || transcript.name != target) continue;
    return {.path = transcript.folder, .is_transcript = true};
  }
  if (exercise == nullptr) exercise = catalogue.match(target);
  if (exercise != nullptr) return {exercise, exercise->pack_folder()};
  if (is_folder) return {.path = path};  // Opening it says why it is no pack.
  throw InputError(fmt::format("'{}' is not a case, and there is no such pack or log", target));
}

evidence::Subject load_subject(const Target& target, const Workspace& workspace,
                               const SubjectOptions& options) {
  if (target.exercise == nullptr) {
    evidence::Pack pack = evidence::open_pack_or_log(target.path, options.source_root);
    name_harness(pack);
    return with_run_chosen({.pack = std::move(pack)}, nullptr, options);
  }
  const Case& exercise = *target.exercise;
  if (!is_present(target.path / "pack.json")) {
    throw InputError(fmt::format("{} has no evidence yet: `casebook capture {}` records it",
                                 exercise.name, exercise.short_name()));
  }
  evidence::Pack pack = evidence::load_pack(target.path);
  for (const std::string& name : evidence::stale_sources(pack, exercise.folder)) {
    pack.warnings.push_back(fmt::format("{} has changed since this evidence was captured.", name));
  }
  return with_run_chosen(case_subject(exercise, std::move(pack), workspace, options.review),
                         &exercise, options);
}

evidence::Subject case_subject(const Case& exercise, evidence::Pack pack,
                               const Workspace& workspace, bool review) {
  name_harness(pack);
  if (pack.notes.title.empty()) pack.notes.title = exercise.title;
  CaseProgress progress = workspace.progress().of(exercise.name);
  const Upstream& upstream = exercise.upstream;
  return {.pack = std::move(pack),
          .case_name = exercise.name,
          .symptom = exercise.symptom,
          .upstream = upstream.project.empty()
                          ? ""
                          : fmt::format("re-creates {} of {}", upstream.file, upstream.project),
          .fix = exercise.is_exam ? std::nullopt : std::optional(fix_material(exercise, workspace)),
          .spoilers = !exercise.is_exam && (review || progress.spoilers_open()),
          .brief = read_brief(exercise),
          .claims = std::move(progress.claims),
          .picture = exercise.picture,
          .is_exam = exercise.is_exam};
}

}  // namespace casebook::workshop
