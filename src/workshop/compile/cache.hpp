#pragma once

#include <filesystem>
#include <functional>
#include <stop_token>
#include <string>

namespace casebook::workshop {

/// `casebook` in the user's XDG cache folder. It is always safe to delete.
std::filesystem::path cache_folder();

/// The bytes that `make` gave for this key, which must cover all that they depend on. Of several
/// threads or processes that want the same key, one makes it and the others wait. A damaged entry
/// is made again, and a cache that cannot be written only costs time.
std::string cached(const std::string& key, const std::function<std::string()>& make,
                   const std::stop_token& stop = {});

/// Entries that an installation holds for all its users. Only its owner writes there, since others
/// run what it holds.
struct SharedCache {
  std::filesystem::path folder;  ///< empty: there is none
  bool is_being_filled = false;
};

/// The folder under `root` for what one toolchain builds. Empty if `root` is.
std::filesystem::path shared_cache_of(const std::filesystem::path& root,
                                      const std::string& toolchain_identity);

/// As `cached`, but looks there first. Throws EnvironmentError if it cannot be filled.
std::string cached(const SharedCache& shared, const std::string& key,
                   const std::function<std::string()>& make, const std::stop_token& stop);

/// Makes the folder and those above it, for everyone to read. Throws EnvironmentError if this user
/// cannot write in it.
void prepare_shared_cache(const std::filesystem::path& folder);

}  // namespace casebook::workshop
