#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "evidence/facts/question.hpp"
#include "evidence/pack/pack.hpp"
#include "workshop/judge/bench.hpp"

namespace casebook::workshop {

/// What is left empty takes the case's setting, or the usual one.
struct CaptureOptions {
  Arguments arguments;  ///< for the program
  std::vector<evidence::Tool> tools;
  Arguments sanitizer_flags;
  bool leak_check = false;
  bool no_leak_check = false;  ///< also where leaks are reported unasked
  std::optional<int> print_limit;
  std::optional<SingleBlock> only_block;
  /// The simulator's, each tried if the one before was clean. The usual ones are both, but only
  /// lockstep for a program that we did not build, which may not be safe to run twice.
  std::vector<evidence::Schedule> schedules;
  /// Whether a run counts as clean for that.
  std::function<bool(const evidence::Run&)> passes = evidence::is_clean;
  std::optional<std::filesystem::path> source_root;
  /// On the simulator: a case's reported block, or that of a file's first finding.
  bool records = true;
  /// Likewise there: a program that fails is run again, up to its first error, to follow its
  /// values.
  bool traces = true;
  bool floats = false;
  std::optional<evidence::facts::Question> why;
};

/// Evidence in memory, for the caller to save.
struct Capture {
  evidence::Pack pack;
  /// Why this machine could not judge the program; else empty. The pack then holds the runs that
  /// still say something, which may be none.
  std::string obstacle;
  /// How the program ended, if badly, as in "did not finish within 60 s"; else empty.
  std::string bad_ending;
  /// What the user should know of the hostile schedule, after a clean run; else empty.
  std::string schedule_note;
  /// Likewise of how the program was built, or where it ran.
  std::vector<std::string> notes;
  std::chrono::steady_clock::duration took{};  ///< by the runs that lead the pack
};

// Each throws Cancelled, InputError and EnvironmentError, and the first two also CompileError.

/// Runs the case's repro with its broken.cu. On a GPU, unless tools are named, the case's own
/// tools come first, and then the others and a plain run.
Capture capture_case(const Bench& bench, const Case& exercise, CaptureOptions options);

/// Builds a user's program and runs it. The pack keeps the recipe, and every file that it read.
Capture capture_recipe(const Bench& bench, const Recipe& recipe, CaptureOptions options);

/// Runs `options.arguments`, the program first. It needs no nvcc.
Capture capture_program(const Installation& installation, const JobOptions& job,
                        CaptureOptions options);

/// Adds the other back end's runs from the pack in `folder`, if there is one.
void keep_other_backend(evidence::Pack& pack, const std::filesystem::path& folder);

}  // namespace casebook::workshop
