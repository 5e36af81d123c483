#include "evidence/render/pages.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "evidence/walkthrough/source_pane.hpp"
#include "support/text.hpp"

namespace casebook::evidence {
namespace {

std::vector<SourceRow> source_rows(const SourceView& view, std::span<const FoldView> folds,
                                   std::span<const Mark> marks) {
  std::vector<SourceRow> rows;
  const std::span<const SourceLine> lines = view.lines;
  for (int line = 1; line <= static_cast<int>(lines.size()); ++line) {
    if (!folds.empty() && folds.front().first == line) {
      const FoldView& fold = folds.front();
      rows.push_back({lines.subspan(line - 1, fold.last - line + 1), &fold});
      line = fold.last;
      folds = folds.subspan(1);
      continue;
    }
    SourceRow& row = rows.emplace_back(SourceRow{lines.subspan(line - 1, 1)});
    for (const Mark& mark : marks) {
      if (mark.place.line != line) continue;
      if (!row.mark || mark.kind == MarkKind::origin) row.mark = mark.kind;
      row.mark_labels += (row.mark_labels.empty() ? "" : ", ") + mark.label;
    }
  }
  return rows;
}

std::string group_row(const ErrorView& error) {
  return fmt::format("{} x {}{}{}", error.count, error.title,
                     error.place.text.empty() ? "" : " at ", error.place.text);
}

class Pages {
 public:
  Pages(const Walkthrough& walkthrough, PageWriter& writer) : shown_(walkthrough), out_(writer) {}

  void guide() {
    out_.begin_page(1, "");
    const GuidePage& page = shown_.guide;
    if (!page.symptom.empty()) out_.paragraph(page.symptom, Tone::normal);
    out_.cards(page.facts);
    if (shown_.sources.empty()) {
      out_.paragraph(shown_.no_source, Tone::quiet);
    } else {
      const SourceView& main = shown_.sources.front();
      out_.source(main, source_rows(main, main.folds, {}));
    }
    if (!page.runs.empty()) {
      out_.heading("Runs");
      out_.cards(page.runs);
    }
    out_.heading("How to read it");
    out_.bullets(page.reading);
  }

  void first_error() {
    const ErrorPage& page = shown_.first_error;
    const ErrorView* const first = page.errors.empty() ? nullptr : &page.errors.front();
    const int line = first != nullptr ? first->place.shown_line : 0;
    out_.begin_page(2, line > 0 ? fmt::format("line {}", line) : "");
    out_.headline(page.headline);
    std::vector<std::string> lines = first != nullptr ? first->lines : std::vector<std::string>{};
    lines.push_back(page.summary);
    out_.listing(lines);
    if (first != nullptr) {
      out_.cards(first->cards);
      marked_source(first->marks);
      pictures(*first);
      // The Root Cause page has the suggestions where there is one.
      if (!shown_.cause) suggestions(*first);
      for (const Stack& stack : first->stacks) out_.stack(stack);
    }
    groups("All errors", false);
    groups(follow_on_title, true);
    if (!page.notices.empty()) {
      out_.heading("About this run");
      out_.bullets(page.notices);
    }
    if (!page.program_output.empty()) {
      out_.heading("Program output");
      out_.listing(page.program_output);
    }
    if (!page.raw_log.empty()) out_.collapsed_listing("Raw log", page.raw_log);
  }

  void context() {
    const ContextPage& page = shown_.context;
    out_.begin_page(3, "");
    if (!page.parameters.empty()) {
      out_.heading("Parameters that the program printed");
      out_.cards(page.parameters);
    }
    if (!page.launch.empty()) {
      out_.heading("Launch shape");
      out_.cards(page.launch);
    }
    if (page.host_frame) out_.stack({"Host frame", {*page.host_frame}});
    marked_source(page.marks);
    for (const std::string& sentence : page.absent) out_.paragraph(sentence, Tone::quiet);
  }

  void cause() {
    out_.begin_page(4, "");
    if (!shown_.cause) return out_.paragraph(spoiler_refusal, Tone::quiet);
    const CausePage& page = *shown_.cause;
    out_.headline(page.headline);
    out_.paragraph(page.provenance, Tone::quiet);
    std::vector<Mark> marks;
    if (page.error && page.error_is_new) {
      out_.listing(page.error->lines);
      out_.cards(page.error->cards);
    }
    for (const StepView& step : page.steps) {
      out_.step(step);
      marks.push_back(step.mark);
    }
    if (page.error && marks.empty()) {
      suggestions(*page.error);
      if (page.error_is_new) marks = page.error->marks;
    }
    marked_source(marks);
    if (page.error && (page.error_is_new || !page.steps.empty())) {
      // The trace may be of another run and another thread.
      const bool drawn = page.error->address_picture || page.error->grid_picture;
      if (drawn && !page.error_is_new) out_.heading("The first error, as page 2 has it");
      pictures(*page.error);
    }
    if (page.error && !page.steps.empty()) suggestions(*page.error);
    if (!page.explanation.empty()) out_.heading("The author's explanation");
    for (const std::string& paragraph : page.explanation) out_.paragraph(paragraph, Tone::normal);
  }

