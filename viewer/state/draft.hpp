#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "evidence/pack/notes_edit.hpp"

namespace casebook::viewer {

/// One screen row of a text: its bytes from `first` up to `end`.
struct TextRow {
  std::size_t first = 0;
  std::size_t end = 0;

  bool operator==(const TextRow&) const = default;
};

/// Breaks at newlines, and after a space where it can. There is always a row.
std::vector<TextRow> text_rows(std::string_view text, std::size_t columns);

/// A text for the notes, while it is being written. It outlasts a turn of the page and a reload.
struct Draft {
  static constexpr std::size_t most_bytes = 20'000;

  std::string heading;        ///< "Note on blur.cu:31"
  evidence::NotesEdit edit;   ///< its `text` is what has been typed
  evidence::Manuscript seen;  ///< when it was begun
  std::string opening_text;
  std::size_t cursor = 0;    ///< in bytes, and never inside a character
  std::size_t columns = 80;  ///< as the field was last drawn
  std::size_t top_row = 0;   ///< likewise
  std::string problem;       ///< why it was not saved
  bool discard_armed = false;

  bool is_changed() const { return edit.text != opening_text; }
  bool is_one_line() const;
  std::size_t cursor_row(const std::vector<TextRow>& rows) const;

  /// Takes the whole text or none of it. Returns false if it would pass `most_bytes`.
  bool insert(std::string_view text);
  /// Carries out a key for which `is_draft_key` holds. Returns false if the draft is full.
  bool press(std::string_view key);
  void move_to(std::size_t row, std::size_t column);
};

/// Those of a field of one line, and Enter, Up and Down.
bool is_draft_key(std::string_view key);

}  // namespace casebook::viewer
