#include <algorithm>

#include "evidence/pages/composer.hpp"

namespace casebook::evidence {
namespace {

/// The number of steps, if none is the origin.
std::size_t origin_index(const std::vector<StepView>& steps) {
  const auto is_origin = [](const StepView& step) { return step.mark.kind == MarkKind::origin; };
  return std::find_if(steps.begin(), steps.end(), is_origin) - steps.begin();
}

/// An audience predicts each step until it has seen the origin, or else the last step.
bool is_predicting(const Composer& out, const CausePage& cause) {
  return out.reader.presenting &&
         out.page.item.index + 1 < std::min(origin_index(cause.steps) + 1, cause.steps.size());
}

void add_steps(Composer& out, const CausePage& cause) {
  const std::size_t current = out.page.item.index;
  const bool predicting = is_predicting(out, cause);
  std::vector<StepView> steps = cause.steps;
  block::Source marked{.chief = current, .with_answer = !predicting};
  for (std::size_t index = 0; index < steps.size(); ++index) {
    if (predicting && index > current) {
      // Even its place would say where to look.
      steps[index] = {.mark = {.kind = MarkKind::step, .label = steps[index].mark.label}};
    } else {
      marked.marks.push_back(steps[index].mark);
    }
  }
  out.add(block::Steps{cause.provenance, std::move(steps), current});
  if (!cause.steps.empty()) out.source(std::move(marked));
}

/// The steps may be of another run and another thread than the error. So each picture stands under
/// a heading that says whose it is.
void add_error(Composer& out, const CausePage& cause, ErrorView error) {
  if (cause.traced_address && cause.traced_address != error.address_picture) {
    out.add(block::Heading{"The address that the steps lead to"});
    out.add(*cause.traced_address);
    error.address_picture.reset();
  }
  std::vector<Block> pictures = error_pictures(error);
  if (cause.error_is_new) {
    out.add(block::Heading{"What the simulator found"});
    add_record(out, error, "");
  } else if (cause.steps.empty() && !out.reader.turns_pages) {
    // With no steps to hold it against, a booklet would only repeat page 2.
    return add_suggestions(out, error);
  } else if (!pictures.empty()) {
    out.add(block::Heading{"The first error, as page 2 has it"});
  }
  if (cause.steps.empty()) add_error_source(out, error);
  for (Block& picture : pictures) out.add(std::move(picture));
  add_suggestions(out, error);
}

void add_noted_lines(Composer& out) {
  block::Source noted{.reach = 0};
  const std::vector<SourceView>& sources = out.walkthrough.sources;
  for (std::size_t file = 0; file < sources.size(); ++file) {
    int number = 0;
    for (const SourceLine& line : sources[file].lines) {
      ++number;
      if (!line.notes.empty()) noted.marks.push_back({{file, number}, MarkKind::step});
    }
  }
  if (noted.marks.empty()) return;
  out.add(block::Heading{"Notes on the source"});
  out.add(std::move(noted));
}

/// The explanation leads, and what the First Error has is left to that.
void compose_cause_of_report(Composer& out, const CausePage& cause) {
  const bool is_explained = !cause.explanation.empty();
  out.title(Tone::caution, cause.steps.empty() && is_explained ? "" : cause.headline);
  block::Explanation words{"The author's explanation", {}, "Your diagnosis", cause.claims};
  if (!concludes_with_explanation(cause)) words.prose = cause.explanation;
  out.add(std::move(words));
  if (!cause.steps.empty() && is_explained) out.add(block::Heading{"Step by step"});
  out.add(block::Steps{.caption = cause.provenance, .steps = cause.steps, .with_source = true});
  if (cause.timeline) out.add(*cause.timeline);
  if (!cause.timeline_problem.empty()) out.add(block::Notices{{cause.timeline_problem}});
  add_noted_lines(out);
  if (!cause.error) return;

  const ErrorView& error = *cause.error;
  if (cause.traced_address &&
      (cause.error_is_new || cause.traced_address != error.address_picture)) {
    out.add(block::Heading{"The address that the steps lead to"});
    out.add(*cause.traced_address);
  }
  if (cause.error_is_new) {
    out.add(block::Heading{"What the simulator found"});
    add_record(out, error, "");
    out.source({.marks = error.marks, .reach = 2});
  }
  // A guess has nothing to add to an origin that was traced.
  const auto is_origin = [](const auto& step) { return step.mark.kind == MarkKind::origin; };
  if (std::ranges::none_of(cause.steps, is_origin)) add_suggestions(out, error);
}

}  // namespace

void compose_root_cause(Composer& out, const CausePage& cause) {
  if (out.reader.reads_report) return compose_cause_of_report(out, cause);
  const std::size_t origin = origin_index(cause.steps);
  const std::size_t current =
      out.select(cause.steps.size(), origin < cause.steps.size() ? origin : 0);
  const bool predicting = is_predicting(out, cause);
  out.title(Tone::caution, predicting ? "What Happens Next?" : cause.headline,
            cause.steps.empty() ? Place{} : cause.steps[current].mark.place);
  add_steps(out, cause);
  if (predicting) return;  // All the rest tells the answer.
  if (cause.timeline) out.add(*cause.timeline);
  if (!cause.timeline_problem.empty()) out.add(block::Notices{{cause.timeline_problem}});
  // An audience has no use for what the presenter once answered.
  const auto claims = out.reader.presenting ? std::vector<ClaimView>{} : cause.claims;
  if (!cause.explanation.empty() || !claims.empty()) {
    out.add(block::Explanation{"The author's explanation", cause.explanation, "Your diagnosis",
                               claims});
  }
  if (cause.error) add_error(out, cause, *cause.error);
  // With no line to mark, the source still has the author's notes on the cause.
  if (out.page.find<block::Source>() == nullptr) out.source({});
}

}  // namespace casebook::evidence
