#include "evidence/walkthrough/cause_page.hpp"

#include <fmt/format.h>

#include <algorithm>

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
  const bool is_partial = std::any_of(pack.runs.begin(), pack.runs.end(), [&](const Run& run) {
    return run.findings.data() == &traced && !run.partial.empty();
  });
  std::string text = "Traced by the CPU simulator";
  if (traced.thread && traced.block) {
    text += fmt::format(", for thread {} in block {}", format_index(*traced.thread),
                        format_index(*traced.block));
  }
  if (primary_run(pack).backend == Backend::gpu) {
    text += fmt::format(", in a {}run of its own: its numbers may differ from the GPU's",
                        is_partial ? "partial " : "");
  }
  return text + '.';
}

void add_trace(CausePage& page, const Pack& pack, const Finding& traced, const SourcePane& pane) {
  const TraceStep* const origin = origin_step(pack);
  for (const TraceStep& step : traced.site->trace) {
    page.steps.push_back(step_view(step, page.steps.size() + 1, &step == origin, pane));
  }
  page.provenance = trace_provenance(traced, pack);
  page.headline = "The steps that lead to the error";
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
    add_timeline(page, pack, traced != nullptr ? *traced : found->findings.front(), pane);
  }
  if (traced != nullptr) {
    add_trace(page, pack, *traced, pane);
    if (traced->kind == Kind::out_of_bounds) page.traced_address = address_picture(*traced);
  } else if (page.error_is_new) {
    page.provenance = "Found by the CPU simulator.";
  } else if (page.error && simulated) {
    page.headline = page.error->title;
    page.provenance = "The simulator has no steps to add for this error.";
  } else if (page.error) {
    page.headline = "This evidence has no trace";
    page.provenance =
        "The simulator can follow a bad address back to its origin: capture a single-file repro "
        "with `casebook capture FILE.cu --on cpu -o PACK`.";
  } else {
    page.headline =
        page.explanation.empty() ? "There is no error to trace" : "No tool sees this bug";
    page.provenance = "No run of this pack has a finding.";
  }
  if (page.error_is_new && page.error && origin_step(pack) == nullptr) {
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
