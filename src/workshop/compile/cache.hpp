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

}  // namespace casebook::workshop
