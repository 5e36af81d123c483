#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "evidence/recording/ids.hpp"
#include "evidence/walkthrough/source_view.hpp"

namespace casebook::viewer {

enum class Action : std::uint8_t {
  // Moving through the evidence.
  show_page,  ///< `number`: a Page
  previous_page,
  next_page,
  backward,  ///< a clicker's two buttons
  forward,
  select_item,  ///< `number`: an error or a step
  previous_item,
  next_item,
  scroll_page,    ///< `number`: rows down
  scroll_source,  ///< `number`: rows down
  show_place,     ///< `place`
  next_source,
  show_source,  ///< `number`: a file of the source pane
  open_fold,    ///< `number`: its first line
  toggle_folds,
  toggle_raw_log,
  toggle_version,
  toggle_cases,
  toggle_help,
  toggle_hints,
  show_lesson,  ///< `text`: its name; with none, it toggles that of the open case
  dismiss,
  show_run,  ///< `number`: its place in the pack
  next_run,
  // The reader's own runs: see trial_form.hpp.
  edit_parameter,  ///< `number`
  leave_parameter,
  pick_tool,  ///< `number`: a Tool
  toggle_debug,
  run_trial,
  forget_trial,
  // Exercises.
  open_target,  ///< `text`: a case, a pack or a log
  step_case,    ///< `number`: how far along the path
  start,
  edit,
  hint,
  check,
  reveal,
  simulator_hint,  ///< show what only the simulator knows of the attempt
  inspect_test,    ///< `text`: a test that the learner's copy fails; `number`: 1 to ask why
  point_at_cause,  ///< `number`: a line, or 0 for the one in sight; `text`: any other file
  name_cause,      ///< `number`: that line; `place`: its file; `text`: why
  // A pack's notes. There `point_at_cause` picks a line to write on.
  write,  ///< `number`: a NotesEdit::Kind
  save_draft,
  place_cursor,  ///< `place.line`: a row of the draft; `number`: a column
  // Inspect.
  inspect_copy,    ///< `number`: 1 for the learner's, 0 for the shipped kernel
  inspect_run,     ///< the repro, with the parameters of the Runtime Context page
  consent_to_run,  ///< a pack's or a file's code
  type_command,    ///< `text`: how it begins
  // The Inspector's own, from `step_out` to `zoom_grid`.
  step_out,     ///< `number`: 1, or -1 for backwards
  run_to_line,  ///< likewise
  step_thread,  ///< likewise
  debug,        ///< `text`: a command of the prompt
  debug_typed,  ///< the same, whose reply goes to the console
  choose_line,  ///< `number`
  show_panel,   ///< `number`: a Panel
  next_panel,
  open_value,   ///< `text`: an expression
  show_across,  ///< likewise
  show_table,   ///< `number`: 0 for the heat map
  toggle_hex,
  show_buffer,  ///< `number`: an object, or -1 for the one that the step touches
  turn_cells,   ///< `number`: 1 or -1
  close_story,
  follow_cell,  ///< `number`: among those in sight
  go_to_spot,   ///< `spot`
  swap_threads,
  zoom_grid,  ///< `blocks`, or with none the whole grid
  // Appearance.
  zoom,        ///< `number`: steps in, or 0 to reset
  move_split,  ///< `number`: per cent to the right
  set_split,   ///< `number`: per mille of the width
  toggle_theme,
  toggle_presenting,
  toggle_blank,
  // The window.
  move_focus,  ///< `number`: 1 or -1
  activate,
  type_key,  ///< `text`: the name of a key, for `Navigation::typing`
  paste,     ///< `text`, likewise
  copy,      ///< `text`, or if that is empty the page's evidence
  quit,
};

/// Blocks by their numbers in the grid.
struct BlockRange {
  std::uint64_t first = 0;
  std::uint64_t count = 0;
};

/// What a key or a click asks for. Drawing only collects these, so state never changes mid-frame.
struct Request {
  Action action = Action::dismiss;
  int number = 0;
  std::string text;
  evidence::Place place;
  evidence::recording::Spot spot;
  BlockRange blocks;
};

}  // namespace casebook::viewer
