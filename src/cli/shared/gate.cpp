#include "cli/shared/gate.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <iostream>
#include <span>

#include "cli/shared/console.hpp"
#include "support/text.hpp"

namespace casebook::cli {
namespace {

std::string record_numbers(std::span<const std::size_t> numbers) {
  constexpr std::size_t most_listed = 10;
  return fmt::format("record{} {}{}", numbers.size() == 1 ? "" : "s",
                     fmt::join(numbers.first(std::min(numbers.size(), most_listed)), ", "),
                     numbers.size() > most_listed
                         ? fmt::format(" and {} more", numbers.size() - most_listed)
                         : "");
}

}  // namespace

Gate::Gate(const GateFlags& flags) {
  if (!flags.fail_on.empty()) fail_on_.emplace(flags.fail_on);
  if (!flags.suppressions) return;
  rules_ = evidence::read_suppressions_file(*flags.suppressions);
  file_ = flags.suppressions->string();
}

bool Gate::passes(evidence::Run run) const {
  const evidence::Suppressed suppressed = evidence::suppress({&run, 1}, rules_);
  if (!fail_on_) return evidence::is_clean(run);
  return evidence::rule_on({&run, 1}, *fail_on_, suppressed).verdict == evidence::Verdict::pass;
}

std::string Gate::count_sentence(const evidence::Suppressed& suppressed) const {
  return fmt::format("{} suppressed by {}.", counted(suppressed.findings, "finding"), file_);
}

evidence::GateReport Gate::apply(evidence::Pack& pack) const {
  evidence::GateReport report;
  std::span<evidence::Run> runs = pack.runs;
  if (pack.shown) runs = runs.subspan(*pack.shown, 1);
  if (!file_.empty()) {
    report.suppressed = evidence::suppress(runs, rules_);
    if (report.suppressed->findings > 0) {
      pack.warnings.insert(pack.warnings.begin(), count_sentence(*report.suppressed));
    }
  }
  if (fail_on_) {
    report.ruling =
        evidence::rule_on(runs, *fail_on_, report.suppressed.value_or(evidence::Suppressed{}));
  }
  return report;
}

void Gate::print(const evidence::GateReport& report) const {
  std::cout.flush();
  std::fflush(stdout);
  if (report.suppressed) {
    std::vector<std::size_t> unmatched;
    std::vector<std::size_t> powerless;
    for (const std::size_t number : report.suppressed->unused) {
      const bool can_match = rules_[number - 1].subject != evidence::Suppression::Subject::nothing;
      (can_match ? unmatched : powerless).push_back(number);
    }
    if (!powerless.empty()) {
      warn(fmt::format(
          "{}: {} cannot suppress anything. The kind {} is not Api, Initcheck, InitcheckApiError, "
          "Analysis or Leak",
          file_, record_numbers(powerless), ellipsize(rules_[powerless[0] - 1].kind, 40)));
    }
    fmt::print(stderr, "{}{}\n", printable_line(count_sentence(*report.suppressed)),
               unmatched.empty() ? "" : " Nothing matched its " + record_numbers(unmatched) + ".");
  }
  if (!report.ruling) return;
  const evidence::Verdict verdict = report.ruling->verdict;
  const char* const word = verdict == evidence::Verdict::pass   ? "Passed"
                           : verdict == evidence::Verdict::fail ? "Failed"
                                                                : "Not judged";
  std::string reason = ellipsize(report.ruling->reason, 400);
  if (!reason.ends_with('.')) reason += '.';
  fmt::print(stderr, "{}: {}\n", Palette::for_stream(stderr)(style_of(verdict), word),
             printable_line(reason));
}

}  // namespace casebook::cli
