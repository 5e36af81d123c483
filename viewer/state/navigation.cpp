#include "viewer/state/navigation.hpp"

#include <algorithm>

#include "evidence/pages/compose.hpp"
#include "viewer/state/inspector.hpp"
#include "viewer/state/naming.hpp"
#include "viewer/state/selection.hpp"
#include "viewer/state/trial_form.hpp"

namespace casebook::viewer {
namespace {

std::size_t clamp_index(std::ptrdiff_t index, std::size_t count) {
  return static_cast<std::size_t>(
      std::clamp<std::ptrdiff_t>(index, 0, std::max<std::ptrdiff_t>(std::ptrdiff_t(count) - 1, 0)));
}

void follow_selection(Navigation& navigation) {
  navigation.place.reset();
  navigation.source.reset();
  navigation.picked_line = 0;
  navigation.source_scroll.to_selection = true;
}

void select(Navigation& navigation, const Content& content, std::ptrdiff_t index) {
  const std::size_t item = clamp_index(index, selected_item(navigation, content).count);
  if (navigation.page == Page::first_error) navigation.error = item;
  if (navigation.page == Page::attempt) navigation.attempt_error = item;
  if (navigation.page == Page::root_cause) navigation.step = item;
  navigation.page_scroll.to_selection = true;
  follow_selection(navigation);
}

/// Returns false if there is no item in that direction.
bool step_item(Navigation& navigation, const Content& content, int direction) {
  const auto [index, count] = selected_item(navigation, content);
  const auto wanted = static_cast<std::ptrdiff_t>(index) + direction;
  if (wanted < 0 || wanted >= static_cast<std::ptrdiff_t>(count)) return false;
  select(navigation, content, wanted);
  return true;
}

void turn_to(Navigation& navigation, int page, int pages) {
  if (page >= 0 && page < pages) go_to(navigation, static_cast<Page>(page));
}

/// One press of a clicker: the next step, else the rest of the page, else the next page.
std::optional<Request> advance(Navigation& navigation, const Content& content, int direction,
                               bool presenting) {
  if (direction > 0 && is_locked(navigation.page, content)) {
    // A stray press must not spoil the case for a whole room.
    if (presenting && std::exchange(navigation.reveal_armed, true)) {
      navigation.step = 0;
      return Request{Action::reveal};
    }
    return std::nullopt;
  }
  if (navigation.page == Page::root_cause && step_item(navigation, content, direction)) {
    return std::nullopt;
  }
  Scroll& scroll = navigation.page_scroll;
  if (direction > 0 ? scroll.more_below : scroll.more_above) {
    scroll.screens += direction;
    return std::nullopt;
  }
  const Page before = navigation.page;
  turn_to(navigation, static_cast<int>(before) + direction,
          std::min(evidence::evidence_pages, page_count(content)));
  if (navigation.page == Page::root_cause && before != Page::root_cause) {
    navigation.step = direction > 0 ? 0 : selected_item(navigation, content).count - 1;
  }
  return std::nullopt;
}

void toggle_overlay(Navigation& navigation, const Content& content, Overlay overlay) {
  navigation.overlay = navigation.overlay == overlay ? Overlay::none : overlay;
  navigation.overlay_scroll = {.to_top = true, .to_selection = true};
  navigation.case_cursor = content.index_of_open_case().value_or(0);
}

/// With no name, that of the open case, or else the last, which is the cheat sheet.
void choose_lesson(Navigation& navigation, const Content& content, const std::string& name) {
  const Course& course = content.course;
  const Exercise* exercise = content.exercise();
  if (!name.empty()) {
    open_lesson(navigation, content, name);
  } else if (navigation.overlay == Overlay::lesson) {
    navigation.overlay = Overlay::none;
  } else if (!course.lessons.empty()) {
    const bool has_own = exercise != nullptr && course.lesson(exercise->module) != nullptr;
    open_lesson(navigation, content, has_own ? exercise->module : course.lessons.back().name);
  }
}

/// In a lesson, Left and Right turn to another, and a clicker moves by a screen.
bool navigate_lesson(Navigation& navigation, const Content& content, Action action) {
  if (action == Action::forward || action == Action::backward) {
    navigation.overlay_scroll.screens += action == Action::forward ? 1 : -1;
    return true;
  }
  const std::vector<LessonEntry>& lessons = content.course.lessons;
  if (lessons.empty() || (action != Action::next_page && action != Action::previous_page))
    return false;
  const auto shown = std::ranges::find(lessons, navigation.lesson, &LessonEntry::name);
  const std::ptrdiff_t wanted = shown - lessons.begin() + (action == Action::next_page ? 1 : -1);
  open_lesson(navigation, content, lessons[clamp_index(wanted, lessons.size())].name);
  return true;
}

/// An overlay takes the keys that move. Others close it, and then do their usual work.
std::optional<Request> navigate_overlay(Navigation& navigation, const Content& content,
                                        const Request& request) {
  using enum Action;
  if (navigation.overlay == Overlay::lesson &&
      navigate_lesson(navigation, content, request.action)) {
    return std::nullopt;
  }
  const auto cases = content.course.cases();
  const bool listing = navigation.overlay == Overlay::cases && !cases.empty();
  const auto move = [&](int rows) {
    if (!listing) {
      navigation.overlay_scroll.rows += 3 * rows;
      return;
    }
    navigation.case_cursor =
        clamp_index(std::ptrdiff_t(navigation.case_cursor) + rows, cases.size());
    navigation.overlay_scroll.to_selection = true;
  };
  switch (request.action) {
    case previous_item:
    case previous_page:
    case backward:
      move(-1);
      return std::nullopt;
    case next_item:
    case next_page:
    case forward:
      move(1);
      return std::nullopt;
    case move_focus:
      move(request.number);
      return std::nullopt;
    case scroll_page:
      move(request.number / 3);
      return std::nullopt;
    case activate:
    case dismiss:
      navigation.overlay = Overlay::none;
      if (!listing || request.action == dismiss) return std::nullopt;
      return Request{open_target, 0,
                     cases[std::min(navigation.case_cursor, cases.size() - 1)]->name};
    case toggle_cases:
    case toggle_help:
    case show_lesson:
    case zoom:
    case toggle_theme:
    case toggle_presenting:
      return request;
    default:
      navigation.overlay = Overlay::none;
      return request;
  }
}

std::optional<Request> navigate_pages(Navigation& navigation, const Content& content,
                                      const Request& request, bool presenting) {
  using enum Action;
  const bool is_inspecting = navigation.page == Page::inspect;
  if (is_inspecting && (Inspector::takes(request.action) || request.action == toggle_version)) {
    return request;
  }
  if (!presenting && navigate_naming(navigation, content, request)) return std::nullopt;
  const int page = is_inspecting ? page_count(content) : static_cast<int>(navigation.page);
  const int direction = request.action == previous_page || request.action == previous_item ||
                                request.action == backward
                            ? -1
                            : 1;
  switch (request.action) {
    case show_page:
      if (Page(request.number) == Page::inspect && content.document)
        go_to(navigation, Page::inspect);
      turn_to(navigation, request.number, page_count(content));
      break;
    case previous_page:
    case next_page:
      // Some clickers send the arrow keys.
      if (presenting && is_inspecting) return Request{direction > 0 ? forward : backward};
      if (presenting) return advance(navigation, content, direction, presenting);
      turn_to(navigation, page + direction, page_count(content));
      break;
    case backward:
    case forward:
      return advance(navigation, content, direction, presenting);
    case select_item:
      select(navigation, content, request.number);
      break;
    case previous_item:
    case next_item:
      if (navigation.raw_log || !step_item(navigation, content, direction)) {
        navigation.page_scroll.rows += 3 * direction;
      }
      break;
    case scroll_page:
      navigation.page_scroll.rows += request.number;
      break;
    case scroll_source:
      // The Fix page has the source in the same scrolling area.
      (navigation.page == Page::fix ? navigation.page_scroll : navigation.source_scroll).rows +=
          request.number;
      break;
    case show_place:
      follow_selection(navigation);
      navigation.place = request.place;
      break;
    case simulator_hint:
      navigation.simulator_hint = true;
      break;
    case show_source:
    case next_source: {
      const SourceSelection shown = selected_source(navigation, content);
      if (shown.files.empty()) break;
      navigation.source =
          (request.action == show_source ? request.number : shown.file + 1) % shown.files.size();
      navigation.source_scroll = {.to_top = true, .to_selection = true};
      navigation.picked_line = 0;
      break;
    }
    case open_fold:
      navigation.open_folds.emplace(selected_source(navigation, content).file, request.number);
      break;
    case toggle_folds:
      navigation.all_folds_open = !navigation.all_folds_open;
      navigation.open_folds.clear();
      navigation.source_scroll.to_selection = true;
      break;
    case toggle_raw_log: {
      const bool was_open = navigation.raw_log;
      const bool has_own_log = navigation.page == Page::attempt || shows_trial(navigation, content);
      go_to(navigation, has_own_log ? navigation.page : Page::first_error);
      navigation.raw_log = !was_open;
      break;
    }
    case toggle_version:
      ++navigation.version;
      break;
    case toggle_hints:
      navigation.hints_open = !navigation.hints_open;
      break;
    case toggle_cases:
      toggle_overlay(navigation, content, Overlay::cases);
      break;
    case toggle_help:
      toggle_overlay(navigation, content, Overlay::help);
      break;
    case show_lesson:
      choose_lesson(navigation, content, request.text);
      break;
    case reveal:
      // The gate says what revealing means, so the first press only leads there.
      if (is_locked(navigation.page, content)) return request;
      go_to(navigation, Page::root_cause);
      break;
    case activate:
      if (!navigation.typing) return request;
      return std::exchange(navigation.typing, std::nullopt)->on_enter;
    case dismiss:
      if (navigation.typing) {
        navigation.typing.reset();
      } else if (navigation.raw_log) {
        go_to(navigation, navigation.page);
      } else if (!std::exchange(navigation.hints_open, false)) {
        return request;
      }
      break;
    default:
      return request;
  }
  return std::nullopt;
}

}  // namespace

int page_count(const Content& content) {
  if (content.document && content.document->is_program) return 0;
  if (content.document && content.document->walkthrough.guide.stands_alone) return 1;
  return evidence::evidence_pages + (content.started() ? 1 : 0);
}

bool is_locked(Page page, const Content& content) {
  return content.document && is_withheld(page, content.document->walkthrough);
}

bool can_write(const Content& content, bool presenting) {
  return !presenting && content.document && content.document->manuscript;
}

void open_lesson(Navigation& navigation, const Content& content, const std::string& name) {
  if (content.course.lesson(name) == nullptr) return;
  navigation.overlay = Overlay::lesson;
  navigation.overlay_scroll = {.to_top = true};
  navigation.lesson = name;
}

void go_to(Navigation& navigation, Page page) {
  // The attempt has its own sources, so the folds of the others do not apply to it.
  if ((page == Page::attempt) != (navigation.page == Page::attempt)) navigation.open_folds.clear();
  navigation.page = page;
  navigation.raw_log = false;
  navigation.typing.reset();
  navigation.shows_claim = false;
  navigation.reveal_armed = false;
  navigation.page_scroll = {.to_top = true, .to_selection = page == Page::root_cause};
  follow_selection(navigation);
}

std::optional<Request> navigate(Navigation& navigation, const Content& content,
                                const Request& request, bool presenting) {
  if (navigation.overlay == Overlay::none) {
    const auto unfilled = fill_in_form(navigation, request);
    return unfilled ? navigate_pages(navigation, content, *unfilled, presenting) : std::nullopt;
  }
  const auto rest = navigate_overlay(navigation, content, request);
  return rest ? navigate_pages(navigation, content, *rest, presenting) : std::nullopt;
}

}  // namespace casebook::viewer
