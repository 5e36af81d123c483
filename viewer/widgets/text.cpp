#include "viewer/widgets/text.hpp"

#include <algorithm>

#include <cfloat>

#include "evidence/walkthrough/numbers.hpp"
#include "support/markdown.hpp"
#include "support/text.hpp"
#include "viewer/state/line_breaks.hpp"

namespace casebook::viewer {
namespace {

/// A line of a log may have a million characters, and laying them out would stall each frame.
constexpr std::size_t longest_paragraph = 6000;

/// The longest start of the text that fits, but at least one character.
std::string_view fitting_start(const Ui& ui, Font font, std::string_view text, float room) {
  const char* rest = nullptr;
  const float size = ui.fonts.size(font);
  ui.fonts.face(font)->CalcTextSizeA(size, room, 0, text.data(), text.data() + text.size(), &rest);
  auto length = std::max<std::size_t>(rest - text.data(), 1);
  while (length < text.size() && (text[length] & 0xc0) == 0x80) ++length;
  return text.substr(0, length);
}

void offer_number_forms(const Column& column, const Rect& area, std::string_view word) {
  if (!under_mouse(column, area)) return;
  const std::size_t first = word.find_first_not_of("([=");
  const std::size_t last = word.find_last_not_of(")].,;:");
  if (first == std::string_view::npos || last == std::string_view::npos || last < first) return;
  auto forms = evidence::number_forms(word.substr(first, last - first + 1));
  if (forms.empty()) return;
  fill(column, area.grown(column.px(2), 0), with_alpha(column.ui.colors.accent, 0.2F), 4);
  column.ui.tooltip = Tooltip{area, {}, std::move(forms)};
}

/// Sets words one after another, and starts a new line where the next would not fit.
class Flow {
 public:
  Flow(Column& column, float height)
      : column_(column), row_(column.take(height)), x_(column.left) {}

  void add(std::string_view text, const TextStyle& style) {
    style_ = style;
    while (!text.empty()) {
      const std::size_t length = std::max<std::size_t>(text.find_first_of(" \n"), 1);
      const std::string_view piece = text.substr(0, length);
      text.remove_prefix(piece.size());
      if (piece == "\n") {
        break_line();
      } else if (piece == " ") {
        extend_run(piece, width_of(column_.ui, style.font, piece));
      } else {
        add_word(piece);
      }
    }
    draw_run();
  }

 private:
  /// Dear ImGui starts each text on a whole pixel, so words drawn one by one are spaced unevenly.
  void extend_run(std::string_view piece, float width) {
    if (run_.empty()) run_start_ = x_;
    run_ = {run_.empty() ? piece.data() : run_.data(), run_.size() + piece.size()};
    x_ += width;
  }

  void draw_run() {
    if (column_.shows(row_)) put_text(column_, run_start_, row_, run_, style_);
    run_ = {};
  }

  void break_line() {
    draw_run();
    row_ = column_.take(row_.height());
    x_ = column_.left;
  }

  void add_word(std::string_view word) {
    const float width = width_of(column_.ui, style_.font, word);
    // A full stop after `code` may hang into the margin.
    const float overhang = word.size() == 1 && run_.empty() ? column_.px(6) : 0;
    const bool fits_here = x_ + width <= column_.right + overhang;
    const bool fits_a_line = width <= column_.width();
    if (!fits_here && fits_a_line) break_line();
    if (fits_here || fits_a_line) {
      if (style_.markup != Markup::none) {
        offer_number_forms(column_, {x_, row_.top, x_ + width, row_.bottom}, word);
      }
      extend_run(word, width);
      return;
    }
    if (x_ > column_.left + column_.width() / 2) break_line();
    while (true) {
      std::string_view part = fitting_start(column_.ui, style_.font, word, column_.right - x_);
      const std::size_t whole_names = length_outside_names(word, part.size());
      if (whole_names > 0) part = part.substr(0, whole_names);
      extend_run(part, width_of(column_.ui, style_.font, part));
      word.remove_prefix(part.size());
      if (word.empty()) return;
      break_line();
    }
  }

