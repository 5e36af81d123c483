#include <fmt/format.h>
#include <algorithm>

#include "evidence/file_name.hpp"
#include "evidence/inspect/pin.hpp"
#include "support/error.hpp"
#include "support/text.hpp"
#include "viewer/state/controller.hpp"
#include "viewer/state/selection.hpp"

// The part of the Controller by which a reviewer writes a pack's notes.
namespace casebook::viewer {
namespace {

using evidence::NotesEdit;
using Edit = NotesEdit::Kind;

std::size_t told_count(const evidence::Manuscript& manuscript) {
  return std::ranges::count(manuscript.listed(), false, &evidence::Notes::Step::is_hidden);
}

std::string draft_heading(const NotesEdit& edit) {
  const std::string place =
      printable_line(fmt::format("{}:{}", evidence::base_name(edit.step.file), edit.step.line));
  switch (edit.kind) {
    case Edit::title:
      return "Title";
    case Edit::headline:
      return "Headline of the first error";
    case Edit::note:
      return "Note on " + place;
    case Edit::add_step:
      return fmt::format("New step {}, at {}", edit.position + 1, place);
    case Edit::reword_step:
      return fmt::format("Step {}", edit.position + 1);
    default:
      return "Explanation";
  }
}

}  // namespace

bool Controller::perform_writing(const Request& request) {
  if (navigation_.overlay != Overlay::none) return false;
  if (navigation_.draft && perform_on_draft(*navigation_.draft, request)) return true;
  if (request.action == Action::write) {
    write(static_cast<Edit>(request.number));
    return true;
  }
  if (!can_write(content(), appearance_.presenting) || navigation_.page == Page::inspect) {
    return false;
  }
  return pick_line(request);
}

bool Controller::pick_line(const Request& request) {
  using enum Action;
  constexpr int lines_a_page = 10;
  const Action action = request.action;
  const bool moves =
      action == previous_item || action == next_item || action == backward || action == forward;
  if (action == dismiss) return std::exchange(navigation_.picked_line, 0) != 0;
  if (action != point_at_cause && (!moves || navigation_.picked_line == 0)) return false;

  if (navigation_.page == Page::fix) go_to(navigation_, Page::root_cause);
  const SourceSelection shown = selected_source(navigation_, content());
  if (shown.files.empty()) throw InputError("This pack has no source to write on.");
  const int distance = action == backward || action == forward ? lines_a_page : 1;
  const int line = !moves ? (request.number > 0 ? request.number : shown.line)
                   : action == next_item || action == forward ? shown.line + distance
                                                              : shown.line - distance;
  const auto count = static_cast<int>(shown.files[shown.file].lines.size());
  navigation_.picked_line = std::min(std::max(line, 1), count);
  navigation_.source = shown.file;
  navigation_.source_scroll.to_selection = true;
  return true;
}

void Controller::write(Edit kind) {
  if (!content().document || appearance_.presenting) return;
  const std::optional<evidence::Manuscript>& manuscript = content().document->manuscript;
  if (!manuscript) {
    if (content().exercise() != nullptr) return;
    throw InputError("Only a pack keeps notes. `casebook import` and `casebook capture` make one.");
  }
  if (navigation_.draft && navigation_.draft->is_changed()) {
    throw InputError("First save what you are writing, or discard it.");
  }
  navigation_.draft.reset();
  const std::size_t count = told_count(*manuscript);
  const bool shows_steps = navigation_.page == Page::root_cause && count > 0;
  // The page may not have been read again since the last edit.
  const std::size_t current =
      shows_steps ? std::min(navigation_.step.value_or(page().item.index), count - 1) : 0;
  NotesEdit edit{.kind = kind, .position = current};

  if (kind == Edit::note || kind == Edit::add_step) {
    edit.step = step_in_sight();
    edit.position = shows_steps ? current + 1 : count;
  } else if (kind > Edit::add_step && kind != Edit::restore_steps && !shows_steps) {
    throw InputError("Choose a step on the Root Cause page first.");
  }
  if (kind > Edit::reword_step) return save(evidence::Manuscript(*manuscript), edit);

  edit.text = printable(text_before(edit, *manuscript));
  const auto& cause = content().document->walkthrough.cause;
  if (kind == Edit::reword_step && edit.text.empty() && cause && current < cause->steps.size()) {
    edit.text = cause->steps[current].text;
  }
  navigation_.typing.reset();
  navigation_.draft = Draft{draft_heading(edit), edit, *manuscript, edit.text, edit.text.size()};
  navigation_.source_scroll.to_selection = true;
}

evidence::Notes::Step Controller::step_in_sight() {
  if (navigation_.page == Page::inspect) {
    if (inspector_.debugger() == nullptr) throw InputError("There is no moment to pin yet.");
    return inspect::pinned_step(*inspector_.debugger());
  }
  const SourceSelection shown = selected_source(navigation_, content());
  if (shown.line == 0) throw InputError("Click a line of the source first, or press D.");
  navigation_.picked_line = shown.line;
  navigation_.source = shown.file;
  return {.file = shown.files[shown.file].file, .line = shown.line};
}

void Controller::save(const evidence::Manuscript& seen, const NotesEdit& edit) {
  const std::size_t count = told_count(seen);
  workbench_.save_notes(seen, edit);
  navigation_.picked_line = 0;
  say("Saved in notes.toml");
  if (edit.kind == Edit::title || edit.kind == Edit::note) return;
  // Whoever pins one moment goes on to the next.
  if (navigation_.page != Page::inspect) {
    go_to(navigation_, edit.kind == Edit::headline ? Page::first_error : Page::root_cause);
  }
  if (edit.kind < Edit::add_step) return;
  navigation_.step = edit.kind == Edit::move_earlier ? std::max<std::size_t>(edit.position, 1) - 1
                     : edit.kind == Edit::move_later ? std::min(edit.position + 1, count - 1)
                                                     : edit.position;
}

void Controller::save_draft(Draft& draft) {
  NotesEdit edit = draft.edit;
  if (edit.kind == Edit::add_step && trim(edit.text).empty()) {
    if (edit.step.values.empty()) throw InputError("A step needs some words.");
    edit.text = "The values on this line.";
  }
  try {
    if (draft.is_changed() || edit.kind == Edit::add_step) save(draft.seen, edit);
    navigation_.draft.reset();
  } catch (const std::runtime_error& error) {
    draft.problem =
        printable_line(error.what()) + " Your text is still here, and Ctrl+C copies it.";
  }
}

bool Controller::perform_on_draft(Draft& draft, const Request& request) {
  const bool was_armed = std::exchange(draft.discard_armed, false);
  switch (request.action) {
    case Action::type_key:
    case Action::paste:
      if (navigation_.typing) return false;
      if (request.action == Action::type_key && request.text.ends_with("Enter") &&
          draft.is_one_line()) {
        save_draft(draft);
      } else if (!(request.action == Action::paste ? draft.insert(request.text)
                                                   : draft.press(request.text))) {
        say(fmt::format("This field holds at most {}.", counted(Draft::most_bytes, "byte")));
      }
      return true;
    case Action::place_cursor:
      navigation_.typing.reset();
      draft.move_to(request.place.line, request.number);
      return true;
    case Action::save_draft:
      save_draft(draft);
      return true;
    case Action::copy:
      if (request.text.empty()) copy(draft.edit.text);
      return request.text.empty();
    case Action::dismiss:
      if (navigation_.typing) return false;
      draft.discard_armed = draft.is_changed() && !was_armed;
      if (!draft.discard_armed) navigation_.draft.reset();
      return true;
    case Action::point_at_cause:
      // The line of a text that is being written stays marked.
      return true;
    default:
      return false;
  }
}

}  // namespace casebook::viewer
