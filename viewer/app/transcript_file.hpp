#pragma once

#include <filesystem>

#include "viewer/widgets/transcript.hpp"

// How a transcript leaves the viewer's process, as JSON. It is for tests, and no stored format.
namespace casebook::viewer {

/// In one step, so that a reader never meets half of it.
void write_transcript(const std::filesystem::path& file, const Transcript& transcript);
Transcript read_transcript(const std::filesystem::path& file);

}  // namespace casebook::viewer
