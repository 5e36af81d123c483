#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

#include "workshop/compile/build.hpp"
#include "workshop/course/case.hpp"

// The versions of what a learner edits: broken.cu, with the case's editable headers. Each function
// throws InputError.
namespace casebook::workshop {

Source shipped_kernel(const Case& exercise);
Source fixed_kernel(const Case& exercise);

/// `file` stands for broken.cu. An editable header is the one beside it, or else the case's.
Source users_kernel(const Case& exercise, const std::filesystem::path& file);
/// That file, and where each of those headers would be.
std::vector<std::filesystem::path> users_files(const Case& exercise,
                                               const std::filesystem::path& file);

/// The shipped one, after a patch from the case's solution.
Source patched_kernel(const Case& exercise, std::string_view patch);

}  // namespace casebook::workshop
