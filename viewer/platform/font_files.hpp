#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

namespace casebook::viewer {

enum class Face : std::uint8_t { text, text_bold, mono, mono_bold };

struct FontFile {
  std::filesystem::path path;
  int index = 0;  ///< within a collection
};

/// The best installed font that Dear ImGui can read: Inter and JetBrains Mono, else DejaVu, else
/// the system's choice. None if there is no such font.
std::optional<FontFile> find_font(Face face);

}  // namespace casebook::viewer
