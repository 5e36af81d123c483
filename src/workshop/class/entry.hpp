#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "workshop/class/bundle.hpp"
#include "workshop/class/open_folder.hpp"

// A learner's own folder within the one that a class shares. Its name is theirs, so no two can have
// the same, and only their account can write in it.
namespace casebook::workshop {

struct Entry {
  std::filesystem::path class_folder;  ///< absolute
  std::string name;
  /// Tells their workspace from that of someone else with the same account.
  std::string token;

  std::filesystem::path folder() const;
};

/// Trimmed. Throws InputError if it cannot name a learner.
std::string learner_name(std::string_view typed);
/// What a file's name cannot hold is written as in a URL.
std::string file_name_for(std::string_view name);
std::string name_in(std::string_view file_name);

/// Makes the entry if there is none, and brings it up to date. Throws InputError if the class's
/// folder is gone or the entry is another's, and EnvironmentError.
void publish(const Entry& entry, const Bundle& bundle);
/// Removes the entry, unless it is another's by now. Throws likewise.
void withdraw(const Entry& entry);

/// Whether only the folder's group can read the entries, as it is set-group-ID.
bool keeps_entries_private(const OpenFolder& class_folder);
/// A sentence, if the folder lets one user move another's entry away.
std::optional<std::string> weakness_of(const OpenFolder& class_folder);

}  // namespace casebook::workshop
