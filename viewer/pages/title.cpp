#include <algorithm>

#include "viewer/pages/looks.hpp"
#include "viewer/pages/page.hpp"

namespace casebook::viewer {
namespace {

Request request_for(const evidence::Offer& offer) {
  using enum evidence::Offer::Deed;
  switch (offer.deed) {
    case show_page:
      return {Action::show_page, static_cast<int>(offer.page)};
    case open_case:
      return {Action::open_target, 0, offer.case_name};
    case edit:
      return {Action::edit};
    case check:
      return {Action::check};
    case hint:
      return {Action::hint};
    case reveal:
      return {Action::reveal};
    case copy:
      return {Action::copy};
    case inspect_test:
      return {Action::inspect_test, offer.number, offer.test_name};
    case simulator_hint:
      return {Action::simulator_hint};
    case show_run:
      return {Action::show_run, offer.number};
    case pick_tool:
      return {Action::pick_tool, offer.number};
    case toggle_debug:
      return {Action::toggle_debug};
    case run:
      return {Action::run_trial};
    case inspect_trial:
      return {Action::inspect_run};
    case forget_trial:
      return {Action::forget_trial};
    case back:
      break;
  }
  return {Action::dismiss};
}

}  // namespace

Color color_of(evidence::Tone tone, const Palette& colors) {
  using enum evidence::Tone;
  switch (tone) {
    case quiet:
      return colors.faint;
    case lively:
      return colors.accent;
    case caution:
      return colors.origin;
    case good:
      return colors.good;
    case bad:
      return colors.fault;
    case normal:
      break;
  }
  return colors.text;
}

std::vector<Button> buttons_for(std::span<const evidence::Offer> offers) {
  std::vector<Button> buttons;
  for (const evidence::Offer& offer : offers) {
    buttons.push_back({offer.label, request_for(offer),
                       offer.primary ? Button::Look::primary : Button::Look::plain});
  }
  return buttons;
}

void gate_lock(Column& column) {
  const Color color = column.ui.colors.origin;
  column.gap(56);
  const float side = std::max(0.0F, std::round((column.width() - column.px(480)) / 2));
  column.left += side;
  column.right -= side;
  const Rect badge{column.left, column.y, column.left + column.px(48), column.y + column.px(48)};
  fill(column, badge, with_alpha(color, 0.14F), 12);
  put_icon(column, Icon::lock, badge.centre(), color, 22);
  column.gap(64);
}

void page_title(Column& column, const evidence::block::Title& title, std::span<const Button> more) {
  const Color color = color_of(title.tone, column.ui.colors);
  Rect row = column.take(column.px(24));
  put_text(column, row.left, row, title.name, {Font::strong, color});
  if (const std::string& label = title.place_label; !label.empty()) {
    const Rect area{row.right - pill_width(column.ui, label), row.top, row.right, row.bottom};
    put_pill(column, area.left, area, label, color);
    if (control(column, area, {.action = Action::show_place, .place = title.place})) {
      column.ui.tooltip = Tooltip{area, title.place.text};
    }
    row.right = area.left - column.px(6);
  }
  std::vector<Button> buttons = buttons_for(title.offers);
  buttons.insert(buttons.end(), more.begin(), more.end());
  put_buttons_right(column, row, buttons);
  column.gap(2);
  if (!title.headline.empty()) balanced_paragraph(column, title.headline, {Font::heading});
  column.gap(12);
}

}  // namespace casebook::viewer
