#pragma once

#include <filesystem>

#include "evidence/pack/pack.hpp"

namespace casebook::evidence {

/// Saves what a reporter would have had, to a new folder: the GPU's runs, or with none the
/// simulator's without their stories, and the notes that pages 1 to 3 show. Throws as `save_pack`.
void save_exam_pack(Pack pack, const std::filesystem::path& folder);

}  // namespace casebook::evidence
