#include "evidence/walkthrough/cause_page.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "evidence/facts/trace_facts.hpp"
#include "evidence/file_name.hpp"
#include "evidence/names.hpp"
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

StepView step_view(const TraceStep& step, std::size_t number, bool is_origin,
                   const SourcePane& pane) {
  StepView view{.mark = {pane.place(step.where), is_origin ? MarkKind::origin : MarkKind::step,
                         std::to_string(number)},
                .text = printable_line(step.text)};
  for (const TraceValue& value : step.values) view.values.push_back(value_view(value));
  if (step.mark) {
    view.badge = fmt::format("{}{}", is_origin ? "origin: " : "", name_of(*step.mark));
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

void add_trace(CausePage& page, const Pack& pack, const Finding& traced, const SourcePane& pane) {
  const TraceStep* const origin = origin_step(pack);
  for (const TraceStep& step : traced.site->trace) {
    page.steps.push_back(step_view(step, page.steps.size() + 1, &step == origin, pane));
  }
  page.provenance = trace_provenance(traced, pack);
  page.headline = "The steps that lead to the error";
  if (is_answer(traced)) page.headline = printable_line(traced.site->title);
  if (origin == nullptr || !origin->mark) return;
  const Place place = pane.place(origin->where);
  page.headline = origin_sentence(*origin->mark);
  if (!place.text.empty()) page.headline += " at " + place.text;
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
  CausePage page{.explanation = paragraphs(pack.notes.explanation)};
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
  if (traced != nullptr) {
    add_trace(page, pack, *traced, pane);
    if (traced->kind == Kind::out_of_bounds) page.traced_address = address_picture(*traced);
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
  if (page.error_is_new && page.error && origin_step(pack) == nullptr &&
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
