#include "evidence/run.hpp"

#include <array>
#include <ctime>

namespace casebook::evidence {

bool is_clean(const Run& run) {
  return run.complete && run.findings.empty() && run.reported_errors.value_or(0) == 0 &&
         run.notices.empty() && !run.unsupported;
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
