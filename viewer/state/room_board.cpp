#include "viewer/state/room_board.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

namespace casebook::viewer {

RoomBoard::RoomBoard(const Appearance& appearance, std::string case_name, bool spoilers)
    : source_scroll{.to_selection = true},
      appearance_(appearance),
      case_name_(std::move(case_name)),
      spoilers_(spoilers) {}

void RoomBoard::show(evidence::Room room) {
  room_ = std::move(room);
  keep_names_off_the_projector();
}

void RoomBoard::handle(const Request& request) {
  if (request.action == Action::quit) quit_requested_ = true;
  // As on the other pages, any key ends a blank screen, and does no more.
  if (std::exchange(appearance_.blank, false)) return;
  if (adjust(appearance_, request)) return keep_names_off_the_projector();
  switch (request.action) {
    case Action::show_page:
      return turn_to(request.number);
    case Action::previous_page:
    case Action::backward:
      return turn_to(page() - 1);
    case Action::next_page:
    case Action::forward:
      return turn_to(page() + 1);
    case Action::previous_item:
    case Action::next_item:
      page_scroll.rows += request.action == Action::next_item ? 3 : -3;
      return;
    case Action::scroll_page:
      page_scroll.rows += request.number;
      return;
    case Action::scroll_source:
      source_scroll.rows += request.number;
      return;
    case Action::reveal:
      spoilers_ = !spoilers_;
      return;
    case Action::dismiss:
      appearance_.presenting = false;
      return;
    default:
      return;
  }
}

const evidence::CaseTally* RoomBoard::tally() const {
  const auto found = std::ranges::find(room_.cases, case_name_, &evidence::CaseTally::name);
  return found == room_.cases.end() ? nullptr : &*found;
}

int RoomBoard::page() const {
  const evidence::CaseTally* const shown = tally();
  return shown == nullptr ? 0 : static_cast<int>(shown - room_.cases.data()) + 1;
}

void RoomBoard::turn_to(int number) {
  if (number < (appearance_.presenting ? 1 : 0) || number > std::ssize(room_.cases)) return;
  const std::string name = number == 0 ? "" : room_.cases[number - 1].name;
  if (std::exchange(case_name_, name) == name) return;
  // The answer to one case must not open that of the next.
  spoilers_ = false;
  page_scroll = {.to_top = true};
  source_scroll = {.to_top = true, .to_selection = true};
}

void RoomBoard::keep_names_off_the_projector() {
  if (!appearance_.presenting || !case_name_.empty() || room_.cases.empty()) return;
  case_name_ = std::ranges::max_element(room_.cases, {}, &evidence::CaseTally::in_hand)->name;
}

}  // namespace casebook::viewer
