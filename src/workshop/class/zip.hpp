#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <string>

#include "workshop/class/bundle.hpp"

namespace casebook::workshop {

inline constexpr std::size_t most_unzipped_bytes = 16 << 20;

/// The bytes of a zip of those files, whose names are relative paths. Throws EnvironmentError.
std::string zip_of(const Files& files);

/// The wanted files, by paths that stay within the zip. No other is unpacked. Throws InputError if
/// it is damaged, is past a limit, has a path that leaves it, or has a link for a wanted file.
Files read_zip(const std::filesystem::path& zip,
               const std::function<bool(const std::filesystem::path&)>& is_wanted);

bool has_zip_extension(const std::filesystem::path& file);

}  // namespace casebook::workshop
