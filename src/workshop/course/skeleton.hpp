#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "workshop/course/case.hpp"

namespace casebook::workshop {

/// A sentence for each file of the case that still has text from the template of `new`. A file
/// that cannot be read gets none.
std::vector<std::string> skeleton_leftovers(const std::filesystem::path& template_folder,
                                            const Case& exercise);

}  // namespace casebook::workshop
