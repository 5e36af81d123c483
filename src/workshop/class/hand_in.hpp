#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "workshop/learner/workspace.hpp"

namespace casebook::workshop {

struct HandedIn {
  std::vector<std::string> cases;
  std::vector<std::string> files;  ///< by their paths in the zip
};

/// Writes the learner's sources, progress and journal as one zip. Unless forced, it replaces only
/// an earlier one. Throws InputError if any of them cannot go in, and EnvironmentError.
HandedIn hand_in(const Workspace& workspace, const Catalogue& catalogue,
                 const std::filesystem::path& zip, bool force);

}  // namespace casebook::workshop
