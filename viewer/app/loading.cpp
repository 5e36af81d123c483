#include "viewer/app/loading.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "workshop/course/brief.hpp"
#include "workshop/course/hints.hpp"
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
  if (!topics.empty()) entry.summary = printable_line(topics);
  return entry;
}

/// With no run there is no evidence to tell, but the file is still shown, whole.
evidence::Walkthrough source_alone(const evidence::SourceFile& file) {
  evidence::SourceView view{printable_line(file.name)};
  for (evidence::CodeLine& code : evidence::highlight(file.text)) {
    view.lines.push_back({std::to_string(view.lines.size() + 1), std::move(code)});
  }
  return {.sources = {std::move(view)}};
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
    result.unchecked = source_alone({file.filename().string(), read_file(file)});
  }

  const std::vector<std::string> hints = workshop::hints_of(exercise);
  result.hints_available = hints.size();
  const std::size_t taken = std::min(
      std::max<std::size_t>(progress.of(exercise.name).hints_taken, least_hints), hints.size());
  for (std::size_t i = 0; i < taken; ++i) result.hints.push_back(printable(trim(hints[i])));

  const workshop::Case* next = workspace.next_unsolved(catalogue);
  if (next != nullptr && next != &exercise) result.next = entry_of(*next, workspace, progress);
  return result;
}

Problem problem_of(const workshop::Diagnostic& error, const evidence::Walkthrough& walkthrough) {
  const std::string file = printable_line(std::filesystem::path(error.file).filename().string());
  Problem problem{file.empty() ? "error" : fmt::format("{}:{}", file, error.line),
                  printable(error.message)};
  if (!walkthrough.sources.empty() && walkthrough.sources[0].name == file) {
    problem.place = {0, error.line, file, error.line, problem.title};
  }
  return problem;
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
    course.modules.push_back({printable_line(module.title), printable(module.summary)});
    for (const std::string& name : module.cases) {
      course.modules.back().cases.push_back(entry_of(catalogue.find(name), workspace, progress));
    }
  }
  for (const auto& [name, reason] : catalogue.unreadable)
    course.problems.push_back(printable(reason));
  return course;
}

Document load_document(const workshop::Target& target, const workshop::Catalogue& catalogue,
                       const workshop::Workspace& workspace,
                       const workshop::SubjectOptions& options, std::size_t least_hints) {
  Document document{evidence::make_walkthrough(workshop::load_subject(target, workspace, options))};
  if (target.exercise == nullptr) return document;
  document.exercise = exercise_of(*target.exercise, catalogue, workspace, least_hints);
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

Attempt describe_attempt(workshop::CheckResult result) {
  Attempt attempt{result.verdict, printable(result.reason), printable(result.next_step)};
  if (!result.attempt.runs.empty()) {
    attempt.walkthrough =
        evidence::make_walkthrough({.pack = std::move(result.attempt), .spoilers = false});
  } else if (!result.attempt.sources.empty()) {
    attempt.walkthrough = source_alone(result.attempt.sources.front());
  }
  // Learners want to see all that they wrote.
  for (evidence::SourceView& source : attempt.walkthrough.sources) source.folds.clear();

  for (const workshop::Diagnostic& error : result.compiler_errors) {
    attempt.compiler_errors.push_back(problem_of(error, attempt.walkthrough));
  }
  for (const std::string& sample : result.samples) attempt.samples.push_back(printable(sample));
  for (const std::string& remark : result.remarks) attempt.remarks.push_back(printable(remark));
  using TestStatus = workshop::TestResult::Status;
  std::size_t passed = 0;
  for (const workshop::TestResult& test : result.tests) {
    if (test.status == TestStatus::passed) ++passed;
    if (test.status == TestStatus::failed || test.status == TestStatus::unfinished) {
      attempt.failed_tests.push_back({printable_line(test.name), printable(trim(test.message))});
    }
  }
  if (!result.tests.empty() && result.verdict != evidence::Verdict::pass) {
    attempt.tests = fmt::format("{} of {} passed.", passed, counted(result.tests.size(), "test"));
  }
  return attempt;
}

}  // namespace casebook::viewer
