#pragma once

#include <filesystem>
#include <memory>

#include "workshop/judge/bench.hpp"
#include "workshop/judge/verdict.hpp"

namespace casebook::workshop {

/// Compiles `file` in place of the case's broken.cu, with the editable headers beside it, runs the
/// case's tests under the checks, and judges it. Blocks; any thread may call it. It leaves the
/// workspace alone: call `mark_solved`. What this machine cannot do gives Verdict::not_judged.
/// Throws Cancelled, and InputError if the file cannot be read.
CheckResult check(const Installation& installation, const Case& exercise,
                  const std::filesystem::path& file, const JobOptions& options = {});

/// The same for a caller with many kernels. It compiles once, and gives a result for each repeat;
/// or just one, if nothing could be run.
std::vector<CheckResult> check_source(const Bench& bench, const Case& exercise,
                                      const Source& kernel, int repeats = 1);

}  // namespace casebook::workshop
