#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace casebook::workshop {

/// What is directly in a folder, by name. Empty if it is missing or unreadable.
std::vector<std::filesystem::path> entries_of(const std::filesystem::path& folder);

/// Those of the entries that are C++ or CUDA headers.
std::vector<std::filesystem::path> headers_in(const std::filesystem::path& folder);

/// Differs after the file has been replaced or changed.
std::string file_stamp(const std::filesystem::path& file);

/// Throws EnvironmentError if the folder's disk is full. Call it before blaming a program.
void require_free_space(const std::filesystem::path& folder);

/// False also where it cannot be told, as behind a folder that is closed to us.
bool is_present(const std::filesystem::path& path);

/// Absolute, through no link, and with no slash at its end. It need not exist.
std::filesystem::path resolved_folder(const std::filesystem::path& folder);

/// By its extension.
bool is_header(const std::filesystem::path& file);

}  // namespace casebook::workshop
