#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "cli/shared/context.hpp"
#include "cli/shared/job.hpp"

namespace casebook::cli {

struct InspectOptions {
  /// A case, a pack or a .cu file, and the case's parameters as name=value.
  workshop::Arguments words;
  workshop::Arguments program_arguments;  ///< those after `--`
  workshop::Arguments nvcc_flags;
  std::filesystem::path file;  ///< in place of the learner's copy
  bool shipped = false;
  bool why = false;  ///< tell of the first wrong output, and take no commands
  std::string test;
  std::string kernel;
  std::optional<int> launch;  ///< from 1, as is the window
  std::optional<int> window;
  std::string block;
  std::string thread;
  RunFlags run;
};

int run_inspect(const Context& context, const InspectOptions& options);

}  // namespace casebook::cli
