#include <fmt/format.h>

#include "cli/shared/attempt.hpp"
#include "cli/shared/exit_code.hpp"
#include "evidence/pack/sources.hpp"

namespace casebook::cli {

int run_check(const Session& session, const CheckOptions& options) {
  const workshop::Case& exercise = session.case_for(options.case_name, options.file);
  const auto replace = static_cast<evidence::Replace>(options.force);
  if (!options.output.empty()) evidence::check_pack_destination(options.output, replace);
  if (!session.json) offer_toolkit(session.installation);

  const std::filesystem::path file = file_to_check(session, exercise, options);
  workshop::CheckResult result =
      check_and_report(session, exercise, file, options.run, interruption());
  if (!options.output.empty() && !result.attempt.runs.empty()) {
    evidence::record_source_hashes(result.attempt);
    evidence::save_pack(result.attempt, options.output, replace);
    warn(
        fmt::format("saved this run: `{}`", session.command("show " + shell_word(options.output))));
  }
  return exit_code::of(result.verdict);
}

}  // namespace casebook::cli
