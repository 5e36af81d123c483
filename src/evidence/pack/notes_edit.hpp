#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "evidence/pack/told_steps.hpp"

namespace casebook::evidence {

/// One change to a pack's notes. An empty text removes what it would set.
struct NotesEdit {
  enum class Kind : std::uint8_t {
    title,
    headline,
    explanation,
    note,         ///< the first on the line of `step`
    add_step,     ///< `step`, which becomes the one at `position`
    reword_step,  ///< this and the next four are of the step at `position`
    hide_step,
    move_earlier,
    move_later,
    toggle_origin,
    restore_steps,  ///< all that are left out
  };

  Kind kind = Kind::title;
  std::string text;
  Notes::Step step;
  std::size_t position = 0;  ///< among the steps that are told
};

/// The text that the edit would replace.
std::string text_before(const NotesEdit& edit, const Manuscript& manuscript);

/// `toml` with that one change, and all else as it was written. `seen` is what its author had
/// before them. Throws InputError if what the edit is about differs from that by now.
std::string edit_notes(std::string_view toml, const Manuscript& seen, const NotesEdit& edit);

/// The same to the file of a pack, which it returns as it then is. Also throws EnvironmentError.
Notes save_notes(const std::filesystem::path& folder, const Manuscript& seen,
                 const NotesEdit& edit);

}  // namespace casebook::evidence
