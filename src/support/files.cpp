#include "support/files.hpp"

#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>

#include "support/error.hpp"

namespace casebook {
namespace {

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, CloseFile>;

std::string failure(std::string_view action, const std::filesystem::path& path, int cause) {
  return fmt::format("cannot {} {}: {}", action, path.string(), std::strerror(cause));
}

std::string read_all(std::FILE* file, const std::filesystem::path& name, std::size_t limit) {
  const auto check_size = [&](std::size_t size) {
    if (size <= limit) return;
    throw InputError(
        fmt::format("{} is larger than the limit of {} MiB", name.string(), limit >> 20));
  };
  std::string bytes;
  if (struct stat status{}; fstat(fileno(file), &status) == 0 && S_ISREG(status.st_mode)) {
    check_size(status.st_size);
    bytes.reserve(status.st_size);
  }
  std::array<char, 1 << 16> chunk;
  while (const std::size_t count = std::fread(chunk.data(), 1, chunk.size(), file)) {
    check_size(bytes.size() + count);
    bytes.append(chunk.data(), count);
  }
  if (std::ferror(file)) throw InputError(failure("read", name, errno));
  return bytes;
}

}  // namespace

std::string read_file(const std::filesystem::path& path, std::size_t limit) {
  const File file(std::fopen(path.c_str(), "rbe"));
  if (!file) throw InputError(failure("read", path, errno));
  return read_all(file.get(), path, limit);
}

std::string read_standard_input(std::size_t limit) {
  return read_all(stdin, "standard input", limit);
}

void write_file(const std::filesystem::path& path, std::string_view bytes) {
  std::error_code error;
  if (path.has_parent_path()) std::filesystem::create_directories(path.parent_path(), error);
  if (error) throw EnvironmentError(failure("write", path, error.value()));

  const std::string partial = fmt::format("{}.{}.partial", path.string(), gettid());
  const File file(std::fopen(partial.c_str(), "wbe"));
  const bool written = file &&
                       std::fwrite(bytes.data(), 1, bytes.size(), file.get()) == bytes.size() &&
                       std::fflush(file.get()) == 0;
  if (written && std::rename(partial.c_str(), path.c_str()) == 0) return;
  const int cause = errno;
  std::remove(partial.c_str());
  throw EnvironmentError(failure("write", path, cause));
}

TemporaryFolder::TemporaryFolder(const std::filesystem::path& parent) {
  std::string name = (parent / "casebook-XXXXXX").string();
  if (mkdtemp(name.data()) == nullptr) {
    throw EnvironmentError(failure("create a folder in", parent, errno));
  }
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace casebook
