#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace casebook::evidence {

/// How a user's program is built from its sources. A pack keeps it, to build the program again.
struct Recipe {
  /// What its paths are relative to: where the user stood, if empty. In a pack, the sources'
  /// folder.
  std::filesystem::path folder;
  std::vector<std::filesystem::path> sources;
  std::vector<std::filesystem::path> include_folders;
  std::vector<std::filesystem::path> forced_includes;  ///< read before each source
  std::vector<std::string> definitions;                ///< NAME or NAME=VALUE
  /// Those that the user asked for, as in "sm_80". None: that of the device.
  std::vector<std::string> architectures;
  bool is_relocatable = false;          ///< device code may use what another source defines
  bool is_all_cuda = false;             ///< also a source whose name does not end in .cu
  std::vector<std::string> flags;       ///< the rest of nvcc's
  std::vector<std::string> host_flags;  ///< the host compiler's, to compile and to link

  /// The same program, with its device code unoptimised and its variables named.
  Recipe for_debugging() const {
    Recipe changed = *this;
    changed.flags.emplace_back("-G");
    return changed;
  }
  Recipe with_host_flags(const std::vector<std::string>& more) const {
    Recipe changed = *this;
    changed.host_flags.insert(changed.host_flags.end(), more.begin(), more.end());
    return changed;
  }

  bool operator==(const Recipe&) const = default;
};

}  // namespace casebook::evidence
