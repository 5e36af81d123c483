#pragma once

#include <filesystem>

#include "cli/commands.hpp"
#include "workshop/judge/verdict.hpp"

namespace casebook::cli {

/// The file that `check` and `watch` judge: the one named, else the learner's copy, which is made
/// if there is none yet.
std::filesystem::path file_to_check(const Context& context, const workshop::Case& exercise,
                                    const CheckOptions& options);

/// Checks it, prints the verdict, and records a pass of the learner's copy. Throws Cancelled.
workshop::CheckResult check_and_report(const Context& context, const workshop::Case& exercise,
                                       const std::filesystem::path& file,
                                       const CheckOptions& options, const std::stop_token& stop);

}  // namespace casebook::cli
