#include "viewer/widgets/code.hpp"

#include <algorithm>

#include "viewer/widgets/controls.hpp"
#include "viewer/widgets/icons.hpp"
#include "viewer/widgets/text.hpp"

namespace casebook::viewer {
namespace {

/// Draws the bytes of the line from `first` up to `end`.
float put_tokens(const Column& column, float x, const Rect& row, const evidence::CodeLine& code,
                 std::size_t first, std::size_t end) {
  std::size_t offset = 0;
  for (const evidence::Token& token : code) {
    const std::size_t from = std::max(first, offset);
    const std::size_t to = std::min(end, offset + token.text.size());
    if (from < to) {
      x = put_text(column, x, row, std::string_view(token.text).substr(from - offset, to - from),
                   {Font::code, column.ui.colors.syntax[static_cast<std::size_t>(token.kind)]});
    }
    offset += token.text.size();
  }
  return x;
}

constexpr float tab_padding = 11;

void file_tab(const Column& column, const Rect& area, std::string_view name, bool is_chosen,
              const Request& choose) {
  const Palette& colors = column.ui.colors;
  const Rect face = area.grown(0, -column.px(6));
  const bool lit = control(column, face, choose);
  if (lit) fill(column, face, colors.hover, 6);
  const Rect text = area.grown(-column.px(tab_padding), 0);
  put_fitted(column, text, name, {Font::small, is_chosen || lit ? colors.text : colors.muted});
  if (is_chosen) {
    fill(column, {text.left, area.bottom - column.px(2), text.right, area.bottom}, colors.accent);
  }
}

}  // namespace

float gutter_width(const Ui& ui) { return ui.px(64); }

Rect code_row(Column& column, const CodeRow& row, float* text_end) {
  const Ui& ui = column.ui;
  const float character = width_of(ui, Font::code, "0000000000") / 10;
  const float code_left = column.left + gutter_width(ui);
  const float room = std::max(0.0F, column.right - ui.px(14) - code_left);
  const auto pieces = break_code(*row.code, static_cast<std::size_t>(room / character));
  const float height = line_height(ui, Font::code);
  const Rect area =
      column.take(std::max(row.least_height, height * static_cast<float>(pieces.size())));
  if (text_end != nullptr && !pieces.empty()) {
    const CodePiece& last = pieces.back();
    *text_end =
        put_tokens(Column{column.ui}, code_left + character * static_cast<float>(last.indent), area,
                   *row.code, last.first, last.end);
  }
  if (!column.shows(area)) return area;

  if (row.tint != 0) {
    fill(column, area, with_alpha(row.tint, row.strong ? strong_tint : strong_tint / 2.5F));
    fill(column, {area.left, area.top, area.left + ui.px(3), area.bottom},
         with_alpha(row.tint, row.strong ? 1 : 0.4F));
  }
  Rect line{area.left, area.top, area.right, area.top + height};
  put_text(column, code_left - ui.px(12) - width_of(ui, Font::code_small, row.number), line,
           row.number, {Font::code_small, row.tint != 0 ? row.tint : ui.colors.faint});
  for (const CodePiece& piece : pieces) {
    const float start = code_left + character * static_cast<float>(piece.indent);
    if (row.emphasis.first < piece.end && row.emphasis.end > piece.first) {
      const Column dry{column.ui};
      const auto x_of = [&](std::size_t byte) {
        return put_tokens(dry, start, line, *row.code, piece.first, std::min(byte, piece.end));
      };
      fill(
          column,
          {x_of(row.emphasis.first) - 1, line.top + 1, x_of(row.emphasis.end) + 1, line.bottom - 1},
          with_alpha(row.tint, 0.2F), 3);
    }
    put_tokens(column, start, line, *row.code, piece.first, piece.end);
    line.top += height;
    line.bottom += height;
  }
  return area;
}

void fold_row(Column& column, std::string_view label, const Request& open) {
  const Palette& colors = column.ui.colors;
  const Rect area = column.take(column.px(28)).grown(0, -column.px(3));
  const bool lit = control(column, area, open);
  const Color ink = lit ? colors.accent : colors.faint;
  fill(column, area, with_alpha(ink, 0.08F));
  const float left = area.left + gutter_width(column.ui);
  put_icon(column, Icon::right, {left - column.px(17), area.centre().y}, ink, 12);
  put_fitted(column, {left, area.top, area.right, area.bottom}, label, {Font::code_small, ink});
}

float file_tabs(const Column& column, const Rect& row, std::span<const evidence::SourceView> files,
                std::size_t chosen, Action choose) {
  const auto width = [&](std::size_t file) {
    return std::ceil(width_of(column.ui, Font::small, files[file].name)) +
           column.px(2 * tab_padding);
  };
  const auto request = [&](std::size_t file) {
    return Request{choose, static_cast<int>(file % files.size())};
  };
  const std::vector<Button> arrows{
      icon_button(Icon::left, "Previous file", request(chosen + files.size() - 1)),
      icon_button(Icon::right, "Next file", request(chosen + 1))};
  float all = 0;
  for (std::size_t file = 0; file < files.size() && all <= row.width(); ++file) all += width(file);
  const bool all_fit = all <= row.width() || files.size() == 1;
  const float right = all_fit ? row.right : row.right - width_of(column.ui, arrows);

  std::size_t first = chosen;
  for (float used = width(chosen); first > 0 && row.left + used + width(first - 1) <= right;) {
    used += width(--first);
  }
  float x = row.left;
  for (std::size_t file = first; file < files.size(); ++file) {
    if (file > chosen && x + width(file) > right) break;
    const Rect area{x, row.top, std::min(x + width(file), right), row.bottom};
    file_tab(column, area, files[file].name, file == chosen, request(file));
    x = area.right;
  }
  if (all_fit) return x;
  put_buttons_right(column, row, arrows);
  return row.right;
}

float file_heading(const Column& column, const Rect& row, std::string_view name,
                   std::string_view remark) {
  const float end = put_fitted(column, row, name, {Font::strong});
  put_fitted(column, {end + column.px(12), row.top, row.right, row.bottom}, remark,
             {Font::small, column.ui.colors.faint});
  return end;
}

}  // namespace casebook::viewer
