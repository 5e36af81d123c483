#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "evidence/pack/pack.hpp"

namespace casebook::evidence {

/// Where each of the pack's sources lies under `root`, by its name in the pack. A capture names
/// them from their common folder, which need not be the top of a repository.
std::map<std::string, std::string> paths_under(const Pack& pack, const std::filesystem::path& root);

}  // namespace casebook::evidence
