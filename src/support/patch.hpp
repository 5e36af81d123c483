#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace casebook {

/// A unified diff of one file, after some opening text. It points into what was read.
struct Patch {
  struct Line {
    /// `stray`: it has no mark of a diff, so the patch can be shown but not applied.
    enum class Kind : std::uint8_t { same, removed, added, stray };

    Kind kind = Kind::same;
    std::string_view text;
  };
  struct Hunk {
    std::string_view header;  ///< "@@ -4,7 +4,8 @@"
    int first_line = 1;       ///< in the original
    std::vector<Line> lines;
    int first_new_line = 1;
  };

  std::string_view title;   ///< the first line of the opening text
  std::string_view reason;  ///< the rest of it
  std::vector<Hunk> hunks;
};

Patch read_patch(std::string_view text);

struct FilePatch {
  std::string_view file;  ///< without git's a/ or b/; empty if the diff names none
  Patch patch;
};

/// Of any number of files, as diff -u, git diff and git format-patch write them.
std::vector<FilePatch> read_file_patches(std::string_view text);

/// A hunk may have moved, but its lines must match exactly. Throws InputError, which calls the
/// original `name`.
std::string apply_patch(const Patch& patch, std::string_view original, std::string_view name);

}  // namespace casebook
