#pragma once

#include <filesystem>
#include <stop_token>

namespace casebook::workshop {

/// Opens the file in a window of the user's editor: `$VISUAL` or `$EDITOR`
/// (in a new terminal if it needs one), else an editor on the PATH, else the desktop's default.
/// Waits up to three seconds, and throws EnvironmentError if there is no editor, or if it or its
/// terminal fails in that time.
void open_in_editor(const std::filesystem::path& file, int line = 1,
                    const std::stop_token& stop = {});

}  // namespace casebook::workshop
