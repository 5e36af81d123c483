#include "evidence/logs/run_lines.hpp"

#include <algorithm>

#include "evidence/logs/scanner.hpp"
#include "support/text.hpp"

namespace casebook::evidence {
namespace {

constexpr std::string_view notice_starts[] = {
    "Target application returned an error",
    "Error: process didn't terminate successfully",
    "Error: Target application",
    "Error: No attachable process found",
    "Internal Sanitizer Error",
    "Internal Memcheck Error",
    "Internal error (",
    "The application may have hit an error",
    "No CUDA-MEMCHECK results found",
};

constexpr std::string_view remark_starts[] = {
    "ERROR SUMMARY:",  // The second one, of what was not printed.
    "RACECHECK SUMMARY:",
    "LEAK SUMMARY:",
    "Warning: Error buffer overflow",
    "Warning: Maximum number of hazards",
    "This tool is deprecated",
    "Please use the compute-sanitizer",
};

/// Of --print-session-details. A program might print these too.
constexpr std::string_view marked_remark_starts[] = {"Process ", "Session ", "System ",
                                                     "Creation time", "Command line"};

bool is_banner(std::string_view line) {
  return line == "COMPUTE-SANITIZER" || line == "CUDA-MEMCHECK";
}

std::optional<std::uint64_t> summary_total(std::string_view line) {
  Scanner scanner(line);
  const bool hazards = scanner.take("RACECHECK SUMMARY: ");
  if (!hazards && !scanner.take("ERROR SUMMARY: ")) return std::nullopt;
  const auto total = scanner.number();
  if (!scanner.take(hazards ? " hazard" : " error")) return std::nullopt;
  scanner.take("s");
  // "N errors were not printed" is no total, even when it is cut short.
  return hazards || !scanner.take(" w") ? total : std::nullopt;
}

template <typename Starts>
bool starts_with_one(std::string_view line, const Starts& starts) {
  return std::any_of(std::begin(starts), std::end(starts),
                     [&](std::string_view start) { return line.starts_with(start); });
}

}  // namespace

bool is_banner_or_summary(std::string_view line) { return is_banner(line) || summary_total(line); }

bool begins_run_line(std::string_view text) {
  const auto begins = [&](std::string_view start) { return start.starts_with(text); };
  return std::any_of(std::begin(notice_starts), std::end(notice_starts), begins) ||
         std::any_of(std::begin(remark_starts), std::end(remark_starts), begins);
}

bool RunLines::add(std::string_view line, bool marked) {
  if (is_banner(line)) {
    ++unfinished_;
    run_.complete = false;
  } else if (const auto total = summary_total(line)) {
    unfinished_ = std::max(unfinished_ - 1, 0);
    run_.complete = unfinished_ == 0;
    run_.reported_errors = run_.reported_errors.value_or(0) + *total;
    if (line.starts_with("RACECHECK")) run_.tool = Tool::racecheck;
  } else if (starts_with_one(line, notice_starts)) {
    run_.notices.emplace_back(line);
  } else if (starts_with_one(line, remark_starts) || contains(line, "errors were skipped (") ||
             (marked && starts_with_one(line, marked_remark_starts))) {
    run_.remarks.emplace_back(line);
    if (line.starts_with("LEAK")) run_.tool = Tool::memcheck;
  } else {
    return false;
  }
  return true;
}

}  // namespace casebook::evidence
