#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

// The one reader of the Markdown that briefs, write-ups and notes use. No library for it comes by
// both apt and conda-forge. What it does not know stays text.
namespace casebook::markdown {

struct Block {
  enum class Kind : std::uint8_t {
    paragraph,
    heading,
    item,      ///< of a list
    code,      ///< between fences
    verbatim,  ///< the rows of a table, or indented lines
    details,   ///< a whole <details> element, which holds a spoiler
  };

  Kind kind = Kind::paragraph;
  std::string marker;  ///< a heading's "##", an item's "- " or "2. ", a fence's language
  /// Prose is joined into one line. Each line of the other kinds ends in a newline.
  std::string text;
  bool after_blank = false;

  bool operator==(const Block&) const = default;
};

std::vector<Block> read_blocks(std::string_view text);

enum class LineBreaks : bool { joined, kept };

/// For notes, which may have been written as plain text: only paragraphs, items and code between
/// two fences. A wrapped line that happens to begin like an item stays in its paragraph.
std::vector<Block> read_notes(std::string_view text, LineBreaks breaks);

/// An item of `read_notes` that stands within the one before it. Its marker begins with a space.
inline bool is_nested(const Block& item) { return item.marker.starts_with(' '); }

/// A stretch of a line of prose. It points into that line.
struct Span {
  enum class Kind : std::uint8_t { plain, code, emphasis, link };

  Kind kind = Kind::plain;
  std::string_view written;  ///< with its backticks, asterisks or brackets
  std::string_view text;     ///< without them
  std::string_view address;  ///< of a link
};

/// Together the spans hold all of the line. Asterisks count only around plain words, since prose
/// about code is full of products and pointers.
std::vector<Span> read_spans(std::string_view line);

}  // namespace casebook::markdown
