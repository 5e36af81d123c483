#pragma once

#include <string>
#include <vector>

#include "cli/shared/context.hpp"
#include "cli/shared/job.hpp"

namespace casebook::cli {

struct PrecompileOptions {
  std::vector<std::string> case_names;  ///< none: all
  RunFlags run;
};

int run_precompile(const Context& context, const PrecompileOptions& options);

}  // namespace casebook::cli
