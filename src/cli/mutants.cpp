#include "workshop/judge/mutants.hpp"

#include <fmt/format.h>

#include "cli/commands.hpp"
#include "cli/shared/exit_code.hpp"
#include "cli/shared/json_reports.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace casebook::cli {
namespace {

using Fate = workshop::MutantResult::Fate;

/// A mutant that never ends must not hold up the others for a case's whole time limit.
constexpr std::chrono::seconds mutant_timeout{20};

void print_mutants(const workshop::CaseMutants& tried) {
  constexpr std::size_t lead = 11;
  print_paragraph(tried.case_name, 0, Style::bold);
  for (const std::string& problem : tried.problems) {
    print_beside("  " + paint(Style::red, "PROBLEM  "), lead, problem);
  }
  for (const workshop::MutantResult& result : tried.mutants) {
    if (result.fate == Fate::killed || result.fate == Fate::uncompilable) continue;
    const std::string word = result.fate == Fate::harmless   ? paint(Style::green, "harmless ")
                             : result.fate == Fate::survived ? paint(Style::red, "SURVIVED ")
                                                             : paint(Style::yellow, "UNJUDGED ");
    print_beside("  " + word, lead, (result.header.empty() ? "line " : "") + result.name());
    fmt::print("{:{}}{}\n", "", lead, paint(Style::cyan, result.mutant.becomes));
    if (!result.detail.empty()) print_paragraph(result.detail, lead, Style::dim);
  }
  print_paragraph(fmt::format("{}: {} killed, {} harmless, {} survived, {} did not compile",
                              counted(tried.mutants.size(), "mutant"), tried.count(Fate::killed),
                              tried.count(Fate::harmless), tried.count(Fate::survived),
                              tried.count(Fate::uncompilable)),
                  2);
  fmt::print("\n");
}

}  // namespace

int run_mutants(const Context& context, const std::vector<const workshop::Case*>& cases,
                const VerifyOptions& options) {
  workshop::JobOptions job = job_for(options.run, nullptr);
  if (job.backend == evidence::Backend::gpu) {
    throw InputError("mutants run only on the simulator: one with no barrier can hang a GPU");
  }
  job.backend = evidence::Backend::cpu;
  job.timeout = job.timeout.value_or(mutant_timeout);
  const workshop::Bench bench(context.installation, job);

  StatusLine status;
  status.show(fmt::format("breaking the fix of {}", counted(cases.size(), "case")));
  const auto progress = [&](auto done, auto total) { status.show_count("tried", done, total); };
  const std::vector<workshop::CaseMutants> results =
      workshop::try_mutants(bench, cases, options.only, {options.run.jobs, progress});
  status.clear();

  const workshop::Verdict verdict = workshop::verdict_on(results);
  if (context.json) {
    print_mutants_json(results, verdict);
    return exit_code::of(verdict);
  }
  std::size_t survivors = 0;
  for (const workshop::CaseMutants& tried : results) {
    print_mutants(tried);
    survivors += tried.count(Fate::survived);
  }
  print_paragraph(fmt::format("{} in {}.", counted(survivors, "unexplained survivor"),
                              counted(cases.size(), "case")),
                  0, style_of(verdict));
  if (survivors != 0) {
    print_paragraph(
        fmt::format("Add a test that fails each, or say why it is harmless in the "
                    "solution's {}.",
                    workshop::harmless_mutants_file));
  }
  return exit_code::of(verdict);
}

}  // namespace casebook::cli
