#include "evidence/walkthrough/cause_page.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "evidence/facts/trace_facts.hpp"
#include "evidence/file_name.hpp"
#include "evidence/names.hpp"
#include "evidence/pack/told_steps.hpp"
#include "evidence/timeline/timelines.hpp"
#include "evidence/walkthrough/error_view.hpp"
#include "evidence/walkthrough/numbers.hpp"
#include "evidence/walkthrough/wording.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace casebook::evidence {
namespace {

std::string_view origin_sentence(OriginKind kind) {
  switch (kind) {
    case OriginKind::wrap:
      return "An integer wraps";
    case OriginKind::narrowing:
      return "A value loses its upper bits";
    case OriginKind::saturation:
      return "A float leaves the integer's range";
    case OriginKind::dead_frame:
      return "A pointer outlives its stack frame";
    case OriginKind::not_finite:
      return "A NaN or an infinity is made";
    case OriginKind::host_pointer:
      return "A host pointer is handed to a kernel";
    case OriginKind::division_by_zero:
      return "An integer is divided by zero";
    case OriginKind::freed:
      break;
  }
  return "A pointer outlives its allocation";
}

ValueView pinned_value(std::string_view text) {
  const std::size_t sign = text.find(" = ");
  if (sign == text.npos) return {"value", printable_line(text)};
  const std::string_view value = text.substr(sign + 3);
  return {.name = printable_line(text.substr(0, sign)),
          .text = printable_line(value),
          .forms = number_forms(value)};
}

/// A reader must be able to tell what was captured from what someone wrote.
std::string whose_step(const ToldStep& step) {
  if (!step.noted.pinned.empty())
    return "Pinned by the author: " + printable_line(step.noted.pinned);
  if (trim(step.noted.text).empty()) return "";
  return step.traced != nullptr ? "Traced, and in the author's words" : "The author's step";
}

StepView step_view(const ToldStep& step, std::size_t number, const SourcePane& pane) {
  StepView view{
      .mark = {step.traced != nullptr ? pane.place(step.traced->where)
                                      : pane.noted_place(step.noted.file, step.noted.line),
               step.is_origin ? MarkKind::origin : MarkKind::step, std::to_string(number)},
      .text = printable(trim(step.text())),
      .aside = whose_step(step)};
  if (step.traced != nullptr) {
    for (const TraceValue& value : step.traced->values) view.values.push_back(value_view(value));
  }
  for (const std::string& value : step.noted.values) view.values.push_back(pinned_value(value));
  if (step.noted.is_origin) {
    view.badge = "origin";
  } else if (!step.mark().empty()) {
    view.badge = fmt::format("{}{}", step.is_origin ? "origin: " : "", step.mark());
    std::replace(view.badge.begin(), view.badge.end(), '_', ' ');
  }
  return view;
}

std::string trace_provenance(const Finding& traced, const Pack& pack) {
  const Run& run = *traced_run(pack);
  const bool is_partial = !run.partial.empty();
  std::string text = "Traced by the CPU simulator";
  if (traced.thread && traced.block) {
    text += fmt::format(", for thread {} in block {}", format_index(*traced.thread),
                        format_index(*traced.block));
  }
  if (primary_run(pack).backend == Backend::gpu) {
    text += fmt::format(", in a {}run of its own: its numbers may differ from the GPU's",
                        is_partial ? "partial " : "");
  }
  const auto& facts = traced.site->facts;
  if (!facts || !facts->history || facts->history->is_of_debug_build || !traced.block)
    return text + '.';
  const bool is_our_build = pack.recipe || !pack.harness.empty();
  if (frame_judge(pack).user_frame(traced.site->device_frames) == nullptr) return text + '.';
  return fmt::format("{}. It is told from the optimised build, whose values have no names{}.", text,
                     is_our_build ? ", because the -G build does not show this fault"
                                  : ": build with -G to get them");
}

void add_told_steps(CausePage& page, const Pack& pack, const std::vector<ToldStep>& steps,
                    const SourcePane& pane) {
  const Finding* const traced = traced_finding(pack);
  page.headline = page.error ? "The steps that lead to the error" : "The steps that explain it";
  if (traced != nullptr && is_answer(*traced)) page.headline = printable_line(traced->site->title);
  bool has_traced_step = false;
  for (const ToldStep& step : steps) {
    const StepView& view = page.steps.emplace_back(step_view(step, page.steps.size() + 1, pane));
    has_traced_step |= step.traced != nullptr;
    if (!step.is_origin) continue;
    const std::optional<OriginKind> kind =
        step.traced != nullptr ? step.traced->mark : std::nullopt;
    page.headline = kind ? origin_sentence(*kind) : "It goes wrong";
    if (!view.mark.place.text.empty()) page.headline += " at " + view.mark.place.text;
  }
  page.provenance = has_traced_step && traced != nullptr ? trace_provenance(*traced, pack) : "";
  if (pack.notes.steps.empty()) return;
  const std::size_t left_out = manuscript_of(pack).left_out();
  page.provenance = trim(fmt::format(
      "The author chose these steps{}. {}",
      left_out == 0 ? "" : fmt::format(", and left out {}", left_out), page.provenance));
}

void add_timeline(CausePage& page, const Pack& pack, const Finding& finding,
                  const SourcePane& pane) {
  const auto run =
      std::ranges::find_if(pack.runs, [](const Run& any) { return any.recording != nullptr; });
  if (run == pack.runs.end()) return;
  try {
    page.timeline =
        timeline_of(finding, run->recording,
                    {.place_of = [&](const Frame& frame) { return pane.place(frame); }});
  } catch (const InputError& error) {
    page.timeline_problem = printable_line(fmt::format("There is no timeline: {}", error.what()));
  }
}

}  // namespace

