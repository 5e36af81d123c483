#include <fmt/format.h>

#include "cli/shared/attempt.hpp"
#include "cli/shared/exit_code.hpp"
#include "evidence/pack/sources.hpp"

namespace casebook::cli {

int run_check(const Context& context, const CheckOptions& options) {
  const workshop::Case& exercise = context.case_for(options.case_name, options.file);
  const auto replace = static_cast<evidence::Replace>(options.force);
  if (!options.output.empty()) evidence::check_pack_destination(options.output, replace);
  if (!context.json) offer_toolkit(context.installation);

  const std::filesystem::path file = file_to_check(context, exercise, options);
  workshop::CheckResult result = check_and_report(context, exercise, file, options, interruption());
  if (!options.output.empty() && !result.attempt.runs.empty()) {
    for (const std::string& sample : result.samples) {
      evidence::mark_partial(result.attempt.runs.back(), "Sampled: " + sample);
    }
    evidence::record_source_hashes(result.attempt);
    evidence::save_pack(result.attempt, options.output, replace);
    warn(
        fmt::format("saved this run: `{}`", context.command("show " + shell_word(options.output))));
  }
  return exit_code::of(result.verdict);
}

}  // namespace casebook::cli
