#pragma once

#include <filesystem>
#include <string>

#include "workshop/course/catalogue.hpp"
#include "workshop/learner/workspace.hpp"
#include "workshop/system/installation.hpp"

namespace casebook::cli {

/// What every command works on.
struct Context {
  workshop::Installation installation = workshop::Installation::locate();
  workshop::Catalogue catalogue =
      workshop::Catalogue::read(installation.cases, installation.more_cases);
  workshop::Workspace workspace{installation.workspace_folder()};
  bool json = false;
  std::string place_flags;  ///< the flags for folders that the user typed, to repeat

  /// The case named; else the one whose folder holds `file` or is the current folder; else the one
  /// in hand. Throws InputError if that one is not among these cases.
  const workshop::Case& case_for(const std::string& query,
                                 const std::filesystem::path& file = {}) const;

  /// A command as this user would type it, as in "./casebook check".
  std::string command(const std::string& words) const;

  /// Starts or resumes a case, with the warnings below.
  void start(const workshop::Case& exercise) const;
  /// Has the workspace remember where these cases are, or warns that it cannot.
  void remember_cases() const;

  /// Prints what the learner should know about their copy, on stderr.
  void warn_about(const workshop::Case& exercise) const;
  /// Just the warning about a damaged progress file.
  void warn_of_damage() const;
};

}  // namespace casebook::cli
