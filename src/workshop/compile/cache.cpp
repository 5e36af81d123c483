#include "workshop/compile/cache.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <optional>
#include <system_error>

#include "support/error.hpp"
#include "support/files.hpp"
#include "support/hash.hpp"
#include "workshop/system/environment.hpp"
#include "workshop/system/file_lock.hpp"
#include "workshop/system/folders.hpp"

namespace casebook::workshop {
namespace {

/// An entry is the hash of its bytes, and then the bytes.
std::optional<std::string> read_entry(const std::filesystem::path& file) {
  constexpr std::size_t hash_size = 64;
  try {
    const std::string entry = read_file(file);
    std::string bytes = entry.substr(std::min(hash_size, entry.size()));
    if (entry.starts_with(sha256_hex(bytes))) return bytes;
    return std::nullopt;
  } catch (const InputError&) {
    return std::nullopt;
  }
}

void remove_old_entries(const std::filesystem::path& folder) {
  const auto oldest = std::filesystem::file_time_type::clock::now() - std::chrono::days(30);
  for (const std::filesystem::path& file : entries_of(folder)) {
    std::error_code ignored;
    if (std::filesystem::last_write_time(file, ignored) < oldest) {
      std::filesystem::remove(file, ignored);
    }
  }
}

}  // namespace

std::filesystem::path cache_folder() {
  const std::filesystem::path chosen = environment_variable("XDG_CACHE_HOME");
  const std::filesystem::path home = environment_variable("HOME");
  return (chosen.is_absolute() ? chosen : home / ".cache") / "casebook";
}

std::string cached(const std::string& key, const std::function<std::string()>& make,
                   const std::stop_token& stop) {
  const std::filesystem::path file = cache_folder() / "objects" / sha256_hex(key);
  const FileLock lock(file.string() + ".lock", stop);
  if (std::optional<std::string> bytes = read_entry(file)) return *bytes;
  std::string bytes = make();
  try {
    write_file(file, sha256_hex(bytes) + bytes);
  } catch (const EnvironmentError&) {
    return bytes;
  }
  remove_old_entries(file.parent_path());
  return bytes;
}

std::filesystem::path shared_cache_of(const std::filesystem::path& root,
                                      const std::string& toolchain_identity) {
  return root.empty() ? root : root / sha256_hex(toolchain_identity).substr(0, 16);
}

std::string cached(const SharedCache& shared, const std::string& key,
                   const std::function<std::string()>& make, const std::stop_token& stop) {
  if (shared.folder.empty()) return cached(key, make, stop);
  const std::filesystem::path file = shared.folder / sha256_hex(key);
  if (std::optional<std::string> bytes = read_entry(file)) return *bytes;
  std::string bytes = cached(key, make, stop);
  if (shared.is_being_filled) {
    write_file(file, sha256_hex(bytes) + bytes);
    std::filesystem::permissions(file, std::filesystem::perms{0644});
  }
  return bytes;
}

void prepare_shared_cache(const std::filesystem::path& folder) {
  std::filesystem::path made;
  std::error_code error;
  for (const std::filesystem::path& part : folder) {
    made /= part;
    if (is_present(made)) continue;
    std::filesystem::create_directory(made, error);
    if (!error) std::filesystem::permissions(made, std::filesystem::perms{0755}, error);
    if (error) break;
  }
  if (!error && access(folder.c_str(), W_OK | X_OK) != 0) error = {errno, std::generic_category()};
  if (!error) return;
  throw EnvironmentError(
      fmt::format("cannot write in {}: {}. Run this as the installation's owner, or name another "
                  "folder as `shared_cache` in Casebook's settings",
                  folder.string(), error.message()));
}

}  // namespace casebook::workshop
