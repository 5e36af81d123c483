#pragma once

#include <filesystem>

namespace casebook::workshop {

/// Names another folder of cases; its solutions are in `../solutions`. `--cases` sets it.
inline constexpr const char* cases_variable = "CASEBOOK_CASES";
/// Names the workspace. `--workspace` sets it.
inline constexpr const char* workspace_variable = "CASEBOOK_WORKSPACE";

/// Where Casebook's parts are. A build tree and an installed one have the same shape.
struct Installation {
  std::filesystem::path viewer;
  std::filesystem::path simulator_folder;
  std::filesystem::path shipped_cases;  ///< holds `harness/` and `template/`
  std::filesystem::path cases;          ///< the shipped ones, unless the user chose others
  std::filesystem::path checkout;       ///< empty once installed

  /// Finds them from the running executable and the environment.
  static Installation locate();

  /// The user's choice; else `work/` in a checkout; else `~/casebook-work`.
  std::filesystem::path workspace_folder() const;
};

}  // namespace casebook::workshop
