#include "evidence/logs/cleanup.hpp"

#include <iconv.h>

#include <algorithm>
#include <cerrno>
#include <memory>

#include "evidence/logs/line_splitter.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace casebook::evidence {
namespace {

using Cleaned = std::optional<std::string>;

const char* utf16_encoding(std::string_view bytes) {
  if (bytes.starts_with("\xff\xfe")) return "UTF-16LE";
  if (bytes.starts_with("\xfe\xff")) return "UTF-16BE";
  if (bytes.size() < 4) return nullptr;
  if (bytes[0] != 0 && bytes[1] == 0 && bytes[2] != 0 && bytes[3] == 0) return "UTF-16LE";
  if (bytes[0] == 0 && bytes[1] != 0 && bytes[2] == 0 && bytes[3] != 0) return "UTF-16BE";
  return nullptr;
}

std::string from_utf16(std::string& bytes, const char* encoding) {
  iconv_t opened = iconv_open("UTF-8", encoding);
  if (opened == reinterpret_cast<iconv_t>(-1)) {
    throw EnvironmentError("this system cannot convert UTF-16; save the log as UTF-8");
  }
  const std::unique_ptr<void, int (*)(iconv_t)> converter(opened, iconv_close);
  std::string text;
  char* in = bytes.data();
  std::size_t in_left = bytes.size();
  while (in_left >= 2) {
    char chunk[1 << 14];
    char* out = chunk;
    std::size_t out_left = sizeof chunk;
    const bool failed = iconv(opened, &in, &in_left, &out, &out_left) == std::size_t(-1);
    if (failed && errno != E2BIG && in_left >= 2) {  // Half of a surrogate pair.
      in += 2;
      in_left -= 2;
    }
    text.append(chunk, out);
  }
  return text;
}

/// As old Macs end their lines, and progress bars theirs.
Cleaned without_bare_returns(std::string_view text) {
  Cleaned result;
  for (std::size_t at = 0; (at = text.find('\r', at)) != std::string_view::npos;) {
    const std::size_t end = std::min(text.find_first_not_of('\r', at), text.size());
    if (end == text.size() || text[end] != '\n') {
      if (!result) result.emplace(text);
      result->replace(at, end - at, end - at, '\n');
    }
    at = end;
  }
  return result;
}

Cleaned without_colour(std::string_view text) {
  if (!contains(text, "\x1b[")) return std::nullopt;
  std::string result;
  for (std::size_t at = 0; (at = text.find("\x1b[")) != std::string_view::npos;) {
    const std::size_t last = text.find_first_not_of("0123456789;:?", at + 2);
    const bool whole = last != std::string_view::npos && text[last] >= '@' && text[last] <= '~';
    result += text.substr(0, whole ? at : at + 2);
    text.remove_prefix(whole ? last + 1 : at + 2);
  }
  return result += text;
}

/// A web page keeps indentation with no-break spaces, and a copy of it keeps those.
Cleaned without_hard_spaces(std::string_view text) {
  constexpr std::string_view hard_space = "\u00a0";
  if (!contains(text, hard_space)) return std::nullopt;
  std::string result;
  for (std::size_t at = 0; (at = text.find(hard_space)) != std::string_view::npos;) {
    result.append(text.substr(0, at)) += ' ';
    text.remove_prefix(at + hard_space.size());
  }
  return result += text;
}

struct Entity {
  std::string_view name;
  char character;
};

const Entity* entity_at(std::string_view text) {
  static constexpr Entity entities[] = {{"&lt;", '<'},    {"&gt;", '>'},    {"&amp;", '&'},
                                        {"&quot;", '"'},  {"&#34;", '"'},   {"&#39;", '\''},
                                        {"&#x27;", '\''}, {"&apos;", '\''}, {"&nbsp;", ' '}};
  const Entity* const found = std::find_if(std::begin(entities), std::end(entities),
                                           [&](Entity e) { return text.starts_with(e.name); });
  return found == std::end(entities) ? nullptr : found;
}

/// Only if the tool's own lines have some: a program may well print `&lt;` and mean it.
Cleaned without_entities(std::string_view text) {
  if (!contains(text, "&")) return std::nullopt;
  const bool marked = contains(text, short_marker);
  bool escaped = false;
  for (std::string_view rest = text; !rest.empty() && !escaped;) {
    const std::string_view line = take_line(rest);
    if (marked && !contains(line, short_marker)) continue;
    for (std::size_t at = 0; !escaped && (at = line.find('&', at)) != std::string_view::npos;) {
      escaped = entity_at(line.substr(at++)) != nullptr;
    }
  }
  if (!escaped) return std::nullopt;
  std::string result;
  while (!text.empty()) {
    const Entity* const entity = text.front() == '&' ? entity_at(text) : nullptr;
    result += entity != nullptr ? entity->character : text.front();
    text.remove_prefix(entity != nullptr ? entity->name.size() : 1);
  }
  return result;
}

/// A console that wraps leaves its longest marked lines all one width, with the rest unmarked
/// below.
std::optional<std::size_t> wrap_width(std::string_view text) {
  std::size_t width = 0;
  int full = 0;
  int continued = 0;
  bool after_full = false;
  for (int count = 0; count < 5000 && !text.empty(); ++count) {
    const std::string_view line = take_line(text);
    const bool marked = contains(line, short_marker);
    if (after_full && !marked && !line.empty() && line.size() <= width) ++continued;
    if (marked && line.size() > width) {
      width = line.size();
      full = continued = 0;
    }
    // A test runner's rule is as wide as the console too.
    after_full = marked && line.size() == width && !line.ends_with("==");
    if (after_full) ++full;
  }
  const int needed = width == 80 || width == 120 ? 1 : 3;
  if (width < 72 || continued < needed || 2 * continued <= full) return std::nullopt;
  return width;
}

Cleaned without_wraps(std::string_view text) {
  const auto width = wrap_width(text);
  if (!width) return std::nullopt;
  std::string result;
  bool joins = false;
  while (!text.empty()) {
    const std::string_view line = take_line(text);
    const bool marked = contains(line, short_marker);
    const bool joined = joins && !marked;
    if (joined) result.pop_back();
    result.append(line) += '\n';
    joins = (marked || joined) && line.size() == *width && !line.ends_with("==");
  }
  return result;
}

}  // namespace

std::string decode_log(std::string bytes) {
  if (const char* const encoding = utf16_encoding(bytes)) bytes = from_utf16(bytes, encoding);
  if (bytes.starts_with("\xef\xbb\xbf")) bytes.erase(0, 3);
  return bytes;
}

std::optional<std::string> clean_log(std::string_view text) {
  Cleaned result;
  for (const auto step : {without_bare_returns, without_colour, without_hard_spaces,
                          without_entities, without_wraps}) {
    if (Cleaned cleaned = step(result ? *result : text)) result = std::move(cleaned);
  }
  return result;
}

}  // namespace casebook::evidence
