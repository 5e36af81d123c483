#include "workshop/class/zip.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <clocale>
#include <ctime>
#include <iterator>
#include <memory>
#include <string_view>

#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace casebook::workshop {
namespace {

constexpr std::size_t most_zip_bytes = 64 << 20;
constexpr std::size_t most_zip_members = 10'000;
constexpr std::size_t most_zip_path_bytes = 1000;

using Archive = std::unique_ptr<archive, decltype(&archive_free)>;

/// libarchive converts names to the thread's locale, and in "C" it loses all but ASCII ones.
class Utf8Names {
 public:
  Utf8Names() : utf8_(newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr)), before_(uselocale(utf8_)) {}
  ~Utf8Names() {
    uselocale(before_);
    if (utf8_ != nullptr) freelocale(utf8_);
  }
  Utf8Names(const Utf8Names&) = delete;
  Utf8Names& operator=(const Utf8Names&) = delete;

 private:
  locale_t utf8_;
  locale_t before_;
};

std::string_view zip_trouble(const Archive& zip) {
  const char* const text = archive_error_string(zip.get());
  return text != nullptr ? trim(text) : "it is damaged";
}

std::filesystem::path path_within(archive_entry* member) {
  const char* const written = archive_entry_pathname(member);
  if (written == nullptr) throw InputError("the name of one of its files cannot be read");
  std::string name = written;
  if (name.size() > most_zip_path_bytes) {
    throw InputError(fmt::format("one of its paths has over {} bytes", most_zip_path_bytes));
  }
  std::ranges::replace(name, '\\', '/');  // as some zips from Windows have them
  const std::filesystem::path path = name;
  if (path.is_absolute() || std::count(path.begin(), path.end(), "..") != 0) {
    throw InputError(fmt::format("its path '{}' leads out of it", ellipsize(name, 100)));
  }
  return path.lexically_normal();
}

/// A zip's own word on sizes may be false, so they are counted as they come.
std::string unpack_member(const Archive& zip, std::size_t& room) {
  std::string bytes;
  std::array<char, 1 << 16> chunk;
  while (const la_ssize_t count = archive_read_data(zip.get(), chunk.data(), chunk.size())) {
    if (count < 0) throw InputError(std::string(zip_trouble(zip)));
    if (static_cast<std::size_t>(count) > room) {
      throw InputError(
          fmt::format("it unpacks to more than the limit of {} MiB", most_unzipped_bytes >> 20));
    }
    room -= count;
    bytes.append(chunk.data(), count);
  }
  return bytes;
}

Files unpack_wanted(const std::string& bytes,
                    const std::function<bool(const std::filesystem::path&)>& is_wanted) {
  const Utf8Names names;
  const Archive zip(archive_read_new(), archive_free);
  // This reader needs the index at the end, so it notices a zip that was cut short.
  archive_read_support_format_zip_seekable(zip.get());
  if (archive_read_open_memory(zip.get(), bytes.data(), bytes.size()) != ARCHIVE_OK) {
    throw InputError("it is not a zip, or not all of one");
  }
  Files files;
  std::size_t room = most_unzipped_bytes;
  archive_entry* member = nullptr;
  for (std::size_t count = 0; count <= most_zip_members; ++count) {
    const int status = archive_read_next_header(zip.get(), &member);
    if (status == ARCHIVE_EOF) return files;
    if (status < ARCHIVE_WARN) throw InputError(std::string(zip_trouble(zip)));
    const std::filesystem::path path = path_within(member);
    if (archive_entry_filetype(member) == AE_IFDIR || !is_wanted(path)) continue;
    if (archive_entry_filetype(member) != AE_IFREG) {
      throw InputError(fmt::format("its {} is not an ordinary file", path.string()));
    }
    files[path] = unpack_member(zip, room);
  }
  throw InputError(fmt::format("it has more than the limit of {} files", most_zip_members));
}

}  // namespace

std::string zip_of(const Files& files) {
  const Utf8Names names;
  std::string bytes;
  const Archive zip(archive_write_new(), archive_free);
  const auto require = [&](bool worked) {
    if (!worked) throw EnvironmentError(fmt::format("cannot make a zip: {}", zip_trouble(zip)));
  };
  const auto append = [](archive*, void* text, const void* data, std::size_t size) -> la_ssize_t {
    static_cast<std::string*>(text)->append(static_cast<const char*>(data), size);
    return static_cast<la_ssize_t>(size);
  };
  require(archive_write_set_format_zip(zip.get()) == ARCHIVE_OK &&
          archive_write_set_bytes_in_last_block(zip.get(), 1) == ARCHIVE_OK &&
          archive_write_open(zip.get(), &bytes, nullptr, append, nullptr) == ARCHIVE_OK);
  for (const auto& [name, text] : files) {
    const std::unique_ptr<archive_entry, decltype(&archive_entry_free)> member(archive_entry_new(),
                                                                               archive_entry_free);
    archive_entry_set_pathname(member.get(), name.c_str());
    archive_entry_set_mode(member.get(), AE_IFREG | 0644);
    archive_entry_set_size(member.get(), std::ssize(text));
    archive_entry_set_mtime(member.get(), std::time(nullptr), 0);
    require(archive_write_header(zip.get(), member.get()) >= ARCHIVE_WARN &&
            archive_write_data(zip.get(), text.data(), text.size()) == std::ssize(text));
  }
  require(archive_write_close(zip.get()) == ARCHIVE_OK);
  return bytes;
}

Files read_zip(const std::filesystem::path& zip,
               const std::function<bool(const std::filesystem::path&)>& is_wanted) {
  if (std::error_code unknown; !std::filesystem::is_regular_file(zip, unknown)) {
    throw InputError(fmt::format("{} is not an ordinary file", zip.string()));
  }
  const std::string bytes = read_file(zip, most_zip_bytes);
  try {
    return unpack_wanted(bytes, is_wanted);
  } catch (const InputError& error) {
    throw InputError(fmt::format("cannot read {}: {}", zip.string(), error.what()));
  }
}

bool has_zip_extension(const std::filesystem::path& file) {
  return lower_case(file.extension().string()) == ".zip";
}

}  // namespace casebook::workshop
