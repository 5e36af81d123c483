#include "evidence/walkthrough/walkthrough.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "evidence/frame_judge.hpp"
#include "evidence/logs/parameters.hpp"
#include "evidence/names.hpp"
#include "evidence/walkthrough/cause_page.hpp"
#include "evidence/walkthrough/error_view.hpp"
#include "evidence/walkthrough/missing_lines.hpp"
#include "evidence/walkthrough/readable_log.hpp"
#include "evidence/walkthrough/run_choices.hpp"
#include "evidence/walkthrough/run_wording.hpp"
#include "evidence/walkthrough/wording.hpp"
#include "support/text.hpp"

namespace casebook::evidence {
namespace {

constexpr std::size_t most_groups = 200;
constexpr std::size_t most_output_lines = 200;
constexpr std::size_t most_log_lines = 2000;

/// A tool changes timing, so a bug may show only in the output of a plain run.
std::vector<std::string> output_lines(const Pack& pack, const Run& primary) {
  if (is_session(pack, primary)) return {};  // The Reading Guide has it.
  std::vector<std::string> lines = excerpt(primary.program_output, most_output_lines);
  if (pack.shown || !primary.findings.empty()) return lines;
  for (const Run& run : pack.runs) {
    if (run.tool != Tool::none || run.backend != primary.backend ||
        run.program_output == primary.program_output) {
      continue;
    }
    const std::vector<std::string> plain = excerpt(run.program_output, most_output_lines);
    lines.insert(lines.end(), {"", "[the same program, run with no tool]"});
    lines.insert(lines.end(), plain.begin(), plain.end());
  }
  return lines;
}

ErrorPage error_page(const Subject& subject, const Run& run, const std::vector<Group>& groups,
                     const ErrorViews& views) {
  ErrorPage page{.headline = quiet_headline(run),
                 .summary = run_summary(run),
                 .clean = is_clean(run),
                 .notices = run_notices(run),
                 .program_output = output_lines(subject.pack, run)};
  if (run.tool == Tool::none) {
    page.raw_log = excerpt(run.program_output, most_log_lines);
  } else if (!log_spoils(subject)) {
    // A sanitizer's log is readable as it is, and may be too large to copy.
    page.raw_log = run.backend == Backend::cpu && !run.log.empty()
                       ? excerpt(readable_log(run, frame_judge(subject.pack)), most_log_lines)
                       : excerpt(run.log, most_log_lines);
  } else {
    page.raw_log = {"[this log holds the trace, so it opens with the Root Cause page]"};
  }
  for (std::size_t index = 0; index < std::min(groups.size(), most_groups); ++index) {
    page.errors.push_back(views.view(groups[index]));
  }
  if (groups.size() > most_groups) {
    page.notices.push_back(fmt::format("Only the first {} of {} groups of errors are listed.",
                                       most_groups, groups.size()));
  }
  if (!page.errors.empty()) page.headline = page.errors.front().headline;
  if (!page.errors.empty() && fails_without_cause(run)) {
    page.headline = page.errors.front().headline = fmt::format(
        "The program failed with exit code {}. It also leaks, which does not explain that",
        run.exit_status.value_or(0));
  }
  if (&run == &primary_run(subject.pack) && !trim(subject.pack.notes.headline).empty()) {
    page.headline = printable_line(trim(subject.pack.notes.headline));
    if (!page.errors.empty()) page.errors.front().headline = page.headline;
  }
  return page;
}

std::vector<Card> launch_cards(const LaunchShape& launch) {
  const auto volume = [](const Index3& shape) {
    return std::uint64_t{shape[0]} * shape[1] * shape[2];
  };
  return {{"grid", format_index(launch.grid), counted(volume(launch.grid), "block")},
          {"block", format_index(launch.block), counted(volume(launch.block), "thread")}};
}

ContextPage context_page(const Pack& pack, const Run& run, const Finding* first,
                         const ErrorViews& views) {
  ContextPage page;
  // In a session, such a line is a debugger's answer, or is of another command.
  const std::string_view output = is_session(pack, run) ? std::string_view{} : run.program_output;
  for (const Parameter& parameter : read_parameters(output)) {
    page.parameters.push_back({printable_line(parameter.name), printable_line(parameter.value)});
  }
  if (page.parameters.empty() && !is_session(pack, run)) {
    page.absent.emplace_back(
        "The program printed no parameters: a line `name = value` becomes a card.");
  }
  if (const auto launch = views.launch(first)) {
    page.launch = launch_cards(*launch);
  } else if (first != nullptr && first->block) {
    page.absent.emplace_back(
        "The log does not give the launch shape. A program can print it, as in "
        "`launch = blocks (4,1,1), threads (256,1,1)`.");
  }
  if (first == nullptr) return page;
  const FrameJudge judge = frame_judge(pack);
  if (const Frame* const host = judge.telling_host_frame(*first->site)) {
    page.host_frame = views.frame_view(*host, judge.role(*host));
    if (page.host_frame->place.source) {
      page.marks.push_back({page.host_frame->place, MarkKind::related,
                            first->site->device_frames.empty() ? "call" : "launch"});
    }
  } else {
    page.absent.emplace_back("The log has no host frames for this error.");
  }
  return page;
}

std::vector<Mark> all_marks(const Walkthrough& walkthrough) {
  std::vector<Mark> marks = walkthrough.context.marks;
  const auto add = [&](const ErrorView& error) {
    marks.insert(marks.end(), error.marks.begin(), error.marks.end());
  };
  for (const ErrorView& error : walkthrough.first_error.errors) add(error);
  if (const auto& cause = walkthrough.cause) {
    if (cause->error) add(*cause->error);
    for (const StepView& step : cause->steps) marks.push_back(step.mark);
  }
  return marks;
}

}  // namespace

bool log_spoils(const Subject& subject) {
  return !subject.spoilers && !subject.is_exam &&
         traced_run(subject.pack) == &shown_run(subject.pack);
}

Walkthrough make_walkthrough(const Subject& subject) {
  const Pack& pack = subject.pack;
  const Run& run = shown_run(pack);
  const FrameJudge judge = frame_judge(pack);
  const std::vector<Group> groups = group_findings(run.findings, judge);
  const Finding* const first =
      groups.empty() ? nullptr : &run.findings[groups.front().members.front()];
  const SourcePane pane(subject, first != nullptr ? judge.user_frame(*first) : nullptr);
  const ErrorViews views(subject, pane, run);

  Walkthrough walkthrough{
      .title = printable_line(pack.notes.title.empty() ? pack.name : pack.notes.title),
      .backend = run.backend,
      .produced_by = produced_by(run),
      .caveats = run_caveats(run),
      .warnings = pane.stray_notes(),
      .no_source =
          "No source goes with this evidence. Give --source-root DIR to find the files "
          "that the log names.",
      .guide = guide_page(subject),
      .first_error = error_page(subject, run, groups, views),
      .context = context_page(pack, run, first, views),
      .choices = run_choices(subject),
      .is_exam = subject.is_exam};
  walkthrough.context.picture = subject.picture;
  for (const std::string& warning : pack.warnings) {
    if (walkthrough.warnings.size() < 20) walkthrough.warnings.push_back(printable_line(warning));
  }
  if (first != nullptr) {
    const std::string warning = line_information_warning(*first, judge);
    if (!warning.empty()) walkthrough.warnings.push_back(warning);
  }
  if (first == nullptr || walkthrough.first_error.errors.front().place.text.empty()) {
    walkthrough.no_source = "The log names no source line.";
  }
  if (subject.spoilers) {
    // The cause is told from the primary run, whichever is shown.
    const Run& primary = primary_run(pack);
    walkthrough.cause = cause_page(
        subject, pane,
        &run == &primary ? walkthrough.first_error
                         : error_page(subject, primary, group_findings(primary.findings, judge),
                                      ErrorViews(subject, pane, primary)));
    if (subject.fix) walkthrough.fix = make_fix_page(*subject.fix);
    walkthrough.proof = proof_page(pack);
  }
  walkthrough.sources = pane.views(all_marks(walkthrough));
  return walkthrough;
}

}  // namespace casebook::evidence
