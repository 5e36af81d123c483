#pragma once

#include <string_view>

#include "viewer/state/navigation.hpp"
#include "viewer/widgets/controls.hpp"

// The right pane: one function, and one file, for each page.
namespace casebook::viewer {

struct PageState {
  const Content& content;
  const evidence::Walkthrough& walkthrough;
  const Navigation& navigation;
  bool presenting = false;
};

void guide_page(Column& column, const PageState& state);
void first_error_page(Column& column, const PageState& state);
void context_page(Column& column, const PageState& state);
void root_cause_page(Column& column, const PageState& state, const evidence::CausePage& cause);
void attempt_page(Column& column, const PageState& state);
void raw_log_page(Column& column, const PageState& state);
/// Stands in for a page that would spoil the exercise.
void gate_page(Column& column, const PageState& state);
/// Spans both panes, which meet at `split`, so that the two versions scroll as one.
void fix_page(Column& column, const PageState& state, const evidence::FixPage& fix, float split);

/// What the learner is asked to do, if this is a case.
void task_section(Column& column, const Content& content);

/// The page's name, the line that it is about, and its headline.
void page_heading(Column& column, std::string_view name, Color color, std::string_view headline,
                  const evidence::Place& place = {}, std::span<const Button> buttons = {});

/// For a heading. Empty if there is no log, or while presenting.
std::vector<Button> raw_log_button(const PageState& state);

}  // namespace casebook::viewer
