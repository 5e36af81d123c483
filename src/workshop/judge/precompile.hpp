#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "workshop/judge/bench.hpp"
#include "workshop/system/parallel.hpp"

namespace casebook::workshop {

struct Precompiled {
  std::filesystem::path folder;
  std::vector<std::string> problems;  ///< a sentence for each case that does not build
};

/// Fills the installation's shared cache with all that `check`, `run` and `inspect` compile of
/// these cases, which includes no fix. Throws EnvironmentError and Cancelled.
Precompiled precompile(Bench bench, const std::vector<const Case*>& cases,
                       const ParallelOptions& options);

}  // namespace casebook::workshop
