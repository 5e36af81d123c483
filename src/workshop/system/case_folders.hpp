#pragma once

#include <filesystem>

namespace casebook::workshop {

/// Names another folder of cases; its solutions are in `../solutions`. `--cases` sets it.
inline constexpr const char* cases_variable = "CASEBOOK_CASES";
/// Likewise, for a folder to use beside the usual one. `--more-cases` sets it.
inline constexpr const char* more_cases_variable = "CASEBOOK_MORE_CASES";

/// The folders of cases that a user chose. With neither, the installation's own are meant.
struct CaseFolders {
  std::filesystem::path cases;  ///< in place of the shipped ones
  std::filesystem::path more;
  bool is_remembered = false;  ///< nothing was named this time

  /// What the variables name; with neither set, what the workspace remembers. The word `shipped`
  /// stands for that folder. Throws InputError.
  static CaseFolders chosen(const std::filesystem::path& workspace,
                            const std::filesystem::path& shipped);

  /// Makes it the choice of later commands in that workspace. Throws EnvironmentError.
  void remember_in(const std::filesystem::path& workspace) const;
};

}  // namespace casebook::workshop
