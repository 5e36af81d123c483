#include "viewer/widgets/timeline.hpp"

#include <algorithm>
#include <cmath>

#include "evidence/timeline/geometry.hpp"
#include "viewer/widgets/panels.hpp"

namespace casebook::viewer {
namespace {

using evidence::TimelinePicture;

class TimelineDrawer {
 public:
  TimelineDrawer(Column& column, const TimelinePicture& picture)
      : column_(column),
        colors_(column.ui.colors),
        cell_{std::min(column.px(9), column.width() / static_cast<float>(picture.columns)),
              column.px(22)},
        area_(column.take(cell_.y * static_cast<float>(picture.rows))) {}

  void draw(const TimelinePicture::Stroke& stroke) const {
    using enum TimelinePicture::Stroke::Kind;
    if (!column_.shows(area_)) return;
    const Color color = stroke.kind == track     ? with_alpha(colors_.faint, 0.5F)
                        : stroke.kind == barrier ? colors_.muted
                        : stroke.kind == edge    ? colors_.accent
                                                 : colors_.fault;
    const float width = std::max(1.0F, column_.px(stroke.kind == track     ? 1
                                                  : stroke.kind == barrier ? 4
                                                                           : 2));
    const evidence::StrokeShape shape = shape_of(stroke, cell_);
    for (std::size_t corner = 1; corner < shape.line.size(); ++corner) {
      segment(on_screen(shape.line[corner - 1]), on_screen(shape.line[corner]), width, color,
              stroke.kind == missing);
    }
    if (stroke.starts_with_dot)
      column_.draw->AddCircleFilled(on_screen(shape.line.front()), column_.px(4), color);
    if (const auto& head = shape.arrowhead) {
      column_.draw->AddTriangleFilled(on_screen((*head)[0]), on_screen((*head)[1]),
                                      on_screen((*head)[2]), color);
    }
  }

  void draw(const TimelinePicture::Label& label) const {
    put_line(rect_of(label.start, label.width, 1), label.text, label.ink, label.is_centred);
  }

  /// Returns whether it was pressed.
  bool draw(const TimelinePicture::Box& box, bool is_control) const {
    const Rect area = rect_of(box.start, box.width, box.height()).grown(0, -column_.px(1));
    const Rect reach = box.lines.empty() ? area.grown(column_.px(8), 0) : area;
    const Press press = is_control ? pressable(column_, reach, box.detail) : Press{};
    if (press.is_lit || under_mouse(column_, reach))
      column_.ui.tooltip = Tooltip{reach, box.detail};
    const Color color = press.is_lit ? colors_.accent : color_of(box.ink);
    if (box.lines.empty()) {
      fill(column_, area, color, 2);
      return press.is_pressed;
    }
    const bool stands_out = box.ink == Ink::fault || box.ink == Ink::here;
    fill(column_, area, box.ink == Ink::plain ? colors_.hover : colors_.card, 5);
    if (stands_out) fill(column_, area, with_alpha(color, 0.14F), 5);
    outline(column_, area, stands_out || press.is_lit ? color : with_alpha(colors_.faint, 0.5F), 5,
            stands_out ? 2 : 1);
    TimelinePicture::Cell at = box.start;
    for (const std::string& line : box.lines) {
      put_line(rect_of(at, box.width, 1), line, box.ink, true);
      ++at.row;
    }
    return press.is_pressed;
  }

 private:
  using Ink = TimelinePicture::Ink;

  Color color_of(Ink ink) const {
    if (ink == Ink::quiet) return colors_.muted;
    return ink == Ink::plain ? colors_.text : ink == Ink::fault ? colors_.fault : colors_.accent;
  }

  ImVec2 on_screen(evidence::Pixel point) const {
    return {std::round(area_.left + point.x), std::round(area_.top + point.y)};
  }

  Rect rect_of(TimelinePicture::Cell start, int width, int height) const {
    const auto corner = [&](int column, int row) {
      return on_screen({static_cast<float>(column) * cell_.x, static_cast<float>(row) * cell_.y});
    };
    const ImVec2 first = corner(start.column, start.row);
    const ImVec2 last = corner(start.column + width, start.row + height);
    return {first.x, first.y, last.x, last.y};
  }

  void put_line(const Rect& row, std::string_view text, Ink ink, bool is_centred) const {
    const TextStyle style{Font::small, color_of(ink)};
    // Neighbours leave a cell free on either side, which a run of wide letters may use.
    const Rect room = is_centred ? row.grown(cell_.x / 2, 0) : row;
    if (is_centred && width_of(column_.ui, style.font, text) <= room.width()) {
      put_centred(column_, row, text, style);
    } else {
      put_fitted(column_, row, text, style);
    }
  }

  /// Level or upright, so that it can be sharp.
  void segment(ImVec2 from, ImVec2 to, float width, Color color, bool is_dashed) const {
    const float before = std::floor(width / 2);
    const Rect whole{std::min(from.x, to.x) - before, std::min(from.y, to.y) - before,
                     std::max(from.x, to.x) - before + width,
                     std::max(from.y, to.y) - before + width};
    if (!is_dashed) return column_.draw->AddRectFilled(whole.min(), whole.max(), color);
    // Dashes keep to the picture's own grid, so strokes that share a stretch leave its gaps open.
    const bool is_level = from.y == to.y;
    const float pitch = column_.px(9);
    const float origin = is_level ? area_.left : area_.top;
    const auto first = static_cast<int>(((is_level ? whole.left : whole.top) - origin) / pitch);
    const auto last = static_cast<int>(((is_level ? whole.right : whole.bottom) - origin) / pitch);
    for (int index = first; index <= last; ++index) {
      const float start = origin + static_cast<float>(index) * pitch;
      const float end = start + column_.px(6);
      const Rect dash = whole.cut_to(is_level ? Rect{start, whole.top, end, whole.bottom}
                                              : Rect{whole.left, start, whole.right, end});
      if (dash.width() > 0 && dash.height() > 0)
        column_.draw->AddRectFilled(dash.min(), dash.max(), color);
    }
  }

  const Column& column_;
  const Palette& colors_;
  evidence::Pixel cell_;
  Rect area_;
};

std::optional<TimelinePicture::Target> draw_timeline(Column& column, const TimelinePicture& picture,
                                                     bool has_controls) {
  std::optional<TimelinePicture::Target> pressed;
  panel(column, card_style(column.ui.colors), [&](Column& inner) {
    const TimelineDrawer drawer(inner, picture);
    if (inner.draw != nullptr) {
      for (const TimelinePicture::Stroke& stroke : picture.strokes) drawer.draw(stroke);
      for (const TimelinePicture::Label& label : picture.labels) drawer.draw(label);
      for (const TimelinePicture::Box& box : picture.boxes) {
        if (drawer.draw(box, has_controls && (box.target.spot || box.target.launch)))
          pressed = box.target;
      }
    }
    inner.gap(4);
    for (const std::string& sentence : picture.findings) {
      inner.gap(4);
      paragraph(inner, sentence, {Font::small});
    }
    inner.gap(6);
    paragraph(inner, picture.caption, {Font::small, inner.ui.colors.faint});
  });
  return pressed;
}

}  // namespace

void timeline_panel(Column& column, const TimelinePicture& picture) {
  draw_timeline(column, picture, false);
}

std::optional<TimelinePicture::Target> timeline_picker(Column& column,
                                                       const TimelinePicture& picture) {
  return draw_timeline(column, picture, true);
}

}  // namespace casebook::viewer
