#include "evidence/walkthrough/source_pane.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "evidence/file_name.hpp"
#include "evidence/pack/sources.hpp"
#include "evidence/walkthrough/code_spans.hpp"
#include "support/text.hpp"

namespace casebook::evidence {
namespace {

/// True for each line that a fold hides.
using Hidden = std::vector<bool>;

bool opens_top_level(const SourceLine& line) {
  const std::string text = plain_text(line.code);
  return !text.empty() && text.front() != ' ' && text.front() != '{' && text.front() != '#';
}

/// Keeps each line concerned with its neighbours and, within reason, the function above it: the
/// cause of a fault usually lies between the function's start and the faulting line.
Hidden automatic_folds(const SourceView& view, const std::vector<int>& concerned) {
  constexpr int neighbours = 5;
  constexpr int furthest_start = 60;
  const int count = static_cast<int>(view.lines.size());
  Hidden hidden(view.lines.size(), !concerned.empty());
  for (const int line : concerned) {
    int start = line;
    while (start > 1 && line - start < furthest_start && !opens_top_level(view.lines[start - 1])) {
      --start;
    }
    const int first = std::max(std::min(start - 1, line - neighbours), 1);
    std::fill(hidden.begin() + first - 1, hidden.begin() + std::min(line + neighbours, count),
              false);
  }
  return hidden;
}

std::vector<int> kernel_headings(const SourceView& view) {
  std::vector<int> lines;
  for (int line = 1; line <= static_cast<int>(view.lines.size()); ++line) {
    const CodeLine& code = view.lines[line - 1].code;
    if (std::count(code.begin(), code.end(), Token{TokenKind::cuda, "__global__"}) != 0) {
      lines.push_back(line);
    }
  }
  return lines;
}

}  // namespace

void show_what_is_needed(const SourceView& view, std::span<const int> lines, Hidden& hidden) {
  if (std::find(hidden.begin(), hidden.end(), true) == hidden.end()) return;
  std::vector<CodeLine> code;
  code.reserve(view.lines.size());
  for (const SourceLine& line : view.lines) code.push_back(line.code);
  for (const LineSpan span : spans_needed_by(code, lines)) {
    std::fill(hidden.begin() + span.first - 1, hidden.begin() + span.last, false);
  }
}

std::vector<FoldView> fold_rows(const SourceView& view, const Hidden& hidden, int shortest) {
  std::vector<FoldView> folds;
  for (auto end = hidden.begin(); end != hidden.end();) {
    const auto begin = std::find(end, hidden.end(), true);
    end = std::find(begin, hidden.end(), false);
    if (end - begin < shortest) continue;
    const int first = static_cast<int>(begin - hidden.begin()) + 1;
    const int last = static_cast<int>(end - hidden.begin());
    folds.push_back({first, last,
                     fmt::format("[folded source lines {}-{}]", view.lines[first - 1].label,
                                 view.lines[last - 1].label)});
  }
  return folds;
}

SourcePane::SourcePane(const Subject& subject, const Frame* main_frame) : subject_(subject) {
  const Pack& pack = subject.pack;
  const SourceFile* main = main_frame != nullptr ? find_source(pack, main_frame->file) : nullptr;
  if (main == nullptr && !pack.own_files.empty()) main = find_source(pack, pack.own_files.front());
  for (const SourceFile* source : sources_to_show(pack)) {
    files_.insert(source == main ? files_.begin() : files_.end(), source);
  }
  for (const SourceFile* source : files_) code_.push_back(highlight(source->text));
}

bool SourcePane::is_about(std::string_view noted_file, const SourceFile& source) const {
  const auto closer = [&](const SourceFile* other) {
    return shared_path_end(noted_file, other->name) > shared_path_end(noted_file, source.name);
  };
  return shared_path_end(noted_file, source.name) > 0 &&
         std::none_of(files_.begin(), files_.end(), closer);
}

const Notes::LineMap* SourcePane::line_map(std::string_view file, int line) const {
  for (const Notes::LineMap& map : subject_.pack.notes.line_maps) {
    if (line >= map.first && line <= map.last && shared_path_end(map.file, file) > 0) return &map;
  }
  return nullptr;
}

Place SourcePane::place(const Frame& frame) const {
  if (frame.file.empty() || frame.line <= 0) return {};
  Place place{.file = std::string(base_name(frame.file)), .shown_line = frame.line};
  const auto file = std::find(files_.begin(), files_.end(), find_source(subject_.pack, frame.file));
  const auto index = static_cast<std::size_t>(file - files_.begin());
  if (file != files_.end() && static_cast<std::size_t>(frame.line) <= code_[index].size()) {
    place.source = index;
    place.line = frame.line;
  }
  if (const Notes::LineMap* const map = line_map(frame.file, frame.line)) {
    place.file = map->to_file;
    place.shown_line = map->to_first + (frame.line - map->first);
  }
  place.file = printable_line(ellipsize(place.file, 200));
  place.text = fmt::format("{}:{}", place.file, place.shown_line);
  return place;
}

Place SourcePane::noted_place(const std::string& file, int line) const {
  const SourceFile* const source = noted_source(subject_.pack, file);
  if (source == nullptr) return place({.file = file, .line = line});
  return place(
      {.file = source->logged_as.empty() ? source->name : source->logged_as.front(), .line = line});
}

SourceView SourcePane::view(std::size_t index) const {
  const SourceFile& source = *files_[index];
  const Pack& pack = subject_.pack;
  SourceView view{.name = printable_line(source.name), .file = source.name};
  if (pack.own_files.empty() ? index == 0 : is_about(pack.own_files.front(), source)) {
    view.caption = printable_line(subject_.upstream);
  }
  view.is_editable =
      !subject_.case_name.empty() && std::ranges::count(pack.own_files, source.name) != 0;
  const auto& maps = pack.notes.line_maps;
  const auto first_map = std::find_if(maps.begin(), maps.end(), [&](const Notes::LineMap& map) {
    return is_about(map.file, source);
  });
  if (first_map != maps.end()) {
    view.caption = fmt::format("the text of {}; numbers in brackets are its own", view.name);
    view.name = printable_line(first_map->to_file);
  }
  for (const CodeLine& code : code_[index]) {
    const int line = static_cast<int>(view.lines.size()) + 1;
    const Notes::LineMap* const map = line_map(source.name, line);
    view.lines.push_back({.label = map != nullptr
                                       ? std::to_string(map->to_first + line - map->first)
                                   : first_map != maps.end() ? fmt::format("({})", line)
                                                             : std::to_string(line),
                          .code = code});
  }
  for (const Notes::LineNote& note : pack.notes.line_notes) {
    if (is_about(note.file, source) && static_cast<std::size_t>(note.line) <= view.lines.size() &&
        (subject_.spoilers || !note.spoiler)) {
      SourceLine& line = view.lines[note.line - 1];
      line.notes.push_back(printable(trim(note.text)));
      if (!note.spoiler) line.early_notes.push_back(line.notes.back());
    }
  }
  return view;
}

std::vector<SourceView> SourcePane::views(std::span<const Mark> marks) const {
  std::vector<SourceView> views;
  for (std::size_t index = 0; index < files_.size(); ++index) {
    SourceView& shown = views.emplace_back(view(index));
    const int count = static_cast<int>(shown.lines.size());
    std::vector<int> concerned;
    for (const Mark& mark : marks) {
      if (mark.place.source == index) concerned.push_back(mark.place.line);
    }
    const std::vector<int> marked = concerned;
    for (int line = 1; line <= count; ++line) {
      if (!shown.lines[line - 1].notes.empty()) concerned.push_back(line);
    }
    Hidden hidden(shown.lines.size(), false);
    bool by_author = false;
    for (const Notes::Fold& fold : subject_.pack.notes.folds) {
      if (!is_about(fold.file, *files_[index]) || fold.first > count) continue;
      by_author = true;
      std::fill(hidden.begin() + fold.first - 1, hidden.begin() + std::min(fold.last, count), true);
    }
    // In an exercise the cause could be anywhere, and a fold would say where it is not.
    if (!by_author && !marked.empty() && subject_.case_name.empty())
      hidden = automatic_folds(shown, concerned);
    for (const int line : concerned) hidden[line - 1] = false;
    show_what_is_needed(shown, marked, hidden);
    if (!subject_.case_name.empty()) show_what_is_needed(shown, kernel_headings(shown), hidden);
    shown.folds = fold_rows(shown, hidden, by_author ? 2 : 4);
  }
  return views;
}

std::vector<std::string> SourcePane::stray_notes() const {
  std::vector<std::string> sentences;
  const auto check = [&](std::string_view what, const std::string& file, int line) {
    for (std::size_t index = 0; index < files_.size(); ++index) {
      if (is_about(file, *files_[index]) && static_cast<std::size_t>(line) <= code_[index].size()) {
        return;
      }
    }
    sentences.push_back(fmt::format("notes.toml has a {} at {}:{}, a line that the pack lacks.",
                                    what, printable_line(file), line));
  };
  const Notes& notes = subject_.pack.notes;
  for (const Notes::Fold& fold : notes.folds) check("fold", fold.file, fold.first);
  for (const Notes::LineNote& note : notes.line_notes) {
    if (subject_.spoilers || !note.spoiler) check("note", note.file, note.line);
  }
  for (const Notes::Step& step : notes.steps) {
    if (subject_.spoilers && step.traced == 0 && !step.is_hidden)
      check("step", step.file, step.line);
  }
  return sentences;
}

}  // namespace casebook::evidence
