#include "viewer/state/typing.hpp"

#include <algorithm>
#include <array>

#include "support/text.hpp"

namespace casebook::viewer {
namespace {

bool continues_character(const std::string& text, std::size_t at) {
  return at < text.size() && (text[at] & 0xc0) == 0x80;
}

}  // namespace

Typing Typing::of(Request on_enter, std::size_t most_bytes) {
  const std::size_t end = on_enter.text.size();
  return {std::move(on_enter), end, most_bytes};
}

bool Typing::insert(std::string_view text) {
  std::string line;
  for (const std::string_view part : split_lines(text)) {
    line += (line.empty() ? "" : " ") + printable_line(part);
  }
  if (on_enter.text.size() + line.size() > most_bytes) return false;
  on_enter.text.insert(cursor, line);
  cursor += line.size();
  return true;
}

bool Typing::press(std::string_view key) {
  std::string& text = on_enter.text;
  std::size_t before = cursor - std::min<std::size_t>(cursor, 1);
  while (continues_character(text, before)) --before;
  std::size_t after = std::min(cursor + 1, text.size());
  while (continues_character(text, after)) ++after;

  if (key == "Left" || key == "Right") {
    cursor = key == "Left" ? before : after;
  } else if (key == "Home" || key == "End") {
    cursor = key == "Home" ? 0 : text.size();
  } else if (key == "Backspace") {
    text.erase(before, cursor - before);
    cursor = before;
  } else if (key == "Delete") {
    text.erase(cursor, after - cursor);
  } else {
    return insert(key == "Space" ? " " : key);
  }
  return true;
}

bool is_typing_key(std::string_view key) {
  constexpr std::array named{"Space", "Left", "Right", "Home", "End", "Backspace", "Delete"};
  const bool is_character = key.size() == 1 || (!key.empty() && (key[0] & 0x80) != 0);
  return is_character || std::find(named.begin(), named.end(), key) != named.end();
}

}  // namespace casebook::viewer
