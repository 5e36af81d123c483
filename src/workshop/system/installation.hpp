#pragma once

#include <filesystem>
#include <optional>

#include "evidence/run.hpp"
#include "workshop/system/case_folders.hpp"

namespace casebook::workshop {

/// Names the workspace. `--workspace` sets it.
inline constexpr const char* workspace_variable = "CASEBOOK_WORKSPACE";
/// Takes the words of `--on`, which sets it.
inline constexpr const char* backend_variable = "CASEBOOK_ON";

/// Where Casebook's parts are. A build tree and an installed one have the same shape.
struct Installation {
  std::filesystem::path viewer;
  std::filesystem::path simulator_folder;
  std::filesystem::path shipped_cases;  ///< holds `harness/` and `template/`
  std::filesystem::path cases;          ///< the shipped ones, unless the user chose others
  std::filesystem::path more_cases;     ///< a folder to use beside those; may be empty
  CaseFolders chosen_cases;             ///< by the user, or else by their workspace
  std::filesystem::path checkout;       ///< empty once installed
  std::filesystem::path settings_file;  ///< need not exist
  /// For a job that asks for none. None: the GPU where it works.
  std::optional<evidence::Backend> usual_backend;
  std::filesystem::path gpu_lock;      ///< everyone who shares the GPU must name the same file
  std::filesystem::path shared_cache;  ///< compiled tests for all users; may be empty

  /// Finds them from the running executable, its settings file, the environment and the workspace.
  /// Throws InputError for a mistake in a setting.
  static Installation locate();

  /// The user's choice; else `work/` in a checkout; else `~/casebook-work`.
  std::filesystem::path workspace_folder() const;
};

}  // namespace casebook::workshop
