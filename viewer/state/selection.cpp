#include "viewer/state/selection.hpp"

#include <algorithm>

#include "evidence/pages/compose.hpp"
#include "evidence/render/plain_text.hpp"
#include "viewer/state/naming.hpp"
#include "viewer/state/trial_form.hpp"

namespace casebook::viewer {
namespace {

/// What only the simulator knows is a hint, until the case has no secret left.
const Attempt* shown_attempt(const Navigation& navigation, const Content& content) {
  if (!content.attempt) return nullptr;
  return &content.attempt->told(navigation.simulator_hint || !is_locked(Page::root_cause, content));
}

evidence::Learner learner_of(const Navigation& navigation, const Content& content,
                             const Exercise& exercise) {
  evidence::Learner learner{.task = exercise.task,
                            .file = exercise.file,
                            .links = exercise.links,
                            .attempt = shown_attempt(navigation, content),
                            .checking = content.checking};
  if (exercise.next) learner.next_case = {exercise.next->name, exercise.next->short_name};
  // The window first opens on a showcase, which is too hard to be anyone's first exercise.
  const auto cases = content.course.cases();
  if (content.course.is_untouched() && !cases.empty() && cases[0]->name != exercise.entry.name) {
    learner.first_case = {cases[0]->name, cases[0]->short_name};
  }
  return learner;
}

}  // namespace

const evidence::Walkthrough* shown_walkthrough(const Navigation& navigation,
                                               const Content& content) {
  if (navigation.page == Page::attempt && content.attempt)
    return &shown_attempt(navigation, content)->walkthrough;
  if (navigation.page == Page::attempt && content.started()) return &content.exercise()->unchecked;
  if (content.trial && shows_trial(navigation, content)) return &content.trial->walkthrough;
  return content.document ? &content.document->walkthrough : nullptr;
}

evidence::ComposedPage shown_page(const Navigation& navigation, const Content& content,
                                  bool presenting) {
  const evidence::Walkthrough* walkthrough = shown_walkthrough(navigation, content);
  if (walkthrough == nullptr) return {navigation.page};
  evidence::Reader reader{.turns_pages = true,
                          .presenting = presenting,
                          .reveal_armed = navigation.reveal_armed,
                          .wants_raw_log = navigation.raw_log};
  if (navigation.page == Page::first_error) reader.item = navigation.error;
  if (navigation.page == Page::attempt) reader.item = navigation.attempt_error;
  if (navigation.page == Page::root_cause) reader.item = navigation.step;
  if (const Exercise* exercise = content.exercise()) {
    reader.learner = learner_of(navigation, content, *exercise);
    reader.learner->plan = trial_plan(navigation, content);
    reader.learner->trial = content.trial ? &*content.trial : nullptr;
    reader.learner->running = content.running;
  }
  return compose_page(*walkthrough, navigation.page, reader);
}

evidence::ItemSelection selected_item(const Navigation& navigation, const Content& content) {
  return shown_page(navigation, content).item;
}

SourceSelection selected_source(const Navigation& navigation, const Content& content,
                                const evidence::ComposedPage& page) {
  const evidence::Walkthrough* walkthrough = shown_walkthrough(navigation, content);
  if (walkthrough == nullptr || walkthrough->sources.empty()) return {};
  SourceSelection shown{.files = walkthrough->sources, .marked = {.with_answer = false}};
  if (const auto* marked = page.find<evidence::block::Source>()) shown.marked = *marked;
  std::vector<evidence::Mark>& marks = shown.marked.marks;

  evidence::Place place;
  if (shown.marked.chief < marks.size()) place = marks[shown.marked.chief].place;
  if (navigation.place) place = *navigation.place;
  const auto is_here = [&](const evidence::Mark& mark) { return mark.place == place; };
  if (navigation.place && std::none_of(marks.begin(), marks.end(), is_here)) {
    marks.push_back({place, evidence::MarkKind::related, "frame"});
  }

  shown.file =
      std::min(navigation.source.value_or(place.source.value_or(0)), shown.files.size() - 1);
  marks = shown.marked.marks_in(shown.file);
  if (place.source == shown.file) {
    shown.line = place.line;
  } else if (!marks.empty() && navigation.page != Page::root_cause) {
    shown.line = marks.front().place.line;
  }
  if (can_name_cause(navigation, content, shown.file) &&
      named_source(navigation, content) == shown.file)
    shown.named = named_line(navigation, content);
  if (navigation.picked_line != 0) {
    // A new capture may have shortened the file.
    shown.named =
        std::min(navigation.picked_line, static_cast<int>(shown.files[shown.file].lines.size()));
  }
  if (shown.named != 0) shown.line = shown.named;
  return shown;
}

SourceSelection selected_source(const Navigation& navigation, const Content& content) {
  return selected_source(navigation, content, shown_page(navigation, content));
}

std::string page_text(const Navigation& navigation, const Content& content, bool presenting) {
  if (is_locked(navigation.page, content)) return {};
  return render_plain_text(shown_page(navigation, content, presenting));
}

}  // namespace casebook::viewer
