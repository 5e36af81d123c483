#include "viewer/app/loading.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "evidence/pack/layout.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "workshop/course/brief.hpp"
#include "workshop/course/hints.hpp"
#include "workshop/course/kernels.hpp"
#include "workshop/course/lessons.hpp"
#include "workshop/judge/feedback.hpp"
#include "workshop/judge/inspection.hpp"
#include "workshop/learner/module_record.hpp"
#include "workshop/system/folders.hpp"

namespace casebook::viewer {
namespace {

CaseEntry entry_of(const workshop::Case& exercise, const workshop::Workspace& workspace,
                   const workshop::Progress& progress) {
  CaseEntry entry{exercise.name, printable_line(exercise.short_name()),
                  printable_line(exercise.title), printable_line(exercise.symptom),
                  exercise.difficulty};
  if (workspace.has_started(exercise)) entry.status = Status::started;
  if (!progress.of(exercise.name).solved) return entry;
  entry.status = Status::solved;
  std::string topics;
  for (const std::string& topic : exercise.topics) topics += (topics.empty() ? "" : ", ") + topic;
  entry.topics = printable_line(topics);
  return entry;
}

Exercise exercise_of(const workshop::Case& exercise, const workshop::Catalogue& catalogue,
                     const workshop::Workspace& workspace, std::size_t least_hints) {
  const workshop::Progress progress = workspace.progress();
  Exercise result{entry_of(exercise, workspace, progress)};
  if (workshop::is_present(exercise.brief_file())) {
    result.task = workshop::task_paragraphs(printable(read_file(exercise.brief_file())));
  }
  if (workspace.has_started(exercise)) {
    const std::filesystem::path file = workspace.file_of(exercise);
    result.file = printable_line(file.string());
    std::vector<evidence::SourceFile> copies;
    for (const std::filesystem::path& copy : users_files(exercise, file)) {
      if (workshop::is_present(copy)) copies.push_back({copy.filename(), read_file(copy)});
    }
    result.unchecked = workshop::sources_alone(exercise, std::move(copies));
  }

  const std::vector<std::string> hints = workshop::hints_of(exercise);
  result.hints_available = hints.size();
  const std::size_t taken = std::min(
      std::max<std::size_t>(progress.of(exercise.name).hints_taken, least_hints), hints.size());
  for (std::size_t i = 0; i < taken; ++i) result.hints.push_back(printable(trim(hints[i])));

  const workshop::Case* next = workspace.next_unsolved(catalogue);
  if (next != nullptr && next != &exercise) result.next = entry_of(*next, workspace, progress);
  result.module = catalogue.module_of(exercise).name;
  return result;
}

void add_lessons(const workshop::Catalogue& catalogue, Course& course) {
  for (const workshop::Transcript& transcript : transcripts_of(catalogue)) {
    course.transcripts.push_back({transcript.name, transcript.title.empty()
                                                       ? printable_line(transcript.name)
                                                       : transcript.title});
  }
  try {
    for (const workshop::Lesson& lesson : read_lessons(catalogue)) {
      course.lessons.push_back({lesson.name, lesson.title, lesson.blocks()});
    }
  } catch (const InputError& error) {
    course.problems.push_back(printable(error.what()));
  }
}

}  // namespace

Course load_course(const workshop::Catalogue& catalogue, const workshop::Workspace& workspace) {
  Course course;
  workshop::Progress progress;
  try {
    progress = workspace.progress();
  } catch (const InputError& error) {
    // A workspace of a newer format must not keep a reviewer from their log.
    course.problems.push_back(printable(error.what()));
  }
  for (const workshop::Module& module : catalogue.modules) {
    course.modules.push_back(
        {printable_line(module.title), printable(module.summary), {}, module.name});
    if (count_solved(module, progress) != 0)
      course.modules.back().record = record_of(module, catalogue, progress);
    for (const std::string& name : module.cases) {
      course.modules.back().cases.push_back(entry_of(catalogue.find(name), workspace, progress));
    }
  }
  for (const auto& [name, reason] : catalogue.unreadable)
    course.problems.push_back(printable(reason));
  add_lessons(catalogue, course);
  return course;
}

Document load_document(const workshop::Target& target, const workshop::Catalogue& catalogue,
                       const workshop::Workspace& workspace,
                       const workshop::SubjectOptions& options, std::size_t least_hints) {
  if (target.exercise == nullptr && workshop::is_cuda_source(target.path)) {
    return {.walkthrough = {.title = printable_line(target.path.filename().string())},
            .is_program = true};
  }
  const evidence::Subject subject = workshop::load_subject(target, workspace, options);
  Document document{evidence::make_walkthrough(subject)};
  if (target.exercise == nullptr && !target.is_transcript && evidence::pack_folder(target.path)) {
    document.manuscript = evidence::manuscript_of(subject.pack);
  }
  if (target.exercise == nullptr) return document;
  document.exercise = exercise_of(*target.exercise, catalogue, workspace, least_hints);
  const std::vector<evidence::SourceView>& sources = document.walkthrough.sources;
  for (const std::string& name : target.exercise->own_files()) {
    const auto source = std::ranges::find(sources, name, &evidence::SourceView::file);
    if (source != sources.end())
      document.exercise->kernel_sources.push_back(source - sources.begin());
  }
  document.exercise->is_lesson_due =
      !options.review && workspace.is_lesson_due(*target.exercise, catalogue);
  for (const auto& [label, link] :
       {std::pair{"the public report", &target.exercise->upstream.report},
        {"the fix upstream", &target.exercise->upstream.fix}}) {
    if (document.walkthrough.cause && !link->empty())
      document.exercise->links.push_back({label, printable_line(*link)});
  }
  for (const std::string& notice : workspace.notices(*target.exercise)) {
    document.walkthrough.warnings.push_back(printable(notice));
  }
  return document;
}

}  // namespace casebook::viewer
