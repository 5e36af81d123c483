#include <fmt/format.h>

#include "evidence/render/html_parts.hpp"
#include "support/text.hpp"

namespace casebook::evidence {
namespace {

using Prose = std::span<const markdown::Block>;

bool is_numbered_item(const markdown::Block& item) { return item.marker.ends_with(". "); }

/// Takes the items of one list from the front of `parts`, with the lists within them.
std::string take_html_list(Prose& parts) {
  const markdown::Block& first = parts.front();
  const auto next_is_item = [&] {
    return !parts.empty() && parts.front().kind == markdown::Block::Kind::item;
  };
  std::string items;
  while (next_is_item() && is_nested(parts.front()) == is_nested(first) &&
         is_numbered_item(parts.front()) == is_numbered_item(first)) {
    std::string item = html_prose(parts.front().text);
    parts = parts.subspan(1);
    while (!is_nested(first) && next_is_item() && is_nested(parts.front())) {
      item += take_html_list(parts);
    }
    items += element("li", "", item);
  }
  if (!is_numbered_item(first)) return element("ul", "", items);
  const std::string_view number = trim(first.marker);
  return fmt::format(R"(<ol start="{}">{}</ol>)", number.substr(0, number.size() - 1), items);
}

}  // namespace

std::string element(std::string_view tag, std::string_view style, std::string_view inner) {
  if (style.empty()) return fmt::format("<{0}>{1}</{0}>", tag, inner);
  return fmt::format(R"(<{0} class="{1}">{2}</{0}>)", tag, style, inner);
}

std::string html_prose(std::string_view text) {
  std::string html;
  for (const markdown::Span& span : markdown::read_spans(text)) {
    if (span.kind == markdown::Span::Kind::code) {
      html += element("code", "", html_text(span.text));
    } else if (span.kind == markdown::Span::Kind::emphasis) {
      html += element("em", "", html_text(span.text));
    } else {
      for (const char c : html_text(span.written)) html += c == '\n' ? "<br>" : std::string(1, c);
    }
  }
  return html;
}

std::string html_blocks(Prose parts) {
  std::string html;
  while (!parts.empty()) {
    const markdown::Block& part = parts.front();
    if (part.kind == markdown::Block::Kind::item) {
      html += take_html_list(parts);
      continue;
    }
    // HTML drops the first newline of a <pre>.
    html += part.kind == markdown::Block::Kind::code
                ? element("pre", "", '\n' + html_text(part.text))
                : element("p", "", html_prose(part.text));
    parts = parts.subspan(1);
  }
  return html;
}

}  // namespace casebook::evidence
