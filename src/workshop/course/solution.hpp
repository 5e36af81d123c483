#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "workshop/course/case.hpp"

namespace casebook::workshop {

/// The `*.patch` files in the "wrong" or "right" folder of a case's solution, by name.
std::vector<std::filesystem::path> patch_files(const Case& exercise, const std::string& folder);

}  // namespace casebook::workshop
