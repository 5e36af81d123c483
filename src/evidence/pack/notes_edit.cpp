#include "evidence/pack/notes_edit.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "evidence/file_name.hpp"
#include "evidence/pack/layout.hpp"
#include "support/encoding.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "support/toml_text.hpp"

namespace casebook::evidence {
namespace {

using EditKind = NotesEdit::Kind;

bool is_about_steps(const NotesEdit& edit) { return edit.kind >= EditKind::add_step; }

/// The number of notes, if that line has none.
std::size_t note_on_line(const Notes& notes, const Notes::Step& place) {
  const auto is_there = [&](const Notes::LineNote& note) {
    return note.line == place.line && slashed_path(place.file).ends_with(slashed_path(note.file));
  };
  return std::ranges::find_if(notes.line_notes, is_there) - notes.line_notes.begin();
}

/// Among `steps`, the one that is told at `position`; their number if too few are.
std::size_t index_of_told(const std::vector<Notes::Step>& steps, std::size_t position) {
  std::size_t index = 0;
  while (index < steps.size() && (steps[index].is_hidden || position-- > 0)) ++index;
  return index;
}

std::vector<TomlText::Table> tables_of(const TomlText& toml, std::string_view name,
                                       std::size_t count) {
  std::vector<TomlText::Table> tables = toml.tables(name);
  if (tables.size() == count) return tables;
  throw InputError(fmt::format("{0} has `{1} = [...]`. To edit it here, write each as [[{1}]].",
                               notes_file, name));
}

void set_text(TomlText& toml, TomlText::Table table, std::string_view key, std::string_view text) {
  trim(text).empty() ? toml.erase(table, key) : toml.set(table, key, toml_string(text));
}

void write_step(TomlText& toml, TomlText::Table table, const Notes::Step& step) {
  set_text(toml, table, "file", step.file);
  if (step.line > 0) toml.set(table, "line", std::to_string(step.line));
  if (step.traced > 0) toml.set(table, "traced", std::to_string(step.traced));
  set_text(toml, table, "text", step.text);
  set_text(toml, table, "pinned", step.pinned);
  if (!step.values.empty()) toml.set(table, "values", toml_array(step.values));
}

void edit_note(TomlText& toml, const Notes& notes, const NotesEdit& edit) {
  const auto tables = tables_of(toml, "note", notes.line_notes.size());
  const std::size_t index = note_on_line(notes, edit.step);
  if (trim(edit.text).empty()) {
    if (index < tables.size()) toml.remove(tables[index]);
  } else if (index < tables.size()) {
    set_text(toml, tables[index], "text", edit.text);
  } else {
    write_step(toml, toml.add_last("note"), {edit.step.file, edit.step.line, edit.text});
  }
}

void edit_steps(TomlText& toml, const Manuscript& manuscript, const NotesEdit& edit) {
  // The first edit names the simulator's steps in the notes, so that they stay beside the new one.
  std::vector<TomlText::Table> tables = tables_of(toml, "step", manuscript.notes.steps.size());
  const std::vector<Notes::Step> steps = manuscript.listed();
  while (tables.size() < steps.size()) {
    const Notes::Step& step = steps[tables.size()];
    write_step(toml, tables.emplace_back(toml.add_last("step")), step);
  }
  const std::size_t index = index_of_told(steps, edit.position);

  if (edit.kind == EditKind::add_step) {
    Notes::Step added = edit.step;
    added.text = edit.text;
    write_step(
        toml, index < steps.size() ? toml.add_before(tables[index], "step") : toml.add_last("step"),
        added);
    return;
  }
  if (edit.kind == EditKind::restore_steps) {
    for (std::size_t other = 0; other < steps.size(); ++other) {
      if (!steps[other].is_hidden) continue;
      toml.erase(tables[other], "hidden");
      toml.erase(tables[other], "origin");
      if (steps[other].traced > 0) {
        toml.set(tables[other], "traced", std::to_string(steps[other].traced));
      }
    }
    for (const Notes::Step& step : Manuscript{{.steps = steps}, manuscript.traced}.unlisted()) {
      write_step(toml, toml.add_last("step"), step);
    }
    return;
  }

  if (index == steps.size()) throw InputError("There is no such step.");
  const TomlText::Table table = tables[index];
  if (edit.kind == EditKind::reword_step) {
    const bool goes = steps[index].traced == 0 && trim(edit.text).empty();
    goes ? toml.remove(table) : set_text(toml, table, "text", edit.text);
  } else if (edit.kind == EditKind::hide_step) {
    toml.set(table, "hidden", "true");
  } else if (edit.kind == EditKind::toggle_origin) {
    for (const TomlText::Table other : tables) toml.erase(other, "origin");
    if (!steps[index].is_origin) toml.set(table, "origin", "true");
  } else {
    const bool is_later = edit.kind == EditKind::move_later;
    const std::size_t other =
        index_of_told(steps, is_later ? edit.position + 1 : edit.position - 1);
    if (other < steps.size()) toml.swap(table, tables[other]);
  }
}

InputError changed_elsewhere(std::string_view what) {
  return InputError(fmt::format("Someone has changed {} in {} meanwhile, so nothing was saved.",
                                what, notes_file));
}

}  // namespace

std::string text_before(const NotesEdit& edit, const Manuscript& manuscript) {
  const Notes& notes = manuscript.notes;
  if (edit.kind == EditKind::title) return notes.title;
  if (edit.kind == EditKind::headline) return notes.headline;
  if (edit.kind == EditKind::explanation) return notes.explanation;
  if (edit.kind == EditKind::note) {
    const std::size_t index = note_on_line(notes, edit.step);
    return index < notes.line_notes.size() ? notes.line_notes[index].text : "";
  }
  const std::vector<Notes::Step> steps = manuscript.listed();
  const std::size_t index = index_of_told(steps, edit.position);
  return edit.kind == EditKind::reword_step && index < steps.size() ? steps[index].text : "";
}

std::string edit_notes(std::string_view toml, const Manuscript& seen, const NotesEdit& edit) {
  const std::string name(notes_file);
  const Manuscript now{parse_notes(toml, name), seen.traced};
  // A new step replaces nothing.
  if (is_about_steps(edit) && edit.kind != EditKind::add_step && now.listed() != seen.listed()) {
    throw changed_elsewhere("the steps");
  }
  if (text_before(edit, now) != text_before(edit, seen)) throw changed_elsewhere("this text");

  TomlText text(toml);
  if (is_about_steps(edit)) {
    edit_steps(text, now, edit);
  } else if (edit.kind == EditKind::note) {
    edit_note(text, now.notes, edit);
  } else {
    set_text(text, TomlText::top,
             edit.kind == EditKind::title      ? "title"
             : edit.kind == EditKind::headline ? "headline"
                                               : "explanation",
             edit.text);
  }
  return text.text();
}

Notes save_notes(const std::filesystem::path& folder, const Manuscript& seen,
                 const NotesEdit& edit) {
  namespace fs = std::filesystem;
  const fs::path file = folder / notes_file;
  std::error_code error;
  const fs::file_status status = fs::symlink_status(file, error);
  // The file is replaced by a rename, which would get past a link and a lack of permission.
  if (fs::exists(status) && (!fs::is_regular_file(status) || access(file.c_str(), W_OK) != 0)) {
    throw EnvironmentError(
        fmt::format("{} is read-only or no plain file, so nothing was saved.", file.string()));
  }
  const auto read = [&] { return fs::exists(file, error) ? read_file(file, max_text_bytes) : ""; };
  const std::string before = read();
  const std::string after = edit_notes(decode_text(before), seen, edit);
  Notes notes = parse_notes(after, file.string());
  if (read() != before) throw changed_elsewhere("something");
  write_file(file, after);
  if (fs::exists(status)) fs::permissions(file, status.permissions(), error);
  return notes;
}

}  // namespace casebook::evidence
