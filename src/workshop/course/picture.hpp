#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace casebook::workshop {

/// The lines of a case's `picture.txt`; none if it has no such file. Throws InputError for one that
/// is too large for a pane or a slide, or that fonts may draw differently.
std::vector<std::string> read_picture(const std::filesystem::path& file);

}  // namespace casebook::workshop
