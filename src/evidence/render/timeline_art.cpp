#include "evidence/render/timeline_art.hpp"

#include <algorithm>
#include <array>

#include "support/text.hpp"

namespace casebook::evidence {
namespace {

/// A text takes the first of its cells, and leaves the others empty.
class Canvas {
 public:
  using Cell = TimelinePicture::Cell;
  using Stroke = TimelinePicture::Stroke;

  explicit Canvas(const TimelinePicture& picture)
      : rows_(picture.rows, std::vector<Glyph>(picture.columns)) {}

  void draw(const Stroke& stroke) {
    // Level, upright and at a corner, by the kind of stroke.
    constexpr std::array<std::string_view, 4> pens{"-|+", "###", "-|+", "~::"};
    constexpr std::array styles{Style::dim, Style::plain, Style::cyan, Style::red};
    const std::string_view pen = pens[static_cast<std::size_t>(stroke.kind)];
    const Style style = styles[static_cast<std::size_t>(stroke.kind)];
    Cell at = stroke.path.front();
    Cell step;
    for (const Cell corner : stroke.path) {
      if (corner == at) continue;
      const bool is_first = step == Cell{};
      step = {std::clamp(corner.column - at.column, -1, 1), std::clamp(corner.row - at.row, -1, 1)};
      const std::string_view straight = pen.substr(step.row == 0 ? 0 : 1, 1);
      put_stroke(at, is_first ? straight : pen.substr(2), style);
      while (at != corner) {
        at = {at.column + step.column, at.row + step.row};
        put_stroke(at, straight, style);
      }
    }
    if (step == Cell{} && stroke.kind == Stroke::Kind::track) put(at, "|", style);
    if (stroke.starts_with_dot) put(stroke.path.front(), dot, style);
    if (stroke.ends_in_arrow) {
      put({at.column - step.column, at.row - step.row},
          step.row != 0     ? "v"
          : step.column > 0 ? ">"
                            : "<",
          style);
    }
  }

  void draw(const TimelinePicture::Label& label) {
    const int spare = label.width - static_cast<int>(text_width(label.text));
    put({label.start.column + (label.is_centred ? spare / 2 : 0), label.start.row}, label.text,
        style_of(label.ink));
  }

  void draw(const TimelinePicture::Box& box) {
    // By the ink, which colour alone would not show.
    constexpr std::array<std::string_view, 4> frames{"()", "[]", "**", "{}"};
    const std::string_view frame = frames[static_cast<std::size_t>(box.ink)];
    if (box.lines.empty()) put(box.start, "#", style_of(box.ink));
    Cell at = box.start;
    for (const std::string& line : box.lines) {
      const std::size_t spare = static_cast<std::size_t>(box.width) - 2 - text_width(line);
      put(at,
          frame[0] + std::string(spare / 2, ' ') + line + std::string(spare - spare / 2, ' ') +
              frame[1],
          style_of(box.ink));
      ++at.row;
    }
  }

  std::vector<std::string> lines(const Palette& paint) const {
    std::vector<std::string> lines;
    for (std::vector<Glyph> row : rows_) {
      while (!row.empty() && row.back().text == " ") row.pop_back();
      std::string& line = lines.emplace_back();
      for (auto glyph = row.begin(); glyph != row.end();) {
        const Style style = glyph->style;
        std::string run;
        for (; glyph != row.end() && glyph->style == style; ++glyph) run += glyph->text;
        line += paint(style, run);
      }
    }
    return lines;
  }

 private:
  static constexpr std::string_view dot = "o";

  struct Glyph {
    std::string text = " ";
    Style style = Style::plain;
  };

  static Style style_of(TimelinePicture::Ink ink) {
    constexpr std::array styles{Style::dim, Style::plain, Style::red, Style::cyan};
    return styles[static_cast<std::size_t>(ink)];
  }

  Glyph& glyph_at(Cell cell) { return rows_.at(cell.row).at(cell.column); }

  void put(Cell start, std::string_view text, Style style) {
    for (int column = 0; column < static_cast<int>(text_width(text)); ++column) {
      glyph_at({start.column + column, start.row}) = {std::string(column == 0 ? text : ""), style};
    }
  }

  /// Edges into one box share a row, and each keeps its dot.
  void put_stroke(Cell cell, std::string_view text, Style style) {
    if (glyph_at(cell).text != dot) put(cell, text, style);
  }

  std::vector<std::vector<Glyph>> rows_;
};

}  // namespace

std::vector<std::string> timeline_art(const TimelinePicture& picture, const Palette& paint) {
  Canvas canvas(picture);
  for (const TimelinePicture::Stroke& stroke : picture.strokes) canvas.draw(stroke);
  for (const TimelinePicture::Label& label : picture.labels) canvas.draw(label);
  for (const TimelinePicture::Box& box : picture.boxes) canvas.draw(box);
  return canvas.lines(paint);
}

}  // namespace casebook::evidence
