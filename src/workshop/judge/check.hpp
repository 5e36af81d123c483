#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <stop_token>
#include <string>

#include "evidence/run.hpp"
#include "workshop/course/case.hpp"
#include "workshop/judge/verdict.hpp"
#include "workshop/system/installation.hpp"
#include "workshop/system/process.hpp"

namespace casebook::workshop {

/// How a long job is steered and followed.
struct JobOptions {
  std::optional<evidence::Backend> backend;  ///< none: the GPU where it works, else the simulator
  std::stop_token stop;
  /// Told what begins, as in "compiling broken.cu", on the thread that does the work.
  std::function<void(const std::string&)> progress;
};

/// Compiles `file` in place of the case's broken.cu, runs the case's tests under the checks, and
/// judges it. Blocks; any thread may call it. It leaves the workspace alone: call `mark_solved`.
/// What this machine cannot do gives Verdict::not_judged. Throws Cancelled, and InputError if the
/// file cannot be read.
CheckResult check(const Installation& installation, const Case& exercise,
                  const std::filesystem::path& file, const JobOptions& options = {});

}  // namespace casebook::workshop
