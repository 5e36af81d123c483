#include "support/markdown.hpp"

#include <algorithm>
#include <cctype>
#include <optional>
#include <utility>

#include "support/text.hpp"

namespace casebook::markdown {
namespace {

constexpr std::size_t none = std::string_view::npos;
constexpr std::string_view fence = "```";

/// Empty for a line that opens no item.
std::string_view item_marker(std::string_view line) {
  if (line.starts_with("- ") || line.starts_with("* ")) return line.substr(0, 2);
  const std::size_t digits = line.find_first_not_of("0123456789");
  const bool numbered = digits != 0 && digits != none && line.substr(digits, 2) == ". ";
  return line.substr(0, numbered ? digits + 2 : 0);
}

Block take_code(std::string_view opening, std::string_view& rest) {
  Block block{Block::Kind::code, std::string(trim(opening).substr(fence.size()))};
  while (!rest.empty()) {
    const std::string_view line = take_line(rest);
    if (trim(line).starts_with(fence)) break;
    block.text.append(line) += '\n';
  }
  return block;
}

/// One that is never closed reaches to the end, so that no spoiler slips out.
Block take_details(std::string_view line, std::string_view& rest) {
  Block block{Block::Kind::details};
  while (true) {
    block.text.append(line) += '\n';
    if (contains(line, "</details>") || rest.empty()) return block;
    line = take_line(rest);
  }
}

/// The block that this line starts, if it joins no other.
Block take_block(std::string_view line, std::string_view& rest) {
  if (trim(line).starts_with(fence)) return take_code(line, rest);
  if (trim(line).starts_with("<details")) return take_details(line, rest);
  if (line.starts_with('|') || line.starts_with("    ")) {
    return {Block::Kind::verbatim, "", std::string(line) + '\n'};
  }
  const bool is_heading = line.starts_with('#');
  const std::string_view marker =
      is_heading ? line.substr(0, line.find_first_not_of('#')) : item_marker(line);
  return {is_heading       ? Block::Kind::heading
          : marker.empty() ? Block::Kind::paragraph
                           : Block::Kind::item,
          std::string(marker), std::string(trim(line.substr(marker.size())))};
}

/// False if `next` is a block of its own.
bool extend(Block& last, const Block& next) {
  if (next.after_blank) return false;
  const bool is_verbatim = next.kind == Block::Kind::verbatim;
  if (last.kind == Block::Kind::verbatim && is_verbatim) {
    last.text += next.text;
    return true;
  }
  const bool in_prose = last.kind == Block::Kind::paragraph || last.kind == Block::Kind::item;
  const bool goes_on = next.kind == Block::Kind::paragraph || (is_verbatim && next.text[0] == ' ');
  if (in_prose && goes_on) last.text.append(" ").append(trim(next.text));
  return in_prose && goes_on;
}

std::size_t indent_of(std::string_view line) {
  return std::min(line.find_first_not_of(' '), line.size());
}

/// Within a paragraph, a list opens after a sentence or a colon, or if it has a second item.
bool opens_list(std::string_view marker, std::string_view above, std::string_view rest) {
  if (marker.size() > 2 && marker != "1. ") return false;
  const std::string_view next = item_marker(trim(take_line(rest)));
  return above.ends_with(':') || above.ends_with('.') || next == (marker == "1. " ? "2. " : marker);
}

/// The code that this line opens, if a fence as long closes it.
std::optional<Block> take_closed_code(std::string_view opening, std::string_view& rest) {
  const std::string_view fenced = trim(opening);
  const std::size_t length = std::min(fenced.find_first_not_of('`'), fenced.size());
  Block block{Block::Kind::code, std::string(trim(fenced.substr(length)))};
  for (std::string_view below = rest; !below.empty();) {
    const std::string_view line = take_line(below);
    if (trim(line).size() >= length && trim(line).find_first_not_of('`') == none) {
      rest = below;
      return block;
    }
    block.text.append(line.substr(std::min(indent_of(line), indent_of(opening)))) += '\n';
  }
  return std::nullopt;
}

bool is_fence(std::string_view line) {
  return line.starts_with(fence) && line.find('`', line.find_first_not_of('`')) == none;
}

std::optional<Span> code_at(std::string_view text) {
  const std::size_t close = text.find('`', 1);
  if (close == none || close == 1) return std::nullopt;
  return Span{Span::Kind::code, text.substr(0, close + 1), text.substr(1, close - 1)};
}

std::optional<Span> emphasis_at(std::string_view text) {
  const std::size_t close = text.find_first_not_of("abcdefghijklmnopqrstuvwxyz ", 1);
  if (close == none || text[close] != '*') return std::nullopt;
  const std::string_view words = text.substr(1, close - 1);
  if (words.empty() || trim(words) != words) return std::nullopt;
  return Span{Span::Kind::emphasis, text.substr(0, close + 1), words};
}

std::optional<Span> strong_emphasis_at(std::string_view text) {
  const auto is_prose = [](unsigned char letter) {
    return std::isalpha(letter) != 0 || letter == ' ';
  };
  const std::size_t close = text.find("**", 2);
  if (close == none) return std::nullopt;
  const std::string_view words = text.substr(2, close - 2);
  if (words.empty() || trim(words) != words || !std::ranges::all_of(words, is_prose))
    return std::nullopt;
  return Span{Span::Kind::emphasis, text.substr(0, close + 2), words};
}

std::optional<Span> link_at(std::string_view text) {
  const std::size_t middle = text.find_first_of("[]", 1);
  if (middle == none || !text.substr(middle).starts_with("](http")) return std::nullopt;
  const std::size_t close = text.find_first_of(") [", middle);
  if (close == none || text[close] != ')') return std::nullopt;
  return Span{Span::Kind::link, text.substr(0, close + 1), text.substr(1, middle - 1),
              text.substr(middle + 2, close - middle - 2)};
}

std::optional<Span> markup_at(std::string_view line, std::size_t at) {
  // Backticks in a row are text, as when a program printed a fence.
  if (line[at] == '`')
    return at != 0 && line[at - 1] == '`' ? std::nullopt : code_at(line.substr(at));
  if (line[at] == '[') return link_at(line.substr(at));
  if (at != 0 && line[at - 1] != ' ') return std::nullopt;
  const std::string_view rest = line.substr(at);
  return rest.starts_with("**") ? strong_emphasis_at(rest) : emphasis_at(rest);
}

}  // namespace

std::vector<Block> read_blocks(std::string_view text) {
  std::vector<Block> blocks;
  bool after_blank = false;
  while (!text.empty()) {
    const std::string_view line = take_line(text);
    if (trim(line).empty()) {
      after_blank = !blocks.empty();
      continue;
    }
    Block block = take_block(line, text);
    block.after_blank = std::exchange(after_blank, false);
    if (blocks.empty() || !extend(blocks.back(), block)) blocks.push_back(std::move(block));
  }
  return blocks;
}

std::vector<Block> read_notes(std::string_view text, LineBreaks breaks) {
  std::vector<Block> blocks;
  bool goes_on = false;  // the last block takes further lines
  bool may_close = true;
  std::size_t list_indent = 0;
  while (!text.empty()) {
    const std::string_view whole = take_line(text);
    const std::string_view line = trim(whole);
    std::optional<Block> code;
    if (may_close && is_fence(line)) may_close = (code = take_closed_code(whole, text)).has_value();
    const std::string_view marker = item_marker(line);
    const bool in_list = !blocks.empty() && blocks.back().kind == Block::Kind::item;
    if (code) {
      blocks.push_back(std::move(*code));
    } else if (!marker.empty() &&
               (!goes_on || in_list || opens_list(marker, blocks.back().text, text))) {
      if (!in_list) list_indent = indent_of(whole);
      blocks.push_back({Block::Kind::item,
                        (indent_of(whole) > list_indent + 1 ? " " : "") + std::string(marker),
                        std::string(trim(line.substr(marker.size())))});
    } else if (goes_on && !line.empty()) {
      blocks.back().text.append(breaks == LineBreaks::kept ? "\n" : " ").append(line);
    } else if (!line.empty()) {
      blocks.push_back({Block::Kind::paragraph, "", std::string(line)});
    }
    goes_on = !code && !line.empty();
  }
  return blocks;
}

std::vector<Span> read_spans(std::string_view line) {
  std::vector<Span> spans;
  std::size_t done = 0;
  const auto add_plain_up_to = [&](std::size_t end) {
    const std::string_view plain = line.substr(done, end - done);
    if (!plain.empty()) spans.push_back({Span::Kind::plain, plain, plain});
  };
  for (std::size_t at = 0; (at = line.find_first_of("`*[", at)) != none;) {
    const std::optional<Span> span = markup_at(line, at);
    if (!span) {
      ++at;
      continue;
    }
    add_plain_up_to(at);
    spans.push_back(*span);
    done = at += span->written.size();
  }
  add_plain_up_to(line.size());
  return spans;
}

}  // namespace casebook::markdown