CausePage cause_page(const Subject& subject, const SourcePane& pane, const ErrorPage& errors) {
  const Pack& pack = subject.pack;
  CausePage page{.explanation = markdown::read_notes(printable(pack.notes.explanation),
                                                     markdown::LineBreaks::joined)};
  for (const CauseClaim& claim : subject.claims) {
    page.claims.insert(page.claims.begin(),
                       {answer_to(claim), claim.role == LineRole::cause, printable(claim.because)});
  }
  const auto found = std::find_if(pack.runs.begin(), pack.runs.end(),
                                  [](const Run& run) { return !run.findings.empty(); });
  const bool simulated = std::any_of(pack.runs.begin(), pack.runs.end(),
                                     [](const Run& run) { return run.backend == Backend::cpu; });
  if (!errors.errors.empty()) {
    page.error = errors.errors.front();
  } else if (found != pack.runs.end()) {
    page.error = ErrorViews(subject, pane, *found)
                     .view(group_findings(found->findings, frame_judge(pack)).front());
    page.error_is_new = true;
  }

  const Finding* const traced = traced_finding(pack);
  if (found != pack.runs.end()) {
    const bool is_of_a_finding = traced != nullptr && !is_answer(*traced);
    add_timeline(page, pack,
                 is_of_a_finding ? traced_run(pack)->findings.front() : found->findings.front(),
                 pane);
  }
  const std::vector<ToldStep> steps = told_steps(pack);
  if (traced != nullptr || !steps.empty()) {
    add_told_steps(page, pack, steps, pane);
    if (traced != nullptr && traced->kind == Kind::out_of_bounds)
      page.traced_address = address_picture(*traced);
  } else if (page.error && fails_without_cause(*found)) {
    page.headline = "No check sees why the program failed";
    page.provenance =
        "`capture --why LINE` follows any value back, and `--floats` looks for a NaN.";
  } else if (page.error_is_new) {
    page.provenance = "Found by the CPU simulator.";
  } else if (page.error && simulated) {
    page.headline = page.error->title;
    page.provenance = "The simulator has no steps to add for this error.";
  } else if (page.error) {
    page.headline = "This evidence has no trace";
    page.provenance =
        "The simulator can follow an error back to its origin: capture a single-file repro "
        "with `casebook capture FILE.cu --on cpu -o PACK`.";
  } else {
    page.headline =
        page.explanation.empty() ? "There is no error to trace" : "No tool sees this bug";
    page.provenance = "No run of this pack has a finding.";
  }
  if (page.error_is_new && page.error && std::ranges::none_of(steps, &ToldStep::is_origin) &&
      (traced == nullptr || !is_answer(*traced))) {
    page.headline = "The simulator sees what the GPU's log does not";
  }
  return page;
}

std::optional<std::string> origin_hint(const Pack& pack) {
  const TraceStep* const origin = origin_step(pack);
  if (origin == nullptr) return std::nullopt;
  return printable_line(fmt::format("The simulator's trace puts the origin at {}:{}. {}",
                                    base_name(origin->where.file), origin->where.line,
                                    origin->text));
}

}  // namespace casebook::evidence