  Column& column_;
  Rect row_;
  float x_;
  TextStyle style_;
  std::string_view run_;  ///< set but not yet drawn
  float run_start_ = 0;
};

}  // namespace

float width_of(const Ui& ui, Font font, std::string_view text) {
  if (text.empty()) return 0;
  return ui.fonts.face(font)
      ->CalcTextSizeA(ui.fonts.size(font), FLT_MAX, 0, text.data(), text.data() + text.size())
      .x;
}

float line_height(const Ui& ui, Font font) {
  const bool is_prose = font == Font::body || font == Font::strong || font == Font::small;
  return std::round(ui.fonts.size(font) * (is_prose ? 1.26F : 1.18F));
}

float put_text(const Column& column, float x, const Rect& row, std::string_view text,
               const TextStyle& style) {
  const Ui& ui = column.ui;
  if (!text.empty() && column.shows(row)) {
    const float size = ui.fonts.size(style.font);
    column.draw->AddText(ui.fonts.face(style.font), size,
                         {std::round(x), std::floor(row.centre().y - size / 2) - Fonts::rise()},
                         style.color != 0 ? style.color : ui.colors.text, text.data(),
                         text.data() + text.size());
    if (ui.transcriber != nullptr) {
      const std::string_view inked = text.substr(0, text.find_last_not_of(' ') + 1);
      const float middle = row.centre().y;
      ui.transcriber->add_text(
          *column.draw,
          Rect{x, middle, x + width_of(ui, style.font, inked), middle}.grown(0, size / 2), text);
    }
  }
  return x + width_of(ui, style.font, text);
}

void put_centred(const Column& column, const Rect& area, std::string_view text,
                 const TextStyle& style) {
  put_text(column, area.centre().x - width_of(column.ui, style.font, text) / 2, area, text, style);
}

float put_fitted(const Column& column, const Rect& row, std::string_view text,
                 const TextStyle& style) {
  const std::string_view first_line = text.substr(0, std::min(text.find('\n'), longest_paragraph));
  if (first_line == text && width_of(column.ui, style.font, text) <= row.width() + 1) {
    return put_text(column, row.left, row, text, style);
  }
  if (under_mouse(column, row)) column.ui.tooltip = Tooltip{row, std::string(text)};
  const float room = row.width() - width_of(column.ui, style.font, "...");
  if (room <= 0) return row.left;
  const std::string_view start = fitting_start(column.ui, style.font, first_line, room);
  return put_text(column, row.left, row, std::string(trim(start)) + "...", style);
}

void paragraph(Column& column, std::string_view text, const TextStyle& style) {
  std::string shortened;
  if (text.size() > longest_paragraph) text = shortened = ellipsize(text, longest_paragraph);
  Flow flow(column, line_height(column.ui, style.font));
  if (style.markup != Markup::prose) return flow.add(text, style);
  const Color code = column.ui.colors.syntax[std::size_t(evidence::TokenKind::type)];
  for (const markdown::Span& span : markdown::read_spans(text)) {
    if (span.kind == markdown::Span::Kind::code) {
      flow.add(span.text, {Font::code, code, Markup::numbers});
    } else if (span.kind == markdown::Span::Kind::emphasis) {
      flow.add(span.text, {Font::strong});
    } else {
      flow.add(span.written, style);
    }
  }
}

void balanced_paragraph(Column& column, std::string_view text, const TextStyle& style) {
  const Contents contents = [&](Column& part) { paragraph(part, text, style); };
  const float height = height_of(column, contents);
  const float step = std::round(column.width() / 10);
  Column narrow = column;
  for (int tries = 0; tries < 4 && height > line_height(column.ui, style.font); ++tries) {
    if (height_of(narrow.within({narrow.left, 0, narrow.right - step}), contents) > height) break;
    narrow.right -= step;
  }
  contents(narrow);
  column.y = narrow.y;
}

void section(Column& column, std::string_view title) {
  std::string capitals(title);
  for (char& letter : capitals) {
    if (letter >= 'a' && letter <= 'z') letter = static_cast<char>(letter - 'a' + 'A');
  }
  column.gap(20);
  paragraph(column, capitals, {Font::label, column.ui.colors.faint});
  column.gap(8);
}

}  // namespace casebook::viewer
