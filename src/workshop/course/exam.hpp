#pragma once

#include <cstddef>
#include <filesystem>
#include <vector>

#include "workshop/course/case.hpp"

namespace casebook::workshop {

/// Writes a folder of cases that holds only what a learner needs: no fix, cause, story, topic or
/// link, and only the first `hints` of each. The folder appears whole or not at all. Throws
/// InputError if it holds anything already or a case lacks a file, and EnvironmentError.
void export_exam(const std::vector<const Case*>& cases, const std::filesystem::path& folder,
                 std::size_t hints);

}  // namespace casebook::workshop
