#include "support/files.hpp"

#include <fmt/core.h>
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

}  // namespace

std::string read_file(const std::filesystem::path& path) {
  const File file(std::fopen(path.c_str(), "rbe"));
  if (!file) throw InputError(failure("read", path, errno));
  std::string bytes;
  std::array<char, 1 << 16> chunk;
  while (const std::size_t count = std::fread(chunk.data(), 1, chunk.size(), file.get())) {
    bytes.append(chunk.data(), count);
  }
  if (std::ferror(file.get())) throw InputError(failure("read", path, errno));
  return bytes;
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
