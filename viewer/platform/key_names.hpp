#pragma once

#include <string>

// The key table knows keys by the names that it shows. Printable keys are named by the character
// that they type, so that `?` and `+` work on every keyboard layout.
namespace casebook::viewer {

/// "Left", "Shift+Tab", "Ctrl+C". Empty for a key that types a character, or has no use.
std::string name_of_key(int glfw_key, int scancode, int modifiers);

/// "t", "T", "?", "Space": but for the last, the character itself in UTF-8.
std::string name_of_character(unsigned int code_point);

}  // namespace casebook::viewer
