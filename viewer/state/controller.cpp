#include "viewer/state/controller.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/error.hpp"
#include "support/text.hpp"
#include "viewer/state/selection.hpp"
#include "viewer/state/trial_form.hpp"

namespace casebook::viewer {

Controller::Controller(Workbench& workbench, Appearance appearance, Page first_page,
                       std::function<Time()> now)
    : workbench_(workbench), now_(std::move(now)), appearance_(appearance) {
  go_to(navigation_, first_page);
  hold_back_the_origin();
}

void Controller::handle(const Request& request) {
  // Any key brings a blanked screen back, and does nothing else.
  if (std::exchange(appearance_.blank, false)) return;
  page_.reset();
  try {
    if (perform_writing(request)) return page_.reset();
    const std::string lesson = navigation_.overlay == Overlay::lesson ? navigation_.lesson : "";
    const auto rest = navigate(navigation_, content(), request, appearance_.presenting);
    if (!lesson.empty()) note_lesson_left(lesson);
    update_inspector();
    if (rest && !adjust(appearance_, *rest) && !perform_on_inspect(*rest)) perform(*rest);
  } catch (const std::exception& error) {
    say(error.what());
  }
  hold_back_the_origin();
}

/// A reader begins at the origin, and an audience at the first step.
void Controller::hold_back_the_origin() {
  if (appearance_.presenting && !navigation_.step) navigation_.step = 0;
}

void Controller::perform(const Request& request) {
  const bool leaves = request.action == Action::open_target ||
                      request.action == Action::step_case || request.action == Action::quit;
  if (leaves && navigation_.draft && navigation_.draft->is_changed()) {
    return say("First save what you are writing, or discard it.");
  }
  switch (request.action) {
    case Action::open_target:
      workbench_.open(request.text);
      break;
    case Action::step_case:
      step_case(request.number);
      break;
    case Action::show_run:
    case Action::next_run:
      show_run(request);
      break;
    case Action::run_trial:
      run_trial();
      break;
    case Action::forget_trial:
      workbench_.forget_trial();
      go_to(navigation_, Page::context);
      break;
    case Action::start:
      open_due_lesson();
      start_and_show_attempt();
      break;
    case Action::edit: {
      const SourceSelection shown = selected_source(navigation_, content());
      edit(shown.files.empty() ? "" : shown.files[shown.file].file, shown.line);
      break;
    }
    case Action::check:
      start_and_show_attempt();
      workbench_.check();
      break;
    case Action::hint:
      if (const Exercise* exercise = content().exercise()) {
        // Looking at the hints again must not cost another.
        if (std::exchange(navigation_.hints_open, true) || exercise->hints.empty())
          workbench_.take_hint();
        navigation_.hint_scroll.to_selection = true;
      }
      break;
    case Action::name_cause:
      navigation_.shows_claim = true;
      workbench_.name_cause(request.place.file, request.number, request.text);
      break;
    case Action::reveal:
      workbench_.reveal(appearance_.presenting ? Workbench::Reveal::for_now
                                               : Workbench::Reveal::for_good);
      break;
    case Action::copy:
      copy(request.text.empty() ? page_text(navigation_, content(), appearance_.presenting)
                                : request.text);
      break;
    case Action::type_key:
    case Action::paste:
      type(request);
      break;
    case Action::dismiss:
      appearance_.presenting = false;
      workbench_.forget_load_error();
      break;
    case Action::quit:
      quit_ = true;
      break;
    default:
      break;
  }
}

void Controller::start_and_show_attempt() {
  if (content().exercise() == nullptr) return;
  workbench_.start();
  go_to(navigation_, Page::attempt);
}

void Controller::edit(const std::string& file, int line) {
  // A line of any other file means nothing in the learner's.
  workbench_.edit(file, content().kernel_source(file) ? std::max(1, line) : 1);
}

void Controller::open_due_lesson() {
  const Exercise* exercise = content().exercise();
  if (exercise == nullptr || !exercise->is_lesson_due || appearance_.presenting) return;
  if (!lessons_left_.contains(exercise->module))
    open_lesson(navigation_, content(), exercise->module);
}

/// A lesson counts as read once the reader has left it, so one that only flashed up comes again.
void Controller::note_lesson_left(const std::string& name) {
  const bool is_still_open = navigation_.overlay == Overlay::lesson && navigation_.lesson == name;
  const Exercise* exercise = content().exercise();
  // Leafing through the others must not use up their turn.
  if (is_still_open || appearance_.presenting || exercise == nullptr || exercise->module != name)
    return;
  if (!lessons_left_.insert(name).second) return;
  try {
    workbench_.mark_lesson_read(name);
  } catch (const EnvironmentError& error) {
    say(error.what());
  }
}

void Controller::begin_opened() {
  if (page_count(content()) == 1 && navigation_.page != Page::inspect)
    navigation_.page = Page::guide;
  // A newcomer who looks at the showcase has not come to its module.
  const bool is_browsing = content().course.is_untouched() && content().index_of_open_case() != 0U;
  if (navigation_.page == Page::guide && !is_browsing) open_due_lesson();
  inspector_ = {};
}

void Controller::step_case(int direction) {
  const auto cases = content().course.cases();
  if (cases.empty()) return;
  const auto index = content().index_of_open_case();
  workbench_.open(cases[index ? (*index + cases.size() + direction) % cases.size() : 0]->name);
}

void Controller::show_run(const Request& request) {
  const std::optional<Document>& document = content().document;
  if (!document || document->walkthrough.choices.runs.empty()) return;
  const auto& runs = document->walkthrough.choices.runs;
  const auto shown = std::ranges::find(runs, true, &evidence::RunChoices::Choice::is_shown);
  workbench_.show_run(request.action == Action::show_run
                          ? request.number
                          : runs[(shown - runs.begin() + 1) % runs.size()].index);
  // Whoever reads one raw log goes on to the next.
  const bool raw_log = navigation_.raw_log && navigation_.page == Page::first_error;
  go_to(navigation_, Page::first_error);
  navigation_.raw_log = raw_log;
  navigation_.error = 0;
}

void Controller::run_trial() {
  if (content().exercise() == nullptr) return;
  workbench_.run_trial(trial_plan(navigation_, content()));
  go_to(navigation_, Page::context);
}

void Controller::type(const Request& request) {
  std::optional<Typing>& typing = navigation_.typing;
  if (!typing) return;
  const bool fits =
      request.action == Action::paste ? typing->insert(request.text) : typing->press(request.text);
  if (!fits) say(fmt::format("This field holds at most {}.", counted(typing->most_bytes, "byte")));
}

void Controller::copy(const std::string& text) {
  if (text.empty()) return;
  copied_ = text;
  const std::size_t lines = split_lines(text).size();
  say("Copied " + (lines > 1 ? counted(lines, "line") : ellipsize(trim(text), 60)));
}

void Controller::say(const std::string& text) {
  toast_ = printable(text);
  // Long enough to read.
  toast_expiry_ = now_() + std::chrono::milliseconds(1200 + 45 * toast_.size());
}

void Controller::update() {
  const auto hints_shown = [&] {
    return content().exercise() ? content().exercise()->hints.size() : 0;
  };
  const std::size_t hints_before = hints_shown();
  const bool was_checking = !content().checking.empty();
  const bool was_locked = is_locked(navigation_.page, content());
  const std::size_t troubles_before = content().troubles.size();
  const bool was_running = !content().running.empty();
  const auto shown_run = [&] {
    return content().document ? content().document->walkthrough.produced_by : "";
  };
  const std::string run_before = shown_run();
  if (workbench_.deliver()) page_.reset();
  if (content().troubles.size() > troubles_before) say(content().troubles.back());
  if ((was_running && content().running.empty()) || shown_run() != run_before) {
    navigation_.source_scroll.to_selection = true;
  }

  const int opened_before = std::exchange(opened_count_, workbench_.opened_count());
  if (opened_count_ != opened_before && opened_before > 0) {
    // A case begins with its brief, and a transcript with its session. Whoever drops a log wants
    // its first error.
    const auto& document = content().document;
    const bool has_opening =
        document && (document->exercise || !document->walkthrough.guide.session.empty());
    navigation_ = {.page = has_opening ? Page::guide : Page::first_error};
  } else if (was_checking && content().checking.empty()) {
    navigation_.attempt_error = 0;
    if (navigation_.page == Page::attempt) go_to(navigation_, Page::attempt);
  } else if (was_locked != is_locked(navigation_.page, content())) {
    go_to(navigation_, navigation_.page);
  }
  if (hints_shown() > hints_before) navigation_.hint_scroll.to_selection = true;
  if (opened_count_ != opened_before) begin_opened();
  hold_back_the_origin();
  update_inspector();
  if (now_() >= toast_expiry_) toast_.clear();
}

const evidence::ComposedPage& Controller::page() {
  if (!page_) page_ = shown_page(navigation_, content(), appearance_.presenting);
  return *page_;
}

std::string Controller::window_title() const {
  const auto& document = content().document;
  if (!document) return "Casebook";
  return fmt::format("{} - {} - Casebook", ellipsize(document->walkthrough.title, 120),
                     title_of(navigation_.page));
}

std::optional<double> Controller::seconds_until_toast_expires() const {
  if (toast_.empty()) return std::nullopt;
  return std::chrono::duration<double>(toast_expiry_ - now_()).count();
}

}  // namespace casebook::viewer
