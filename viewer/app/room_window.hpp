#pragma once

#include <filesystem>

#include "viewer/app/run.hpp"

namespace casebook::viewer {

/// Shows the class that shares the folder until the window is closed, or writes the screenshot.
/// Throws as `run_viewer` does.
void show_room(const std::filesystem::path& folder, const Options& options,
               const Appearance& appearance);

}  // namespace casebook::viewer
