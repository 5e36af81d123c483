#include "workshop/system/resident_memory.hpp"

#include <unistd.h>

#include <charconv>
#include <filesystem>
#include <fstream>
#include <string>

#include "workshop/system/folders.hpp"

namespace casebook::workshop {

std::uint64_t resident_bytes_of_group(pid_t group) {
  std::uint64_t kibibytes = 0;
  for (const std::filesystem::path& entry : entries_of("/proc")) {
    const std::string name = entry.filename();
    pid_t process = 0;
    std::from_chars(name.data(), name.data() + name.size(), process);
    if (process == 0 || getpgid(process) != group) continue;
    std::ifstream status(entry / "status");
    for (std::string word; status >> word;) {
      std::uint64_t amount = 0;
      // VmRSS would count the one tile behind a huge memset again wherever it is read.
      if (word == "RssAnon:" && status >> amount) kibibytes += amount;
    }
  }
  return kibibytes << 10;
}

}  // namespace casebook::workshop
