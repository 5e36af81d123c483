#include "viewer/pages/pages.hpp"
#include "viewer/state/selection.hpp"
#include "viewer/widgets/controls.hpp"
#include "viewer/widgets/error_parts.hpp"
#include "viewer/widgets/panels.hpp"
#include "viewer/widgets/verdict.hpp"

namespace casebook::viewer {
namespace {

void before_first_check(Column& column, const Content& content, const Exercise& exercise) {
  const Palette& colors = column.ui.colors;
  const bool checking = !content.checking.empty();
  page_heading(column, title_of(Page::attempt), colors.accent,
               checking ? "Checking Your File" : "Edit, Save, and See the Verdict");
  paragraph(column,
            "This is your copy of the broken file. Each time you save it, it is compiled and "
            "tested, and its findings appear here beside your own source.",
            {Font::body, colors.muted});
  column.gap(14);
  text_block(column, {&exercise.file, 1});
  column.gap(16);
  if (checking) {
    paragraph(column, content.checking, {Font::body, colors.accent});
    return;
  }
  button_row(column, {{{"Open in your editor", {Action::edit}, Button::Look::primary},
                       {"Check it as it is", {Action::check}}}});
}

void problem_list(Column& column, std::string_view title, const std::vector<Problem>& problems) {
  if (problems.empty()) return;
  const Palette& colors = column.ui.colors;
  section(column, title);
  for (const Problem& problem : problems) {
    const Request show{.action = Action::show_place, .place = problem.place};
    const auto contents = [&](Column& inner) {
      paragraph(inner, problem.title, {Font::code, colors.fault});
      if (problem.detail.empty()) return;
      inner.gap(4);
      paragraph(inner, problem.detail, {Font::code_small, 0, Markup::numbers});
    };
    panel(column, {colors.source, colors.border}, contents, problem.place.source ? &show : nullptr);
    column.gap(8);
  }
}

void after_a_pass(Column& column, const Exercise& exercise) {
  std::vector<Button> buttons{
      {"See the root cause", {Action::show_page, int(Page::root_cause)}, Button::Look::primary}};
  if (exercise.next) {
    buttons.push_back(
        {"Go on to " + exercise.next->short_name, {Action::open_target, 0, exercise.next->name}});
  }
  column.gap(16);
  button_row(column, buttons);
}

}  // namespace

void attempt_page(Column& column, const PageState& state) {
  const Exercise* exercise = state.content.exercise();
  if (exercise == nullptr) return;
  if (!state.content.attempt) {
    before_first_check(column, state.content, *exercise);
    task_section(column, state.content);
    return;
  }
  const Palette& colors = column.ui.colors;
  const Attempt& attempt = *state.content.attempt;
  const evidence::ErrorPage& found = attempt.walkthrough.first_error;
  const auto [selected, count] = selected_item(state.navigation, state.content);
  const VerdictLook look = look_of(attempt.verdict, colors);
  if (state.navigation.page_scroll.to_selection) bring_into_view(column, column.take(0));

  page_heading(column, title_of(Page::attempt), look.color, look.headline,
               count > 0 ? found.errors[selected].place : evidence::Place{}, raw_log_button(state));
  panel(column, tinted_style(look.color), [&](Column& inner) {
    paragraph(inner, attempt.reason, {Font::strong, 0, Markup::prose});
    for (const std::string* line : {&attempt.next_step, &attempt.tests}) {
      if (line->empty()) continue;
      inner.gap(4);
      paragraph(inner, *line, {Font::small, colors.muted, Markup::prose});
    }
  });
  if (attempt.verdict == evidence::Verdict::pass) after_a_pass(column, *exercise);

  problem_list(column, "Compiler errors", attempt.compiler_errors);
  if (count > 0) {
    column.gap(8);
    error_report(column, found, selected, Detail::full);
  }
  problem_list(column, "Failed tests", attempt.failed_tests);
}

}  // namespace casebook::viewer
