#pragma once

#include <filesystem>
#include <vector>

namespace casebook::workshop {

/// What is directly in a folder, by name. Empty if it is missing or unreadable.
std::vector<std::filesystem::path> entries_of(const std::filesystem::path& folder);

/// False also where it cannot be told, as behind a folder that is closed to us.
bool is_present(const std::filesystem::path& path);

}  // namespace casebook::workshop
