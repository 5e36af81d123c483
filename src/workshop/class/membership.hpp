#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "workshop/class/entry.hpp"
#include "workshop/learner/workspace.hpp"

// A workspace is in one class at most, which its class.json names.
namespace casebook::workshop {

/// None also for a copy of a workspace that is still there, as it would write over that one's
/// entry. Throws InputError if the record is damaged.
std::optional<Entry> entry_of(const Workspace& workspace);

/// Shares for the first time, and only then leaves any earlier class. Throws InputError for a bad
/// folder or name, and EnvironmentError.
Entry join_class(const Workspace& workspace, const Catalogue& catalogue,
                 const std::filesystem::path& folder, std::string_view name);

struct Departure {
  std::optional<Entry> entry;  ///< none if it was in no class
  std::string trouble;         ///< why what was shared could not be removed
};

/// Ends the sharing, whatever has become of the class's folder. Throws EnvironmentError.
Departure leave_class(const Workspace& workspace);

/// Brings the entry up to date, if there is one. It never throws, and waits only a few seconds for
/// a folder that does not answer. Returns a sentence if something went wrong.
std::optional<std::string> share_with_class(const Workspace& workspace, const Catalogue& catalogue);

/// The name of the account that runs this, or else its number.
std::string account_name();

}  // namespace casebook::workshop
