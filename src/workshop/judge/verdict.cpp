#include "workshop/judge/verdict.hpp"

#include <array>

namespace casebook::workshop {

std::string_view name_of(Verdict verdict) {
  constexpr std::array names = {"pass", "fail", "not_judged"};
  return names.at(static_cast<std::size_t>(verdict));
}

std::string_view name_of(TestResult::Status status) {
  constexpr std::array names = {"passed", "failed", "unfinished", "not_run"};
  return names.at(static_cast<std::size_t>(status));
}

const std::vector<evidence::Finding>& CheckResult::findings() const {
  static const std::vector<evidence::Finding> none;
  return attempt.runs.empty() ? none : evidence::primary_run(attempt).findings;
}

}  // namespace casebook::workshop
