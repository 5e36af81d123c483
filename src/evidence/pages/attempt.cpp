#include "evidence/pages/attempt.hpp"

#include "evidence/pages/composer.hpp"

namespace casebook::evidence {
namespace {

Tone tone_of(Verdict verdict) {
  if (verdict == Verdict::pass) return Tone::good;
  return verdict == Verdict::fail ? Tone::bad : Tone::caution;
}

void compose_unchecked(Composer& out, const Learner& learner) {
  const bool checking = !learner.checking.empty();
  out.title(Tone::lively, checking ? "Checking Your File" : "Edit, Save, and See the Verdict");
  out.add(block::Paragraph{
      "This is your copy of the broken file. Each time you save it, it is compiled and tested, and "
      "its findings appear here beside your own source.",
      Tone::quiet});
  out.add(block::Listing{{learner.file}});
  if (checking) {
    out.add(block::Paragraph{learner.checking, Tone::lively});
  } else {
    out.add(
        block::Offers{{{.label = "Open in your editor", .deed = Offer::Deed::edit, .primary = true},
                       {"Check it as it is", Offer::Deed::check}}});
  }
  add_task(out);
}

std::vector<Offer> after_a_pass(const Learner& learner) {
  std::vector<Offer> offers{
      {.label = "See the root cause", .page = Page::root_cause, .primary = true}};
  if (const auto& next = learner.next_case) {
    offers.push_back({.label = "Go on to " + next->short_name,
                      .deed = Offer::Deed::open_case,
                      .case_name = next->name});
  }
  return offers;
}

}  // namespace

std::string_view headline_of(Verdict verdict) {
  if (verdict == Verdict::pass) return "Passed";
  return verdict == Verdict::fail ? "Not Fixed Yet" : "Could Not Be Judged";
}

void compose_attempt(Composer& out, const Learner& learner) {
  if (learner.attempt == nullptr) return compose_unchecked(out, learner);
  const Attempt& attempt = *learner.attempt;
  const std::vector<ErrorView>& errors = out.walkthrough.first_error.errors;
  const std::size_t selected = out.select(errors.size());
  out.title(tone_of(attempt.verdict), std::string(headline_of(attempt.verdict)),
            errors.empty() ? Place{} : errors[selected].place);

  block::Ruling ruling{
      tone_of(attempt.verdict), attempt.reason, {attempt.next_step, attempt.tests}};
  std::erase(ruling.remarks, "");
  out.add(std::move(ruling));
  if (attempt.verdict == Verdict::pass) out.add(block::Offers{after_a_pass(learner)});

  out.section<block::Bullets>("Remarks on your fix", attempt.remarks);
  out.section<block::Problems>("Compiler errors", attempt.compiler_errors);
  if (errors.empty()) {
    block::Source marked;
    for (const Problem& error : attempt.compiler_errors) {
      marked.marks.push_back({error.place, MarkKind::fault, "error"});
    }
    out.source(std::move(marked));
  } else {
    add_error_report(out);
  }
  out.section<block::Problems>("Failed tests", attempt.failed_tests);
  out.section<block::Bullets>("What was sampled", attempt.samples);
  add_raw_log(out);
}

}  // namespace casebook::evidence
