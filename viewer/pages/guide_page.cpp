#include <fmt/format.h>

#include "viewer/pages/pages.hpp"
#include "viewer/widgets/cards.hpp"
#include "viewer/widgets/controls.hpp"
#include "viewer/widgets/panels.hpp"

namespace casebook::viewer {
namespace {

std::vector<Button> ways_on(const Content& content) {
  std::vector<Button> buttons{
      {"See the evidence", {Action::show_page, int(Page::first_error)}, Button::Look::primary}};
  // The window first opens on a showcase, which is too hard to be anyone's first exercise.
  const auto cases = content.course.cases();
  const bool is_new = std::all_of(cases.begin(), cases.end(), [](const CaseEntry* entry) {
    return entry->status == Status::untouched;
  });
  const Exercise* exercise = content.exercise();
  if (exercise != nullptr && is_new && !cases.empty() && cases[0]->name != exercise->entry.name) {
    buttons.push_back({fmt::format("New here? Begin with {}", cases[0]->short_name),
                       {Action::open_target, 0, cases[0]->name}});
  }
  return buttons;
}

}  // namespace

void task_section(Column& column, const Content& content) {
  const Exercise* exercise = content.exercise();
  if (exercise == nullptr || exercise->task.empty()) return;
  section(column, "Your task");
  for (const std::string& text : exercise->task) {
    if (&text != exercise->task.data()) column.gap(8);
    paragraph(column, text, {Font::body, 0, Markup::prose});
  }
}

void guide_page(Column& column, const PageState& state) {
  const Palette& colors = column.ui.colors;
  const evidence::GuidePage& guide = state.walkthrough.guide;
  page_heading(column, title_of(Page::guide), colors.accent, state.walkthrough.title);
  if (!guide.symptom.empty()) paragraph(column, guide.symptom, {Font::body, 0, Markup::prose});
  task_section(column, state.content);
  if (!state.presenting) {
    if (!guide.symptom.empty()) column.gap(16);
    button_row(column, ways_on(state.content));
  }
  section(column, "The evidence");
  fact_table(column, guide.facts);
  if (!guide.runs.empty()) {
    column.gap(8);
    fact_table(column, guide.runs);
  }
  section(column, "How to read this");
  bullets(column, guide.reading, colors.accent);
}

}  // namespace casebook::viewer
