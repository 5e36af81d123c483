#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace casebook::evidence {

/// What people write about a pack: its `notes.toml`. Lines are those of the pack's own sources.
struct Notes {
  struct Fold {
    std::string file;
    int first = 0;
    int last = 0;
  };
  struct LineNote {
    std::string file;
    int line = 0;
    std::string text;
    bool spoiler = false;

    bool operator==(const LineNote&) const = default;
  };
  /// A step of the Root Cause page.
  struct Step {
    std::string file;
    int line = 0;
    std::string text;  ///< if empty, the traced step's
    /// Which of the simulator's steps on that line it is, from 1; 0 for the author's own.
    int traced = 0;
    bool is_origin = false;
    bool is_hidden = false;
    std::string pinned;               ///< the thread and the moment that `values` are of
    std::vector<std::string> values;  ///< "name = value"

    bool operator==(const Step&) const = default;
  };
  /// Shows lines `first` to `last` of a reduced repro as the upstream file's, from `to_first` on.
  struct LineMap {
    std::string file;
    int first = 0;
    int last = 0;
    std::string to_file;
    int to_first = 0;
  };

  std::string title;
  std::string headline;
  std::string explanation;  ///< a spoiler
  std::vector<Fold> folds;
  std::vector<LineNote> line_notes;
  std::vector<LineMap> line_maps;
  std::vector<Step> steps;  ///< a spoiler
  std::string fix;          ///< the name of a patch in the pack
};

/// Throws InputError with `file_name`, the line and the key.
Notes parse_notes(std::string_view toml, const std::string& file_name);

/// A `notes.toml` that sets nothing, and shows each key in a comment.
std::string_view notes_template();

}  // namespace casebook::evidence
