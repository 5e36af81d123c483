#include "workshop/judge/feedback.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "evidence/walkthrough/run_wording.hpp"
#include "evidence/walkthrough/wording.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "workshop/judge/gpu_sight.hpp"
#include "workshop/judge/known_failures.hpp"
#include "workshop/judge/test_report.hpp"
#include "workshop/system/folders.hpp"

namespace casebook::workshop {
namespace {

/// The header that says what the learner's file must do, as the tab next to it.
void add_contract(const Case& exercise, std::vector<evidence::SourceFile>& sources) {
  const std::string name = "kernel.hpp";
  const auto is_it = [&](const evidence::SourceFile& source) { return source.name == name; };
  if (std::any_of(sources.begin(), sources.end(), is_it) || !is_present(exercise.folder / name)) {
    return;
  }
  const std::size_t own = std::min(sources.size(), 1 + exercise.build.editable.size());
  sources.insert(sources.begin() + static_cast<std::ptrdiff_t>(own),
                 {name, read_file(exercise.folder / name)});
}

/// The harness and GoogleTest are the same in every failure.
void drop_test_frames(evidence::ErrorView& error) {
  for (evidence::Stack& stack : error.stacks) {
    const auto last_own =
        std::find_if(stack.frames.rbegin(), stack.frames.rend(),
                     [](const auto& frame) { return frame.place.source.has_value(); });
    if (last_own != stack.frames.rend()) stack.frames.erase(last_own.base(), stack.frames.end());
  }
}

evidence::Walkthrough walkthrough_of(const Case& exercise, const evidence::Pack& attempt) {
  if (attempt.runs.empty()) return sources_alone(exercise, attempt.sources);
  evidence::Subject subject{.pack = attempt, .spoilers = false};
  add_contract(exercise, subject.pack.sources);
  evidence::Walkthrough walkthrough = evidence::make_walkthrough(subject);
  // Learners want to see all that they wrote.
  for (evidence::SourceView& source : walkthrough.sources) source.folds.clear();
  for (evidence::ErrorView& error : walkthrough.first_error.errors) drop_test_frames(error);
  return walkthrough;
}

void add_tests(const CheckResult& result, evidence::Attempt& attempt) {
  using Status = TestResult::Status;
  constexpr std::array words = {"passed", "FAILED", "unfinished", "not run"};
  std::size_t passed = 0;
  for (const TestResult& test : result.tests) {
    const std::string name = printable_line(test.name);
    attempt.outcomes.push_back({words.at(static_cast<std::size_t>(test.status)), name});
    if (test.status == Status::passed) ++passed;
    if (test.status == Status::failed || test.status == Status::unfinished) {
      attempt.failed_tests.push_back({name, printable(trim(test.message))});
    }
  }
  if (!result.tests.empty() && result.verdict != Verdict::pass) {
    attempt.tests = fmt::format("{} of {} passed", passed, counted(result.tests.size(), "test"));
  }
}

std::vector<std::string> printed_by_learner(std::string_view output) {
  constexpr std::size_t most_lines = 200;
  std::string own;
  while (!output.empty()) {
    const std::string_view line = take_line(output);
    if (!line.starts_with(test_output_mark)) own.append(line) += '\n';
  }
  return evidence::excerpt(own, most_lines);
}

evidence::Attempt describe_result(const Case& exercise, const CheckResult& result,
                                  const std::string& shown_name) {
  evidence::Attempt attempt{result.verdict, printable(result.reason), printable(result.next_step)};
  attempt.walkthrough = walkthrough_of(exercise, result.attempt);
  attempt.walkthrough.is_exam = exercise.is_exam;
  const std::vector<evidence::SourceFile>& sources = result.attempt.sources;
  std::vector<evidence::SourceView>& views = attempt.walkthrough.sources;
  // The learner's files get the names by which their editor or terminal finds them.
  for (evidence::SourceView& view : views) {
    const bool is_main = view.file == sources.at(0).name;
    view.is_editable = is_main || std::ranges::count(exercise.build.editable, view.file) != 0;
    if (!view.is_editable || shown_name.empty()) continue;
    view.name = printable_line(
        is_main ? shown_name
                : std::filesystem::path(shown_name).replace_filename(view.file).string());
  }
  const auto place_of = [&](const std::string& file, int line) {
    const auto view = std::ranges::find(views, file, &evidence::SourceView::file);
    const auto source = std::ranges::find(sources, file, &evidence::SourceFile::name);
    const bool is_own = view != views.end() && view->is_editable && source != sources.end();
    evidence::Place place{.file = is_own ? view->name : printable_line(file), .shown_line = line};
    place.text = line > 0 ? fmt::format("{}:{}", place.file, line) : place.file;
    if (is_own && line > 0 && !contains(source->text, {"\0", 1})) {
      place.source = view - views.begin();
      place.line = line;
    }
    return place;
  };

  attempt.place = place_of(result.source.empty() ? sources.at(0).name : result.source, result.line);
  for (const Diagnostic& error : result.compiler_errors) {
    const evidence::Place place = place_of(error.file, error.line);
    attempt.compiler_errors.push_back({place.text.empty() ? "error" : place.text,
                                       printable(ellipsize(error.message, 1000)), place});
  }
  for (const std::string& sample : result.samples) attempt.samples.push_back(printable(sample));
  for (const std::string& remark : result.remarks) attempt.remarks.push_back(printable(remark));
  add_tests(result, attempt);
  if (!result.attempt.runs.empty()) {
    attempt.printed = printed_by_learner(primary_run(result.attempt).program_output);
  }
  return attempt;
}

std::optional<evidence::TemptingFix> tempting_fix_for(const Case& exercise,
                                                      const CheckResult& result) {
  try {
    const std::optional<WrongFix> fix = matching_wrong_fix(exercise, result);
    if (!fix) return std::nullopt;
    const std::vector<std::string> reason = evidence::paragraphs(fix->reason);
    return evidence::TemptingFix{printable_line(fix->title),
                                 fmt::to_string(fmt::join(reason, " "))};
  } catch (const InputError&) {
    return std::nullopt;  // A damaged solution must not cost a verdict. `verify` reports it.
  }
}

}  // namespace

evidence::Attempt describe_attempt(const Case& exercise, const CheckResult& result,
                                   const std::string& shown_name) {
  evidence::Attempt whole = describe_result(exercise, result, shown_name);
  whole.tempting = tempting_fix_for(exercise, result);
  const std::optional<CheckResult> seen = as_a_gpu_shows(exercise, result);
  if (!seen) return whole;
  evidence::Attempt attempt = describe_result(exercise, *seen, shown_name);
  attempt.tempting = whole.tempting;
  attempt.in_full = std::make_shared<const evidence::Attempt>(std::move(whole));
  return attempt;
}

evidence::Walkthrough sources_alone(const Case& exercise, std::vector<evidence::SourceFile> files) {
  const std::size_t own_count = files.size();
  add_contract(exercise, files);
  evidence::Walkthrough walkthrough;
  for (const evidence::SourceFile& source : files) {
    evidence::SourceView& view = walkthrough.sources.emplace_back(
        evidence::SourceView{.name = printable_line(source.name), .file = source.name});
    view.is_editable = walkthrough.sources.size() <= own_count;
    for (evidence::CodeLine& code : evidence::highlight(source.text)) {
      view.lines.push_back({std::to_string(view.lines.size() + 1), std::move(code)});
    }
  }
  return walkthrough;
}

}  // namespace casebook::workshop
