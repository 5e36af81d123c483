#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "workshop/course/case.hpp"

namespace casebook::workshop {

/// The `*.patch` files in the "wrong" or "right" folder of a case's solution, by name.
std::vector<std::filesystem::path> patch_files(const Case& exercise, const std::string& folder);

/// Applies the unified diff that follows a patch's opening text. A hunk may have moved, but its
/// lines must match exactly. Throws InputError.
std::string apply_patch(std::string_view original, std::string_view patch);

}  // namespace casebook::workshop
