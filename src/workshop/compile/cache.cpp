#include "workshop/compile/cache.hpp"

#include <chrono>
#include <optional>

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

}  // namespace casebook::workshop
