#include "evidence/render/html_parts.hpp"

#include <fmt/format.h>

namespace casebook::evidence {

std::string html_text(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    if (c == '<') {
      escaped += "&lt;";
    } else if (c == '>') {
      escaped += "&gt;";
    } else if (c == '&') {
      escaped += "&amp;";
    } else if (c == '"') {
      escaped += "&quot;";
    } else {
      escaped += c;
    }
  }
  return escaped;
}

// Across, the picture is in percent, so that it stretches while its text keeps its size.
std::string address_svg(const AddressPicture& picture) {
  const auto label = [](double position, int y, std::string_view style, const std::string& text) {
    return fmt::format(R"(<text x="{:.1f}%" y="{}" class="{}">{}</text>)", position * 100, y, style,
                       html_text(text));
  };
  const double begin = picture.allocation_begin;
  const double end = picture.allocation_end;
  std::string svg =
      fmt::format(R"(<svg class="address" width="100%" height="96" role="img" aria-label="{}">)"
                  R"(<line x1="0" x2="100%" y1="44" y2="44"/>)"
                  R"(<rect x="{:.1f}%" y="32" width="{:.1f}%" height="24" rx="4"/>)",
                  html_text(picture.address_label + ", " + picture.allocation_label), begin * 100,
                  (end - begin) * 100);
  for (const AddressPicture::Tick& tick : picture.ticks) {
    svg +=
        fmt::format(R"(<line x1="{0:.1f}%" x2="{0:.1f}%" y1="39" y2="58"/>)", tick.position * 100);
    svg += label(tick.position, 72, "tick", tick.label);
  }
  const auto anchor = [](double position) -> std::string {
    return position < 0.2 ? "start" : position > 0.8 ? "end" : "";
  };
  const double middle = (begin + end) / 2;
  svg += label(middle < 0.2   ? begin
               : middle > 0.8 ? end
                              : middle,
               91, "allocation " + anchor(middle), picture.allocation_label);
  svg += label(picture.address, 18, "hit " + anchor(picture.address), picture.address_label);
  return svg + fmt::format(R"(<line class="hit" x1="{0:.1f}%" x2="{0:.1f}%" y1="24" y2="44"/>)"
                           R"(<circle cx="{0:.1f}%" cy="44" r="6"/></svg>)",
                           picture.address * 100);
}

std::string cell_svg(const CellMap& map) {
  constexpr std::uint32_t pitch = 14;
  std::string svg = fmt::format(
      R"(<svg class="cells" width="{0}" viewBox="0 0 {0} {1}" role="img" aria-label="{2}">)",
      map.columns * pitch, map.rows * pitch, html_text(map.title));
  for (std::size_t cell = 0; cell < map.counts.size(); ++cell) {
    if (map.labels[cell].empty()) continue;
    svg += fmt::format(R"(<rect x="{}" y="{}" width="12" height="12" rx="2")",
                       cell % map.columns * pitch, cell / map.columns * pitch);
    svg += map.counts[cell] == 0 ? "/>"
                                 : fmt::format(R"( class="hit"><title>{}</title></rect>)",
                                               html_text(cell_text(map, cell)));
  }
  return svg + "</svg>";
}

}  // namespace casebook::evidence
