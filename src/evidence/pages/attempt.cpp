#include "evidence/pages/attempt.hpp"

#include <algorithm>

#include "evidence/pages/composer.hpp"
#include "support/text.hpp"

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

std::vector<Offer> after_a_pass(const Learner& learner, bool is_exam) {
  std::vector<Offer> offers;
  if (!is_exam) {
    offers.push_back({.label = "See the root cause", .page = Page::root_cause, .primary = true});
  }
  if (const auto& next = learner.next_case) {
    offers.push_back({.label = "Go on to " + next->short_name,
                      .deed = Offer::Deed::open_case,
                      .case_name = next->name});
  }
  return offers;
}

/// A terminal's verdict must fit on its screen, where a page can scroll.
bool is_brief(const Composer& out) { return !out.reader.turns_pages; }

std::string cut_to_lines(std::string_view text, std::size_t most) {
  std::string kept;
  for (; most > 0 && !text.empty(); --most) kept.append(take_line(text)) += '\n';
  return text.empty() ? kept : kept + "... and more: `check --json` has it all.";
}

void add_compiler_errors(Composer& out, const Attempt& attempt) {
  constexpr std::size_t most_in_brief = 5;
  std::vector<Problem> errors = attempt.compiler_errors;
  const bool has_more = is_brief(out) && errors.size() > most_in_brief;
  if (has_more) errors.resize(most_in_brief);
  block::Source marked;
  for (const Problem& error : errors) {
    marked.marks.push_back({error.place, MarkKind::fault, "error"});
  }
  out.section<block::Problems>("Compiler errors", std::move(errors));
  if (has_more) out.add(block::Paragraph{"... and more.", Tone::quiet});
  if (marked.marks.empty() && attempt.place.source) {
    marked.marks.push_back({attempt.place, MarkKind::fault, "here"});
  }
  out.source(std::move(marked));
}

void add_failing_input(Composer& out, const Attempt& attempt) {
  std::vector<Offer> offers;
  if (!attempt.failed_tests.empty()) {
    Problem first = attempt.failed_tests.front();
    if (is_brief(out)) first.detail = cut_to_lines(first.detail, 8);
    offers.push_back({.label = "Inspect this run",
                      .deed = Offer::Deed::inspect_test,
                      .primary = true,
                      .test_name = first.title});
    if (has_wrong_output(first)) {
      offers.push_back({.label = "Which store wrote it?",
                        .deed = Offer::Deed::inspect_test,
                        .test_name = first.title,
                        .number = 1});
    }
    out.section<block::Problems>("The failing input", std::vector{std::move(first)});
  }
  if (attempt.in_full) {
    offers.push_back({"Hint: what the simulator saw", Offer::Deed::simulator_hint});
  }
  if (!offers.empty()) out.add(block::Offers{std::move(offers)});
}

void add_findings(Composer& out) {
  constexpr std::size_t most_in_brief = 5;
  const ErrorPage& found = out.walkthrough.first_error;
  out.add(block::Heading{"What the checks found"});
  if (!is_brief(out)) return add_error_report(out);
  add_error_source(out, found.errors.front());
  block::Record record{found.errors.front().lines, found.summary};
  for (std::size_t index = 1; index < std::min(found.errors.size(), most_in_brief + 1); ++index) {
    const ErrorView& error = found.errors[index];
    if (error.follow_on) break;
    record.lines.push_back("Also: " + error.title + (error.place.text.empty() ? "" : " at ") +
                           error.place.text);
  }
  out.add(std::move(record));
}

void add_printed(Composer& out, std::vector<std::string> lines) {
  constexpr std::size_t most_in_brief = 24;
  constexpr std::size_t widest_in_brief = 200;
  if (is_brief(out)) {
    const bool has_more = lines.size() > most_in_brief;
    if (has_more) lines.resize(most_in_brief);
    for (std::string& line : lines) line = ellipsize(line, widest_in_brief);
    if (has_more) lines.emplace_back("... and more: `check -o PACK` keeps the rest.");
  }
  out.section<block::Listing>("Your code printed", std::move(lines));
}

void add_completed_module(Composer& out, const Attempt& attempt) {
  const std::optional<ModuleRecord>& module = attempt.completed_module;
  if (!module) return;
  out.add(block::Heading{module->heading});
  out.add(block::Paragraph{module->totals, Tone::good});
  out.add(block::Facts{module->cases});
}

}  // namespace

bool has_wrong_output(const Problem& failed_test) {
  return contains(failed_test.detail, "differ from the CPU reference");
}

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

  block::Ruling ruling{tone_of(attempt.verdict), attempt.reason};
  if (!is_brief(out)) ruling.remarks = {attempt.next_step};
  std::erase(ruling.remarks, "");
  out.add(std::move(ruling));
  if (attempt.verdict == Verdict::pass) {
    std::vector<Offer> offers = after_a_pass(learner, attempt.walkthrough.is_exam);
    if (!offers.empty()) out.add(block::Offers{std::move(offers)});
  }
  if (!is_brief(out)) add_completed_module(out, attempt);

  for (const std::string& remark : attempt.remarks) {
    out.add(block::Heading{"Remark"});
    out.add(block::Paragraph{remark});
  }
  add_failing_input(out, attempt);
  if (const auto& fix = attempt.tempting) {
    out.add(block::Explanation{"It fails just as a tempting fix does",
                               {{.text = fix->title + ". " + fix->reason}}});
  }
  errors.empty() ? add_compiler_errors(out, attempt) : add_findings(out);
  if (!is_brief(out) && !attempt.failed_tests.empty()) {
    out.section<block::Problems>("Other failed tests", std::vector(attempt.failed_tests.begin() + 1,
                                                                   attempt.failed_tests.end()));
  }
  out.section<block::Facts>(attempt.tests.empty() ? "Tests" : attempt.tests, attempt.outcomes);
  out.section<block::Bullets>("Sampled", attempt.samples);
  add_printed(out, attempt.printed);
  // In a terminal, what comes last stays in sight.
  is_brief(out) ? add_completed_module(out, attempt) : add_raw_log(out);
}

}  // namespace casebook::evidence
