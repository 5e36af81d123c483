#include "workshop/class/entry.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <charconv>

#include "support/error.hpp"
#include "support/shell.hpp"
#include "support/text.hpp"
#include "workshop/class/journal.hpp"

namespace casebook::workshop {
namespace {

constexpr const char* token_file_name = ".token";
/// Three times as many still fit in a file's name.
constexpr std::size_t most_name_bytes = 80;

/// Whether another user has left it open for us, and so could write in it too. On a mount that maps
/// all users to one, everything has the owner of the class's folder.
bool is_lent(const OpenFolder& folder, const OpenFolder& room) {
  const struct stat status = folder.status();
  return status.st_uid != geteuid() && status.st_uid != room.status().st_uid &&
         (status.st_mode & (S_IWGRP | S_IWOTH)) != 0;
}

/// None if it is another's. An empty folder is what a full disk leaves of an attempt to join.
std::optional<OpenFolder> own_folder(const OpenFolder& room, const Entry& entry) try {
  OpenFolder folder = room.folder(file_name_for(entry.name));
  if (is_lent(folder, room)) return std::nullopt;
  if (folder.names().empty()) folder.write(token_file_name, entry.token);
  if (folder.read(token_file_name, 1 << 10) != entry.token) return std::nullopt;
  return folder;
} catch (const InputError&) {
  return std::nullopt;
}

bool holds_already(const OpenFolder& folder, const std::string& name, const std::string& bytes) {
  try {
    return folder.read(name, most_journal_bytes) == bytes;
  } catch (const InputError&) {
    return false;
  }
}

void write_changed(const OpenFolder& folder, const Files& files) {
  for (const auto& [name, bytes] : files) {
    if (!holds_already(folder, name, bytes)) folder.write(name, bytes);
  }
}

}  // namespace

std::filesystem::path Entry::folder() const { return class_folder / file_name_for(name); }

std::string learner_name(std::string_view typed) {
  std::string name(trim(typed));
  if (name.empty()) throw InputError("the name is empty: give yours with --name");
  if (name.size() > most_name_bytes) {
    throw InputError(
        fmt::format("the name has {} bytes, and may have {}", name.size(), most_name_bytes));
  }
  if (printable_line(name) != name) {
    throw InputError(
        fmt::format("the name '{}' has a character that cannot be shown", printable_line(name)));
  }
  return name;
}

std::string file_name_for(std::string_view name) {
  std::string file_name;
  for (const char& letter : name) {
    // The folder may be on a Windows share, which also drops a last dot. A first one would hide it.
    const bool is_at_an_end = &letter == &name.front() || &letter == &name.back();
    if (contains(R"(%/\:*?"<>|)", {&letter, 1}) || (letter == '.' && is_at_an_end)) {
      file_name += fmt::format("%{:02X}", static_cast<int>(letter));
    } else {
      file_name += letter;
    }
  }
  return file_name;
}

std::string name_in(std::string_view file_name) {
  std::string name;
  for (std::string_view rest = file_name; !rest.empty();) {
    unsigned char letter = rest[0];
    const bool is_escape =
        letter == '%' && rest.size() >= 3 &&
        std::from_chars(rest.data() + 1, rest.data() + 3, letter, 16).ptr == rest.data() + 3;
    name += is_escape ? static_cast<char>(letter) : rest[0];
    rest.remove_prefix(is_escape ? 3 : 1);
  }
  // Else "%41da" could pass for "Ada".
  return file_name_for(name) == file_name ? name : std::string(file_name);
}

void publish(const Entry& entry, const Bundle& bundle) {
  const OpenFolder room(entry.class_folder);
  room.make_folder(file_name_for(entry.name), keeps_entries_private(room) ? 0750 : 0755);
  const std::optional<OpenFolder> folder = own_folder(room, entry);
  if (!folder) {
    throw InputError(fmt::format("the name '{}' is taken in {}: join with another --name",
                                 entry.name, entry.class_folder.string()));
  }
  // These come first, as they matter most where the disk is nearly full.
  write_changed(*folder, bundle.records);
  for (const auto& [case_name, files] : bundle.cases) {
    folder->make_folder(case_name, 0755);
    const OpenFolder copies = folder->folder(case_name);
    write_changed(copies, files);
    for (const std::string& name : copies.names()) {
      if (!files.contains(name)) copies.remove(name);
    }
  }
}

void withdraw(const Entry& entry) {
  const OpenFolder room(entry.class_folder);
  const std::string name = file_name_for(entry.name);
  if (room.status_of(name) && own_folder(room, entry)) room.remove(name);
}

bool keeps_entries_private(const OpenFolder& class_folder) {
  return (class_folder.status().st_mode & S_ISGID) != 0;
}

std::optional<std::string> weakness_of(const OpenFolder& class_folder) {
  const mode_t mode = class_folder.status().st_mode;
  if ((mode & (S_IWGRP | S_IWOTH)) == 0 || (mode & S_ISVTX) != 0) return std::nullopt;
  return fmt::format(
      "Whoever can write in this folder can move another's entry away. Its owner can stop that "
      "with `chmod +t {}`.",
      shell_word(class_folder.path()));
}

}  // namespace casebook::workshop
