#include "workshop/class/open_folder.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <utility>

#include "support/error.hpp"

namespace casebook::workshop {
namespace {

/// With O_PATH, a folder that we may write in but not list can be opened too.
constexpr int folder_flags = O_PATH | O_DIRECTORY | O_CLOEXEC;

template <typename Error>
[[noreturn]] void fail_to(std::string_view action, const std::filesystem::path& path, int cause) {
  throw Error(fmt::format("cannot {} {}: {}", action, path.string(), std::strerror(cause)));
}

bool write_whole(const Descriptor& file, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = ::write(file.get(), bytes.data(), bytes.size());
    if (count <= 0) return false;
    bytes.remove_prefix(count);
  }
  return true;
}

}  // namespace

OpenFolder::OpenFolder(const std::filesystem::path& path)
    : path_(path), descriptor_(open(path.c_str(), folder_flags)) {
  if (!descriptor_.valid()) fail_to<InputError>("open the folder", path_, errno);
}

OpenFolder::OpenFolder(std::filesystem::path path, Descriptor descriptor)
    : path_(std::move(path)), descriptor_(std::move(descriptor)) {}

struct stat OpenFolder::status() const {
  struct stat own {};
  if (fstat(descriptor_.get(), &own) != 0) fail_to<InputError>("read", path_, errno);
  return own;
}

std::vector<std::string> OpenFolder::names() const {
  dirent** entries = nullptr;
  const int count = scandirat(descriptor_.get(), ".", &entries, nullptr, nullptr);
  if (count < 0) fail_to<InputError>("read", path_, errno);
  std::vector<std::string> found;
  for (int index = 0; index < count; ++index) {
    const std::string_view name = entries[index]->d_name;
    if (name != "." && name != "..") found.emplace_back(name);
    std::free(entries[index]);
  }
  std::free(static_cast<void*>(entries));
  std::ranges::sort(found);
  return found;
}

std::optional<struct stat> OpenFolder::status_of(const std::string& name) const {
  struct stat found {};
  if (fstatat(descriptor_.get(), name.c_str(), &found, AT_SYMLINK_NOFOLLOW) == 0) return found;
  const int cause = errno;
  if (cause != ENOENT) fail_to<InputError>("read", path_, cause);
  return std::nullopt;
}

OpenFolder OpenFolder::folder(const std::string& name) const {
  const std::filesystem::path inner = path_ / name;
  Descriptor opened(openat(descriptor_.get(), name.c_str(), folder_flags | O_NOFOLLOW));
  if (!opened.valid()) fail_to<InputError>("open the folder", inner, errno);
  return {inner, std::move(opened)};
}

std::optional<std::string> OpenFolder::read(const std::string& name, std::size_t limit) const {
  const std::filesystem::path shown = path_ / name;
  const Descriptor file(openat(descriptor_.get(), name.c_str(),
                               O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC));
  if (!file.valid() && errno == ENOENT) return std::nullopt;
  if (!file.valid() && errno != ELOOP) fail_to<InputError>("read", shown, errno);
  struct stat found {};
  if (!file.valid() || fstat(file.get(), &found) != 0 || !S_ISREG(found.st_mode)) {
    throw InputError(fmt::format("{} is not an ordinary file", shown.string()));
  }
  if (static_cast<std::size_t>(found.st_size) > limit) {
    throw InputError(
        fmt::format("{} is larger than the limit of {} KiB", shown.string(), limit >> 10));
  }
  std::string bytes(found.st_size, '\0');
  for (std::size_t done = 0; done < bytes.size();) {
    const ssize_t count = ::read(file.get(), bytes.data() + done, bytes.size() - done);
    if (count < 0) fail_to<InputError>("read", shown, errno);
    if (count == 0) bytes.resize(done);
    done += count;
  }
  return bytes;
}

void OpenFolder::make_folder(const std::string& name, mode_t mode) const {
  const std::filesystem::path shown = path_ / name;
  if (mkdirat(descriptor_.get(), name.c_str(), mode) != 0) {
    if (errno != EEXIST) fail_to<EnvironmentError>("create", shown, errno);
    return;
  }
  const Descriptor made(
      openat(descriptor_.get(), name.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
  // Some network file systems have no modes, so a failure is no error.
  if (made.valid()) fchmod(made.get(), mode);
}

void OpenFolder::write(const std::string& name, std::string_view bytes) const {
  const int here = descriptor_.get();
  const std::string partial = fmt::format(".{}.partial", gettid());
  unlinkat(here, partial.c_str(), 0);
  const Descriptor file(
      openat(here, partial.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0644));
  if (file.valid()) fchmod(file.get(), 0644);
  if (file.valid() && write_whole(file, bytes) &&
      renameat(here, partial.c_str(), here, name.c_str()) == 0) {
    return;
  }
  const int cause = errno;
  unlinkat(here, partial.c_str(), 0);
  fail_to<EnvironmentError>("write", path_ / name, cause);
}

void OpenFolder::remove(const std::string& name) const {
  const std::optional<struct stat> found = status_of(name);
  if (!found) return;
  const bool is_folder = S_ISDIR(found->st_mode);
  if (is_folder) {
    const OpenFolder inner = folder(name);
    for (const std::string& held : inner.names()) inner.remove(held);
  }
  const std::filesystem::path shown = path_ / name;
  if (unlinkat(descriptor_.get(), name.c_str(), is_folder ? AT_REMOVEDIR : 0) != 0) {
    fail_to<EnvironmentError>("remove", shown, errno);
  }
}

}  // namespace casebook::workshop
