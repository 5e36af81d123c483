#include "evidence/logs/cleanup.hpp"

#include <algorithm>

#include "evidence/logs/line_splitter.hpp"
#include "support/text.hpp"

namespace casebook::evidence {
namespace {

using Cleaned = std::optional<std::string>;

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

struct Entity {
  std::string_view name;
  char character;
};

const Entity* entity_at(std::string_view text) {
  static constexpr Entity entities[] = {{"&lt;", '<'},    {"&gt;", '>'},   {"&amp;", '&'},
                                        {"&quot;", '"'},  {"&#34;", '"'},  {"&#39;", '\''},
                                        {"&#x27;", '\''}, {"&apos;", '\''}};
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

std::optional<std::string> without_hard_spaces(std::string_view text) {
  Cleaned result;
  for (const std::string_view hard_space : {"\u00a0", "&#160;", "&#xa0;", "&#xA0;", "&nbsp;"}) {
    if (!contains(text, hard_space)) continue;
    std::string spaced;
    for (std::size_t at = 0; (at = text.find(hard_space)) != std::string_view::npos;) {
      spaced.append(text.substr(0, at)) += ' ';
      text.remove_prefix(at + hard_space.size());
    }
    spaced += text;
    text = result.emplace(std::move(spaced));
  }
  return result;
}

std::optional<std::string> clean_log(std::string_view text) {
  Cleaned result;
  for (const auto step : {without_colour, without_hard_spaces, without_entities, without_wraps}) {
    if (Cleaned cleaned = step(result ? *result : text)) result = std::move(cleaned);
  }
  return result;
}

}  // namespace casebook::evidence
