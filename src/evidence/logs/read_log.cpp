#include "evidence/logs/read_log.hpp"

#include <fmt/format.h>

#include "evidence/logs/assertions.hpp"
#include "evidence/logs/cleanup.hpp"
#include "evidence/logs/driver_messages.hpp"
#include "evidence/logs/readers.hpp"
#include "evidence/logs/refusals.hpp"
#include "evidence/logs/witness.hpp"
#include "evidence/simulator_log.hpp"
#include "support/encoding.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace casebook::evidence {
namespace {

/// Whoever did not run the sanitizer may still have cuda-gdb's report, or what `assert` printed.
Run read_text(std::string_view text) {
  auto [run, has_sanitizer_lines] = read_text_log(text);
  std::string_view remark = debugger_remark;
  if (run.findings.empty()) run.findings = take_debugger_reports(run.program_output);
  if (run.findings.empty()) {
    run.findings = read_assertions(run.program_output);
    remark = assertions_remark;
  }
  if (!has_sanitizer_lines) {
    if (run.findings.empty()) refuse_other_text(text);
    run.remarks.emplace_back(remark);
  }
  explain_assertions(run);
  return std::move(run);
}

}  // namespace

void check_line_length(std::string_view line, std::size_t number) {
  if (line.size() <= max_line_bytes) return;
  throw InputError(fmt::format("line {} is longer than the limit of {} MiB for a line of a log",
                               number, max_line_bytes >> 20));
}

std::shared_ptr<const Site> share_site(Site site, const std::vector<Finding>& earlier) {
  if (!earlier.empty() && *earlier.back().site == site) return earlier.back().site;
  return std::make_shared<const Site>(std::move(site));
}

Run read_log(std::string bytes) {
  refuse_binary_wrapper(bytes);
  std::string text = decode_text(std::move(bytes));
  if (trim(text).empty()) throw InputError("no sanitizer output in it: it is empty");
  // A program under the sanitizer may print anything, so the format that shows first wins.
  const std::string_view start = std::string_view(text).substr(0, 1 << 16);
  const std::size_t sanitizer =
      std::min(start.find("COMPUTE-SANITIZER"), start.find("CUDA-MEMCHECK"));
  refuse_quoted_log(text);
  Run run;
  if (start.find(fmt::format("{{\"{}\"", simulator_log::record_key)) < sanitizer) {
    run = read_simulator_log(text);
  } else if (start.find("<ComputeSanitizerOutput") < sanitizer) {
    const std::optional<std::string> spaced = without_hard_spaces(text);
    run = read_xml_log(spaced ? *spaced : text);
  } else {
    const std::optional<std::string> cleaned = clean_log(text);
    run = read_text(cleaned ? *cleaned : text);
  }
  join_driver_messages(run.findings);
  run.log = std::move(text);
  return run;
}

Run read_log_file(const std::filesystem::path& path) {
  const bool piped = path == "-";
  std::string bytes = piped ? read_standard_input(max_log_bytes) : read_file(path, max_log_bytes);
  try {
    return read_log(std::move(bytes));
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", piped ? "standard input" : path.string(), error.what()));
  }
}

}  // namespace casebook::evidence
