#pragma once

#include <filesystem>

namespace casebook::workshop {

/// Opens the file in a window of the user's editor and returns at once: `$VISUAL` or `$EDITOR`
/// (in a new terminal if it needs one), else an editor on the PATH, else the desktop's default.
/// Throws EnvironmentError if there is none.
void open_in_editor(const std::filesystem::path& file, int line = 1);

}  // namespace casebook::workshop
