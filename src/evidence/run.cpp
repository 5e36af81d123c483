#include "evidence/run.hpp"

#include <algorithm>
#include <array>
#include <ctime>

#include "evidence/facts/trace_facts.hpp"
#include "evidence/stop_titles.hpp"

namespace casebook::evidence {

bool is_clean(const Run& run) {
  return run.complete && run.findings.empty() && run.reported_errors.value_or(0) == 0 &&
         run.notices.empty() && !run.unsupported && run.partial.empty();
}

void mark_partial(Run& run, const std::string& sentence) {
  constexpr std::size_t most_sentences = 10;
  if (run.partial.size() < most_sentences &&
      std::count(run.partial.begin(), run.partial.end(), sentence) == 0) {
    run.partial.push_back(sentence);
  }
}

bool fails_without_cause(const Run& run) {
  const auto is_leak = [](const Finding& finding) { return finding.kind == Kind::leak; };
  return run.exit_status.value_or(0) != 0 && !run.unsupported &&
         std::ranges::all_of(run.findings, is_leak);
}

const Finding* finding_with_history(const Run& run) {
  const auto found = std::ranges::find_if(run.findings, [](const Finding& finding) {
    return finding.site->facts && finding.site->facts->history;
  });
  return found != run.findings.end() ? &*found : nullptr;
}

bool is_answer(const Finding& finding) {
  return finding.site->facts && std::holds_alternative<facts::Answer>(finding.site->facts->event);
}

bool stopped_at_a_fault(const Run& run) {
  constexpr std::array faults = {Kind::out_of_bounds, Kind::misaligned, Kind::use_after_free,
                                 Kind::dead_frame,    Kind::assertion,  Kind::trap,
                                 Kind::other};
  const auto is_fault = [&](const Finding& finding) {
    if (finding.kind == Kind::barrier) {
      return finding.site->title == stop_titles::caller_not_in_mask ||
             finding.site->title == stop_titles::bad_mbarrier ||
             finding.site->title == stop_titles::bad_barrier ||
             finding.site->title == stop_titles::partial_warp;
    }
    // A use that only races with a free, in another stream, makes no invalid access here.
    if (finding.kind == Kind::use_after_free && !finding.site->title.starts_with("Invalid"))
      return false;
    return finding.thread && std::count(faults.begin(), faults.end(), finding.kind) != 0;
  };
  return run.backend == Backend::cpu &&
         std::any_of(run.findings.begin(), run.findings.end(), is_fault);
}

std::string date_now() {
  const std::time_t now = std::time(nullptr);
  std::tm utc{};
  gmtime_r(&now, &utc);
  std::array<char, 32> text{};
  std::strftime(text.data(), text.size(), "%FT%TZ", &utc);
  return text.data();
}

}  // namespace casebook::evidence
