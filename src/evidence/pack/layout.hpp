#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string_view>

// Where things lie in a pack's folder.
namespace casebook::evidence {

inline constexpr std::string_view manifest_file = "pack.json";
inline constexpr std::string_view notes_file = "notes.toml";
inline constexpr std::string_view runs_folder = "runs";
inline constexpr std::string_view sources_folder = "source";

/// For a source, the notes and the manifest.
inline constexpr std::size_t max_text_bytes = std::size_t{16} << 20;

/// The folder that `target` means, if it is a folder or a manifest.
std::optional<std::filesystem::path> pack_folder(const std::filesystem::path& target);

/// Whether the path is relative and never climbs.
bool stays_inside(const std::filesystem::path& relative);

}  // namespace casebook::evidence