  void fix() {
    out_.begin_page(5, "");
    if (!shown_.fix) {
      return out_.paragraph(shown_.cause ? "This evidence comes with no fix." : spoiler_refusal,
                            Tone::quiet);
    }
    const FixPage& page = *shown_.fix;
    out_.diff(page.fixed);
    if (page.learner) {
      out_.heading("Your version");
      out_.diff(*page.learner);
    }
    for (const TemptingFix& tempting : page.tempting) {
      out_.heading("Tempting, but wrong: " + tempting.title);
      out_.paragraph(tempting.reason, Tone::normal);
      out_.patch(tempting.patch);
    }
  }

 private:
  static constexpr std::string_view spoiler_refusal =
      "This page gives the answer away. It opens once the case is solved, or with --review.";

  /// Each file that has a mark, folded down to the lines around them.
  void marked_source(std::span<const Mark> marks) {
    for (std::size_t index = 0; index < shown_.sources.size(); ++index) {
      const SourceView& view = shown_.sources[index];
      std::vector<Mark> own;
      std::copy_if(marks.begin(), marks.end(), std::back_inserter(own),
                   [&](const Mark& mark) { return mark.place.source == index; });
      if (own.empty()) continue;
      std::vector<bool> hidden(view.lines.size(), true);
      for (const Mark& mark : own) {
        const int last = std::min(mark.place.line + out_.context_lines(), int(hidden.size()));
        std::fill(hidden.begin() + std::max(mark.place.line - 1 - out_.context_lines(), 0),
                  hidden.begin() + last, false);
      }
      const std::vector<FoldView> folds = fold_rows(view, hidden, 3);
      out_.source(view, source_rows(view, folds, own));
    }
  }

  void pictures(const ErrorView& error) {
    if (error.address_picture) out_.address_picture(*error.address_picture);
    if (!error.grid_picture) return;
    for (const CellMap* map : {&error.grid_picture->blocks, &error.grid_picture->threads}) {
      if (map->counts.size() > 1) out_.cell_map(*map);
    }
  }

  void suggestions(const ErrorView& error) {
    if (error.suggestions.empty()) return;
    out_.heading(suggestions_title);
    out_.bullets(error.suggestions);
  }

  void groups(std::string_view title, bool follow_on) {
    std::vector<std::string> rows;
    for (const ErrorView& error : shown_.first_error.errors) {
      if (error.follow_on == follow_on) rows.push_back(group_row(error));
    }
    if (rows.empty()) return;
    out_.heading(title);
    out_.bullets(rows);
  }

  const Walkthrough& shown_;
  PageWriter& out_;
};

}  // namespace

void write_pages(const Walkthrough& walkthrough, PageWriter& writer, std::optional<int> page) {
  constexpr void (Pages::*parts[])() = {&Pages::guide, &Pages::first_error, &Pages::context,
                                        &Pages::cause, &Pages::fix};
  Pages pages(walkthrough, writer);
  const int last = page.value_or(page_count(walkthrough));
  for (int number = page.value_or(1); number <= last; ++number) {
    (pages.*parts[number - 1])();
    writer.end_page();
  }
}

int page_count(const Walkthrough& walkthrough) {
  return walkthrough.fix ? 5 : walkthrough.cause ? 4 : 3;
}

std::vector<DiffLine> unified(const Diff& diff) {
  std::vector<DiffLine> lines;
  std::vector<DiffLine> added;
  bool gap = false;
  for (const DiffRow& row : diff.rows) {
    if (row.left.change == Change::same) {
      lines.insert(lines.end(), added.begin(), added.end());
      added.clear();
    }
    if (row.near_change && gap && !lines.empty()) lines.emplace_back();
    gap = !row.near_change;
    if (gap) continue;
    if (row.left.change != Change::absent) lines.push_back(row.left);
    if (row.right.change == Change::added) added.push_back({Change::added, 0, row.right.code});
  }
  lines.insert(lines.end(), added.begin(), added.end());
  return lines;
}

}  // namespace casebook::evidence
