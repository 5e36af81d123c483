#include "evidence/pages/trial.hpp"

#include <algorithm>

#include "evidence/pages/composer.hpp"
#include "evidence/walkthrough/run_choices.hpp"

namespace casebook::evidence {

void add_trial_form(Composer& out, const Learner& learner) {
  const TrialPlan& plan = learner.plan;
  block::Form form{.settings = plan.settings, .status = learner.running};
  for (const Tool tool : tools_to_pick) {
    form.tools.push_back({.label = tool_label(tool),
                          .deed = Offer::Deed::pick_tool,
                          .primary = tool == plan.tool,
                          .number = static_cast<int>(tool)});
  }
  form.debug = {.label = "-G", .deed = Offer::Deed::toggle_debug, .primary = plan.debug};
  if (learner.trial != nullptr) form.offers.push_back({"Reset", Offer::Deed::forget_trial});
  form.offers.push_back({"Step through", Offer::Deed::inspect_trial});
  form.offers.push_back({.label = "Run", .deed = Offer::Deed::run, .primary = true});
  if (form.status.empty()) {
    form.subject = learner.file.empty() ? "Runs the shipped kernel" : "Runs your copy";
    if (plan.settings.empty()) form.subject += ", on the one input of the report";
  }
  out.add(std::move(form));
}

void compose_trial(Composer& out, const Learner& learner, const Trial& trial) {
  constexpr std::size_t most_errors = 4;
  const ErrorPage& found = out.walkthrough.first_error;
  const Tone tone = trial.verdict == Verdict::pass   ? Tone::lively
                    : trial.verdict == Verdict::fail ? Tone::bad
                                                     : Tone::caution;
  out.title(tone, "Your Run", found.errors.empty() ? Place{} : found.errors[0].place);
  add_trial_form(out, learner);
  out.add(block::Ruling{tone, trial.reason, trial.remarks});
  out.section<block::Problems>("Compiler errors", trial.compiler_errors);
  for (std::size_t i = 0; i < std::min(found.errors.size(), most_errors); ++i) {
    if (!found.errors[i].follow_on) out.add(block::Record{found.errors[i].lines});
  }
  if (found.errors.empty()) {
    block::Source marked;
    for (const Problem& error : trial.compiler_errors) {
      marked.marks.push_back({error.place, MarkKind::fault, "error"});
    }
    out.source(std::move(marked));
  } else {
    add_error_source(out, found.errors[0]);
  }
  out.section<block::Listing>("Program output", found.program_output);
  out.section<block::Listing>("By hand, on a GPU", trial.commands);
  add_raw_log(out);
}

}  // namespace casebook::evidence
