#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>

#include "evidence/run.hpp"

namespace casebook::evidence {

/// A path under one of `roots` becomes relative to it, a system or toolkit header becomes
/// `$include/cub/...`, and any other absolute path becomes its base name.
std::string strip_paths(std::string_view text, std::span<const std::filesystem::path> roots);

/// Strips the paths from a captured run's log, output and command, and reads its findings again.
void make_portable(Run& run, std::span<const std::filesystem::path> roots);
/// Likewise from the names of a recording's files. `harness` is as FrameJudge takes it.
void make_portable(recording::Recording& recording, std::span<const std::filesystem::path> roots,
                   const std::string& harness);

}  // namespace casebook::evidence
