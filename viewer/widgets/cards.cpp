#include "viewer/widgets/cards.hpp"

#include <algorithm>
#include <numeric>

#include "viewer/widgets/panels.hpp"

namespace casebook::viewer {
namespace {

using evidence::Card;

constexpr float card_spacing = 8;
constexpr float card_padding = 12;

constexpr std::size_t longest_bold_value = 34;

Font value_font(const Card& card) {
  return card.value.size() > longest_bold_value ? Font::code : Font::value;
}

/// What each card needs if its value stays on one line, or else if it may wrap after `characters`.
std::vector<float> card_widths(const Column& column, std::span<const Card> values,
                               std::size_t characters = std::string::npos) {
  const Ui& ui = column.ui;
  std::vector<float> widths;
  for (const Card& card : values) {
    const std::string_view value =
        std::string_view(card.value).substr(0, card.value.find(' ', characters));
    const float text =
        std::max({width_of(ui, Font::small, card.label), width_of(ui, value_font(card), value),
                  std::min(width_of(ui, Font::small, card.detail), ui.px(120))});
    widths.push_back(std::min(std::ceil(text) + ui.px(2 * card_padding + 2), column.width()));
  }
  return widths;
}

/// Fills rows from the left, but to no more than `room`. Returns how many cards each row has.
std::vector<std::size_t> break_rows(std::span<const float> widths, float room, float spacing) {
  std::vector<std::size_t> rows;
  float used = 0;
  for (const float width : widths) {
    if (rows.empty() || used + width > room) {
      rows.push_back(0);
      used = 0;
    }
    ++rows.back();
    used += width + spacing;
  }
  return rows;
}

/// The same number of rows, but evenly filled, so that no card is left alone on the last.
std::vector<std::size_t> balanced_rows(std::span<const float> widths, float room, float spacing) {
  std::vector<std::size_t> best = break_rows(widths, room, spacing);
  for (int percent = 95; percent >= 40 && best.size() > 1; percent -= 5) {
    auto tighter = break_rows(widths, room * static_cast<float>(percent) / 100, spacing);
    if (tighter.size() > best.size()) break;
    best = std::move(tighter);
  }
  return best;
}

void card_contents(Column& column, const Card& card) {
  const Palette& colors = column.ui.colors;
  paragraph(column, card.label, {Font::small, colors.muted});
  paragraph(column, card.value, {value_font(card), 0, Markup::numbers});
  if (!card.detail.empty()) balanced_paragraph(column, card.detail, {Font::small, colors.faint});
}

void card_row(Column& column, std::span<const Card> row, std::span<const float> widths) {
  const float spacing = column.px(card_spacing);
  const float padding = column.px(card_padding);
  const auto count = static_cast<float>(row.size());
  const float spare =
      (column.width() - std::accumulate(widths.begin(), widths.end(), spacing * (count - 1))) /
      count;

  std::vector<Column> slots;
  float height = 0;
  float x = column.left;
  for (std::size_t i = 0; i < row.size(); ++i) {
    slots.push_back(column.within({std::round(x), column.y, std::round(x + widths[i] + spare)}));
    x += widths[i] + spare + spacing;
    const Column inner = column.within({slots[i].left + padding, 0, slots[i].right - padding});
    height = std::max(height, height_of(inner, [&](Column& dry) { card_contents(dry, row[i]); }));
  }
  const PanelStyle style{column.ui.colors.card, column.ui.colors.border, card_padding, 8};
  for (std::size_t i = 0; i < row.size(); ++i) {
    const Request copy{Action::copy, 0, row[i].value};
    const auto contents = [&](Column& inner) {
      const float bottom = inner.y + height;
      if (inner.draw != nullptr) card_contents(inner, row[i]);
      inner.y = bottom;
    };
    column.y = panel(slots[i], style, contents, &copy).bottom;
  }
}

}  // namespace

void cards(Column& column, std::span<const Card> values) {
  const float spacing = column.px(card_spacing);
  const auto fit_one_row = [&](const std::vector<float>& each) {
    return break_rows(each, column.width(), spacing).size() == 1;
  };
  std::vector<float> widths = card_widths(column, values);
  if (auto wrapped = card_widths(column, values, 14);
      !fit_one_row(widths) && fit_one_row(wrapped)) {
    widths = std::move(wrapped);
  }
  std::size_t first = 0;
  for (const std::size_t count : balanced_rows(widths, column.width(), spacing)) {
    if (first > 0) column.gap(card_spacing);
    card_row(column, values.subspan(first, count), std::span(widths).subspan(first, count));
    first += count;
  }
}

void fact_table(Column& column, std::span<const Card> facts) {
  const Palette& colors = column.ui.colors;
  float label_width = 0;
  for (const Card& fact : facts) {
    label_width = std::max(label_width, width_of(column.ui, Font::small, fact.label) + 2);
  }
  panel(column, card_style(colors), [&](Column& inner) {
    for (const Card& fact : facts) {
      if (&fact != facts.data()) inner.gap(5);
      const Contents label = [&](Column& part) {
        paragraph(part, fact.label, {Font::small, colors.faint});
      };
      const Contents value = [&](Column& part) {
        paragraph(part, fact.detail.empty() ? fact.value : fact.value + "  ·  " + fact.detail,
                  {Font::small});
      };
      if (label_width < inner.width() / 3) {
        side_by_side(inner, label_width, label, value);
      } else {
        label(inner);
        value(inner);
      }
    }
  });
}

}  // namespace casebook::viewer
