#pragma once

#include <filesystem>
#include <vector>

#include "workshop/course/case.hpp"
#include "workshop/learner/progress.hpp"

// The files in a learner's `folder` that are theirs to edit. What writes must be called from within
// an update of the progress.
namespace casebook::workshop {

/// Copies those that are missing. They must fit each other, so they follow an update of the case
/// together, and only if none is edited.
void follow_own_copies(const Case& exercise, const std::filesystem::path& folder,
                       CaseProgress& progress);

/// Makes them all as shipped. Returns the backups of those that differed.
std::vector<std::filesystem::path> restore_own_copies(const Case& exercise,
                                                      const std::filesystem::path& folder,
                                                      CaseProgress& progress);

/// Whether the case has changed any of them since it was copied.
bool own_copies_are_outdated(const Case& exercise, CaseProgress progress);

}  // namespace casebook::workshop
