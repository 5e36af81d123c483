#pragma once

#include <filesystem>

#include "evidence/pack/pack.hpp"

// An export replaces whatever has its name. These throw InputError where that would destroy
// evidence or someone's work, by whichever path or link the output is named.
namespace casebook::cli {

/// The log that is read, and the files of any pack, case or workspace but an earlier export.
void refuse_to_overwrite(const std::filesystem::path& output, const std::filesystem::path& input,
                         const std::filesystem::path& workspace);

/// The sources that were read under that root.
void refuse_to_overwrite(const std::filesystem::path& output, const evidence::Pack& pack,
                         const std::filesystem::path& source_root);

}  // namespace casebook::cli
