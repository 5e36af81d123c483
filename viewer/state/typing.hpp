#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "viewer/state/request.hpp"

namespace casebook::viewer {

/// A line of text that the keyboard is writing to.
struct Typing {
  Request on_enter;        ///< its `text` is what has been typed
  std::size_t cursor = 0;  ///< in bytes, and never inside a character
  std::size_t most_bytes = 200;

  /// With the cursor at the end of the request's text.
  static Typing of(Request on_enter, std::size_t most_bytes = 200);

  /// Takes the whole text or none of it. Returns false if it would pass `most_bytes`.
  bool insert(std::string_view text);
  /// Carries out a key for which `is_typing_key` holds. Returns false if the field is full.
  bool press(std::string_view key);
};

/// Whether a field takes this key: a character, or one that moves the cursor or deletes.
bool is_typing_key(std::string_view key);

}  // namespace casebook::viewer
