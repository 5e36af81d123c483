#include "workshop/judge/verify.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "cli/commands.hpp"
#include "cli/shared/exit_code.hpp"
#include "cli/shared/json_reports.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace casebook::cli {
namespace {

using workshop::Verdict;

void print_verification(const workshop::CaseVerification& verification) {
  constexpr std::array words = {"ok      ", "PROBLEM ", "UNJUDGED"};
  std::size_t width = 0;
  for (const workshop::Claim& claim : verification.claims) {
    width = std::max(width, text_width(claim.name));
  }
  print_paragraph(verification.case_name, 0, Style::bold);
  for (const workshop::Claim& claim : verification.claims) {
    const char* word = words.at(static_cast<std::size_t>(claim.outcome));
    const std::string lead =
        fmt::format("  {} {}  {}  ", paint(style_of(claim.outcome), word), fit(claim.name, width),
                    claim.verdict == Verdict::pass   ? "passes"
                    : claim.verdict == Verdict::fail ? "fails "
                                                     : "      ");
    // A problem is told in full, and the rest on a line each.
    fmt::print("{}{}\n", lead,
               claim.outcome == Verdict::pass ? paint(Style::dim, ellipsize(claim.detail, 100))
                                              : paint(Style::plain, claim.detail));
  }
  for (const std::string& warning : verification.warnings) {
    print_beside("  " + paint(Style::yellow, "warning ") + " ", 11, warning);
  }
  fmt::print("\n");
}

std::size_t count_claims(const std::vector<workshop::CaseVerification>& cases, Verdict outcome) {
  std::size_t count = 0;
  for (const workshop::CaseVerification& verification : cases) {
    for (const workshop::Claim& claim : verification.claims) count += claim.outcome == outcome;
  }
  return count;
}

}  // namespace

int run_verify(const Context& context, const VerifyOptions& options) {
  const auto& unreadable = context.catalogue.unreadable;
  if (options.case_names.empty() && !unreadable.empty())
    throw InputError(unreadable.begin()->second);
  const std::vector<const workshop::Case*> cases = context.catalogue.select(options.case_names);
  for (const workshop::Case* exercise : cases) {
    if (!exercise->is_exam) continue;
    throw InputError(fmt::format(
        "{} is set as an exam, with no fix: verify the case that it came from", exercise->name));
  }
  if (options.mutants) return run_mutants(context, cases, options);
  const workshop::Bench bench(context.installation, job_for(options.run, nullptr));

  StatusLine status;
  status.show(
      fmt::format("verifying {} on the {}", counted(cases.size(), "case"), bench.device.name));
  const auto progress = [&](auto done, auto total) { status.show_count("verified", done, total); };
  const std::vector<workshop::CaseVerification> results = workshop::verify(
      bench, cases, {{options.run.jobs, progress}, options.repeats, options.only, options.record});
  status.clear();

  const std::size_t problems = count_claims(results, Verdict::fail);
  const std::size_t unjudged = count_claims(results, Verdict::not_judged);
  const Verdict verdict = problems != 0   ? Verdict::fail
                          : unjudged != 0 ? Verdict::not_judged
                                          : Verdict::pass;
  if (context.json) {
    print_verify_json(results, verdict, bench.device.backend);
    return exit_code::of(verdict);
  }
  for (const workshop::CaseVerification& verification : results) print_verification(verification);
  print_paragraph(
      fmt::format("{} on the {}{}: {} ok, {}, {} not judged.", counted(cases.size(), "case"),
                  bench.device.name,
                  options.repeats > 1 ? fmt::format(", {} times", options.repeats) : "",
                  count_claims(results, Verdict::pass), counted(problems, "problem"), unjudged),
      0, style_of(verdict));
  if (verdict != Verdict::pass) {
    print_next({{context.command("verify CASE --only NAME"), "try one of them again"},
                {context.command("check CASE --file FILE"), "see a whole verdict"}});
  }
  return exit_code::of(verdict);
}

}  // namespace casebook::cli
