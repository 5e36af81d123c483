#pragma once

#include <filesystem>

#include "workshop/course/case.hpp"
#include "workshop/learner/progress.hpp"

namespace casebook::workshop {

enum class EditedCopies : bool { stay, go_to_backups };

/// Puts into `folder` what builds the case's repro by hand: its sources, the harness's headers and
/// a Makefile. A file of such a name that the learner made is never touched. Call it from within an
/// update of the progress.
void update_gpu_kit(const Case& exercise, const std::filesystem::path& folder, CopyHashes& hashes,
                    EditedCopies edited);

}  // namespace casebook::workshop
