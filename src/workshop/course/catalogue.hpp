#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "workshop/course/case.hpp"

namespace casebook::workshop {

/// 7 for "case07_kv_cache_store".
std::optional<int> case_number(std::string_view name);

/// A stretch of the learning path.
struct Module {
  std::string name;
  std::string title;
  std::string summary;
  std::vector<std::string> cases;  ///< full names, all of them in the catalogue
  bool learner_picks_tool = false;
};

/// The cases of one folder or two, each in the order of its `path.toml`.
struct Catalogue {
  std::vector<Case> cases;
  std::vector<Module> modules;  ///< cases that the path leaves out form a last one
  /// Why a case could not be read, by name. One author's mistake does not stop the others' cases.
  std::map<std::string, std::string> unreadable;
  std::string showcase;  ///< the case that the window opens on until one is started; may be empty
  std::vector<std::filesystem::path> lessons_folders;  ///< where two have a lesson, the first's
  /// If a folder is gone or closed, a clause that says so; else empty.
  std::string missing_folder;

  /// The cases of `more`, if given, follow those of `folder`, and replace any of the same name.
  /// Throws InputError if a `path.toml` cannot be read. A missing folder has no cases.
  static Catalogue read(const std::filesystem::path& folder,
                        const std::filesystem::path& more = {});

  /// By its full name; else null.
  const Case* named(std::string_view name) const;
  /// The one that has this case of the catalogue.
  const Module& module_of(const Case& exercise) const;
  /// Takes a full name, "case01", "1" or a unique part of a name. Null if nothing matches.
  /// Throws InputError if several do, if the one that does is unreadable, or if a folder is.
  const Case* match(std::string_view query) const;
  /// The same, but also throws if nothing matches.
  const Case& find(std::string_view query) const;
  /// Finds each of them. With none, gives all the cases.
  std::vector<const Case*> select(const std::vector<std::string>& queries) const;
};

}  // namespace casebook::workshop
