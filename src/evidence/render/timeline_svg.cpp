#include <fmt/format.h>

#include <array>
#include <span>

#include "evidence/render/html_parts.hpp"
#include "evidence/render/timeline_art.hpp"
#include "evidence/timeline/geometry.hpp"

namespace casebook::evidence {
namespace {

constexpr int svg_cell_width = 8;
constexpr int svg_cell_height = 22;

std::string_view ink_class(TimelinePicture::Ink ink) {
  constexpr std::array<std::string_view, 4> classes{"dim", "plain", "fault", "here"};
  return classes[static_cast<std::size_t>(ink)];
}

std::string svg_points(std::span<const Pixel> points) {
  std::string text;
  for (const Pixel point : points) text += fmt::format("{:.1f},{:.1f} ", point.x, point.y);
  return text;
}

std::string svg_text(TimelinePicture::Cell start, int width, bool is_centred,
                     const std::string& text) {
  return fmt::format(R"(<text x="{}" y="{}"{}>{}</text>)",
                     start.column * svg_cell_width + (is_centred ? width * svg_cell_width / 2 : 0),
                     start.row * svg_cell_height + 15, is_centred ? R"( text-anchor="middle")" : "",
                     html_text(text));
}

std::string stroke_svg(const TimelinePicture::Stroke& stroke) {
  constexpr std::array<std::string_view, 4> classes{"track", "barrier", "edge", "missing"};
  const StrokeShape shape = shape_of(stroke, {svg_cell_width, svg_cell_height});
  std::string svg =
      fmt::format(R"(<g class="{}"><polyline points="{}"/>)",
                  classes[static_cast<std::size_t>(stroke.kind)], svg_points(shape.line));
  if (stroke.starts_with_dot) {
    svg += fmt::format(R"(<circle cx="{}" cy="{}" r="3"/>)", shape.line.front().x,
                       shape.line.front().y);
  }
  if (shape.arrowhead)
    svg += fmt::format(R"(<polygon points="{}"/>)", svg_points(*shape.arrowhead));
  return svg + "</g>";
}

std::string box_svg(const TimelinePicture::Box& box) {
  const bool is_post = box.lines.empty();
  std::string svg = fmt::format(
      R"(<g class="{}"><title>{}</title><rect{} x="{}" y="{}" width="{}" height="{}" rx="{}"/>)",
      ink_class(box.ink), html_text(box.detail), is_post ? R"( class="post")" : "",
      box.start.column * svg_cell_width, box.start.row * svg_cell_height + 2,
      box.width * svg_cell_width, box.height() * svg_cell_height - 4, is_post ? 2 : 4);
  TimelinePicture::Cell at = box.start;
  for (const std::string& line : box.lines) {
    svg += svg_text(at, box.width, true, line);
    ++at.row;
  }
  return svg + "</g>";
}

}  // namespace

std::string timeline_svg(const TimelinePicture& picture) {
  std::string svg = fmt::format(
      R"(<svg class="timeline" width="{0}" viewBox="0 0 {0} {1}" role="img" aria-label="{2}">)",
      picture.columns * svg_cell_width, picture.rows * svg_cell_height, html_text(picture.title));
  for (const TimelinePicture::Stroke& stroke : picture.strokes) svg += stroke_svg(stroke);
  for (const TimelinePicture::Label& label : picture.labels) {
    svg += fmt::format(R"(<g class="{}">{}</g>)", ink_class(label.ink),
                       svg_text(label.start, label.width, label.is_centred, label.text));
  }
  for (const TimelinePicture::Box& box : picture.boxes) svg += box_svg(box);
  return svg + "</svg>";
}

}  // namespace casebook::evidence
