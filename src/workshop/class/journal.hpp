#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "evidence/cause_claim.hpp"
#include "evidence/verdict.hpp"

// What a learner did, and when: one line of JSON for each deed. A reset leaves it alone.
namespace casebook::workshop {

inline constexpr const char* journal_file_name = "journal.jsonl";
inline constexpr std::size_t most_journal_bytes = 2 << 20;

using Moment = std::chrono::sys_seconds;
Moment this_moment();

struct Deed {
  enum class Kind : std::uint8_t { start, attempt, hint, diagnosis, reveal, reset, join };

  Kind kind = Kind::start;
  std::string case_name;
  Moment time = this_moment();
  /// Of an attempt. A reveal has `pass` if the case was solved by then.
  std::optional<evidence::Verdict> verdict;
  std::string reason;
  std::string problem;       ///< only where it says more than the reason
  std::string tempting_fix;  ///< the name of its patch
  bool is_untouched = false;
  bool has_compiler_errors = false;
  int hints = 0;  ///< open after a hint
  evidence::CauseClaim claim;
};

/// Past its limit, the journal's older half keeps just the first deed of each sort in each case.
/// It fails in silence, as no command should be lost for the sake of its record.
void note_in_journal(const std::filesystem::path& workspace, const Deed& deed);

/// Takes any bytes, and skips the lines that it does not understand. The text is made printable.
std::vector<Deed> parse_journal(std::string_view text);

enum class SolutionRead : std::uint8_t {
  never,
  after_passing,
  first,
  at_some_time,  ///< only a workspace that is older than its journal leaves the order unknown
};

std::string_view name_of(SolutionRead when);
SolutionRead solution_read(std::span<const Deed> journal, std::string_view case_name);

}  // namespace casebook::workshop
