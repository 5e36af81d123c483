#include "workshop/judge/grade.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "cli/commands.hpp"
#include "cli/shared/exit_code.hpp"
#include "cli/shared/json_reports.hpp"
#include "support/text.hpp"
#include "workshop/system/folders.hpp"

namespace casebook::cli {
namespace {

std::string painted_score(const workshop::Score& score, std::size_t width) {
  if (score.is_unreadable) return paint(Style::yellow, fit(score.word(), width));
  if (!score.verdict) return paint(Style::dim, fit("-", width));
  std::string word(score.verdict == workshop::Verdict::not_judged ? "?" : score.word());
  if (!score.solution_remark().empty()) word += '*';
  return paint(style_of(*score.verdict), fit(word, width));
}

bool has_unreadable(const workshop::LearnerGrades& learner) {
  return std::ranges::any_of(learner.scores, &workshop::Score::is_unreadable);
}

void print_grade_table(const workshop::Grades& grades) {
  const std::size_t cell = std::ranges::any_of(grades.learners, has_unreadable) ? 12 : 8;
  std::size_t width = 8;
  for (const workshop::LearnerGrades& learner : grades.learners) {
    width = std::clamp<std::size_t>(text_width(printable_line(learner.name)), width, 40);
  }
  std::string heading = fit("learner", width) + "  " + fit("passed", cell);
  for (const workshop::Case* exercise : grades.cases) heading += fit(exercise->short_name(), cell);
  fmt::print("{}\n", paint(Style::bold, trim(heading)));
  for (const workshop::LearnerGrades& learner : grades.learners) {
    const std::size_t passed = learner.count(workshop::Verdict::pass);
    fmt::print("{}  {}", fit(learner.name, width),
               fit(fmt::format("{}/{}", passed, grades.cases.size()), cell));
    for (const workshop::Score& score : learner.scores)
      fmt::print("{}", painted_score(score, cell));
    fmt::print("\n");
  }
  fmt::print("\n{}\n", paint(Style::dim, "- not handed in    ? not judged    * read the solution"));
}

/// What could not be read or judged gets a note instead.
void print_grade_reasons(const workshop::Grades& grades) {
  for (const workshop::LearnerGrades& learner : grades.learners) {
    bool is_named = false;
    for (std::size_t column = 0; column < learner.scores.size(); ++column) {
      const workshop::Score& score = learner.scores[column];
      const bool has_failed = score.verdict == workshop::Verdict::fail;
      if (!has_failed && score.solution_remark().empty()) continue;
      if (!std::exchange(is_named, true)) fmt::print("\n{}\n", paint(Style::bold, learner.name));
      const std::string label = fmt::format("  {}  ", grades.cases[column]->short_name());
      print_beside(
          paint(Style::dim, label), text_width(label),
          trim(fmt::format("{} {}", score.solution_remark(),
                           has_failed ? printable_line(ellipsize(score.reason, 300)) : "")));
    }
  }
}

/// Work in the wrong place would otherwise score nothing, unnoticed.
void warn_of_unread(const workshop::Grades& grades, const std::filesystem::path& folder) {
  std::string names;
  for (const workshop::LearnerGrades& learner : grades.learners) {
    std::set<std::string> troubles;
    for (const workshop::Score& score : learner.scores) {
      if (!score.is_unreadable || !troubles.insert(score.reason).second) continue;
      warn(printable_line(fmt::format("{} is unreadable: {}", learner.name, score.reason)));
    }
    if (learner.count_missing() < learner.scores.size()) continue;
    names += (names.empty() ? "" : ", ") + learner.name;
  }
  if (!names.empty()) {
    warn(fmt::format("found nothing to grade for {}. Looked for files such as {}", names,
                     shown_path(folder / "NAME" / grades.cases.front()->name / "broken.cu")));
  }
  for (const std::filesystem::path& entry : workshop::entries_of(folder)) {
    for (const char* archive : {".tar", ".tgz", ".gz", ".7z"}) {
      if (entry.extension() == archive)
        warn(shown_path(entry) + " was not graded: unpack it first");
    }
  }
}

/// Returns whether anything was judged.
bool warn_of_unjudged(const workshop::Grades& grades) {
  bool judged = false;
  for (const workshop::LearnerGrades& learner : grades.learners) {
    for (std::size_t column = 0; column < learner.scores.size(); ++column) {
      const workshop::Score& score = learner.scores[column];
      if (score.verdict == workshop::Verdict::not_judged) {
        warn(fmt::format("{} of {} was not judged. {}", grades.cases[column]->short_name(),
                         learner.name, score.reason));
      } else if (score.verdict) {
        judged = true;
      }
    }
  }
  return judged;
}

}  // namespace

int run_grade(const Context& context, const GradeOptions& options) {
  const workshop::Bench bench(context.installation, job_for(options.run, nullptr));
  StatusLine status;
  status.show("grading on the " + bench.device.name);
  const auto progress = [&](auto done, auto total) { status.show_count("graded", done, total); };
  const workshop::Grades grades =
      workshop::grade(bench, context.catalogue.select(options.case_names), options.folder,
                      {{options.run.jobs, progress}, options.case_names.empty()});
  status.clear();

  // The table comes first, so that a file that cannot be written does not waste the run.
  if (context.json) {
    print_grades_json(grades);
  } else {
    print_grade_table(grades);
    print_grade_reasons(grades);
  }
  std::fflush(stdout);
  warn_of_unread(grades, options.folder);
  const bool judged = warn_of_unjudged(grades);
  const std::filesystem::path csv =
      options.csv.empty() ? options.folder / "grades.csv" : options.csv;
  const std::filesystem::path junit =
      options.junit.empty() ? options.folder / "grades.xml" : options.junit;
  write_file(csv, workshop::grades_as_csv(grades));
  write_file(junit, workshop::grades_as_junit(grades));
  if (!context.json) {
    print_next({{context.command("check CASE --file FILE"), "see one verdict in full"}},
               fmt::format("Open {} in a spreadsheet. {} has the same as JUnit XML.",
                           shown_path(csv), shown_path(junit)));
  }
  return judged ? exit_code::done : exit_code::cannot_judge;
}

}  // namespace casebook::cli
