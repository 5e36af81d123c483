#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "cli/shared/context.hpp"
#include "cli/shared/job.hpp"
#include "workshop/judge/experiment.hpp"

namespace casebook::cli {

struct RunOptions {
  std::vector<std::string> words;  ///< the case, if it is named, and each name=value
  workshop::Experiment experiment;
  std::filesystem::path output;  ///< a pack to save the runs in
  bool force = false;
  RunFlags run;
};

int run_run(const Context& context, const RunOptions& options);

}  // namespace casebook::cli
