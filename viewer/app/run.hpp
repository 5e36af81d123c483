#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "evidence/run.hpp"
#include "viewer/state/appearance.hpp"

namespace casebook::viewer {

inline constexpr Size screenshot_size{1440, 860};

struct Options {
  std::string target;  ///< empty: the case in hand
  std::optional<std::filesystem::path>
      class_folder;  ///< shows that class; a target is a case of it
  bool review = false;
  int page = 1;
  std::optional<std::filesystem::path> screenshot;
  std::optional<std::filesystem::path> transcript;  ///< rewritten after each frame
  std::optional<Size> size;
  std::optional<Theme> theme;
  std::optional<float> zoom;
  bool present = false;
  bool inspect = false;
  std::optional<std::filesystem::path> source_root;
  std::optional<evidence::Backend> backend;
  std::optional<evidence::Tool> tool;
};

/// Shows the window until it is closed, or writes the screenshot.
/// Throws InputError if the target cannot be read, and EnvironmentError if there can be no window.
void run_viewer(const Options& options);

}  // namespace casebook::viewer
