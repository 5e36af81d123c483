#include "evidence/render/page_writer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <variant>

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

/// Just the lines within `reach` of a mark, with a fold that hides nothing between their runs.
std::vector<SourceRow> rows_within_reach(const SourceView& view, std::vector<Mark> marks,
                                         int reach) {
  static const FoldView gap{.label = "..."};
  const std::span<const SourceLine> lines = view.lines;
  std::ranges::stable_sort(marks, {}, [](const Mark& mark) { return mark.place.line; });
  std::vector<SourceRow> rows;
  int last = 0;
  for (const Mark& mark : marks) {
    const int first = std::max(mark.place.line - reach, last + 1);
    if (last > 0 && first > last + 1) rows.push_back({.fold = &gap});
    last = std::min(mark.place.line + reach, static_cast<int>(lines.size()));
    for (int line = first; line <= last; ++line) rows.push_back({lines.subspan(line - 1, 1)});
    SourceRow& row = rows[rows.size() - 1 - (last - mark.place.line)];
    row.mark = mark.kind;
    row.mark_labels = mark.label;
  }
  return rows;
}

/// Has a call for each type of block.
class BlockWriter {
 public:
  BlockWriter(Page page, std::span<const SourceView> sources, PageWriter& writer)
      : page_(page), sources_(sources), out_(writer) {}

  void operator()(const block::Title& title) {
    out_.title(number_of(page_), title.name, title.place_label);
    if (!title.headline.empty()) out_.headline(title.headline);
  }

  void operator()(const block::Warning& warning) { out_.warning(warning.text); }
  void operator()(const block::Heading& heading) { out_.heading(heading.text); }
  void operator()(const block::Paragraph& text) { out_.paragraph(text.text, text.tone); }
  void operator()(const block::Bullets& bullets) { out_.bullets(bullets.items); }
  void operator()(const block::Notices& notices) { out_.bullets(notices.items); }
  void operator()(const block::Offers&) {}
  void operator()(const block::Choices&) {}
  void operator()(const block::Form&) {}
  void operator()(const block::Cards& cards) { out_.cards(cards.cards); }
  void operator()(const block::Facts& facts) { out_.cards(facts.facts); }
  void operator()(const block::Listing& listing) { out_.listing(listing.lines); }
  void operator()(const block::RawLog& log) { out_.raw_log(log); }
  void operator()(const Stack& stack) { out_.stack(stack); }
  void operator()(const AddressPicture& picture) { out_.address_picture(picture); }

  void operator()(const TimelinePicture& picture) {
    out_.heading(picture.title);
    out_.timeline(picture);
    if (!picture.findings.empty()) out_.bullets(picture.findings);
    out_.paragraph(picture.caption, Tone::quiet);
  }

  void operator()(const block::Record& record) {
    std::vector<std::string> lines = record.lines;
    if (!record.summary.empty()) lines.push_back(record.summary);
    out_.listing(lines);
  }

  void operator()(const block::Source& marked) {
    if (!marked.whole) {
      for (std::size_t file = 0; file < sources_.size(); ++file) excerpt(marked, file);
    } else if (sources_.empty()) {
      out_.missing_source(marked.absent);
    } else {
      for (std::size_t file = 0; file < sources_.size(); ++file) {
        const SourceView& view = sources_[file];
        if (file != 0 && !(view.is_editable && sources_.front().is_editable)) continue;
        out_.source(marked, view, source_rows(view, view.folds, marked.marks_in(file)));
      }
    }
  }

  void operator()(const block::CellMaps& cells) {
    for (const CellMap& map : cells.maps) out_.cell_map(map);
  }

  void operator()(const block::ErrorList& list) {
    std::vector<std::string> rows;
    rows.reserve(list.rows.size());
    for (const block::ErrorList::Row& row : list.rows) {
      rows.push_back(fmt::format("{} x {}{}{}", row.count, row.title,
                                 row.place.empty() ? "" : " at ", row.place));
    }
    out_.bullets(rows);
  }

  void operator()(const block::Steps& steps) {
    if (!steps.with_source) out_.paragraph(steps.caption, Tone::quiet);
    const Place* shown = nullptr;
    for (const StepView& step : steps.steps) {
      const Place& place = step.mark.place;
      if (steps.with_source && place.source && (shown == nullptr || *shown != place)) {
        const block::Source marked{
            .marks = {{place, step.mark.kind}}, .with_notes = false, .reach = 1};
        const SourceView& view = sources_[*place.source];
        out_.step_beside(step, marked, view, rows_within_reach(view, marked.marks, 1));
      } else {
        out_.step(step);
      }
      shown = &place;
    }
    if (steps.with_source) out_.paragraph(steps.caption, Tone::quiet);
  }

  void operator()(const block::Explanation& explanation) {
    constexpr std::size_t quote_width = 76;
    if (!explanation.prose.empty()) {
      out_.heading(explanation.title);
      out_.prose(explanation.prose);
    }
    if (!explanation.claims.empty()) out_.heading(explanation.claims_title);
    for (const ClaimView& claim : explanation.claims) {
      out_.paragraph(claim.answer, Tone::normal);
      if (!claim.because.empty()) out_.listing(wrap_text(claim.because, quote_width));
    }
  }

  void operator()(const block::Comparison& comparison) {
    for (const block::Comparison::Version& version : comparison.versions) {
      if (!version.title.empty()) out_.heading(version.title);
      for (const Diff& diff : version.diffs) changes(diff);
    }
  }

  void operator()(const block::TemptingFixes& tempting) {
    for (const block::TemptingFixes::Entry& entry : tempting.entries) {
      out_.heading(tempting.title + ": " + entry.fix.title);
      out_.paragraph(entry.fix.reason, Tone::normal);
      out_.patch(entry.fix.patch);
    }
  }

  void operator()(const block::Ruling& ruling) {
    out_.ruling(ruling.reason, ruling.tone);
    for (const std::string& remark : ruling.remarks) out_.paragraph(remark, Tone::quiet);
  }

  void operator()(const block::Problems& list) {
    for (const Problem& problem : list.problems) out_.problem(problem);
  }

 private:
  void changes(const Diff& diff) {
    constexpr std::size_t most_rows = 500;
    const std::optional<CutDiff> cut =
        out_.cuts_long_diffs() ? cut_short(diff, most_rows) : std::nullopt;
    if (!cut) return out_.diff(diff);
    out_.diff(cut->start);
    out_.paragraph(fmt::format("The rest of this change is left out: {} added and {} removed. "
                               "`casebook show` prints all of it.",
                               counted(cut->added, "line"), cut->removed),
                   Tone::quiet);
  }

  /// If the file has a mark, it is folded down to the lines around them.
  void excerpt(const block::Source& marked, std::size_t file) {
    const std::vector<Mark> marks = marked.marks_in(file);
    if (marks.empty()) return;
    const SourceView& view = sources_[file];
    if (marked.reach)
      return out_.source(marked, view, rows_within_reach(view, marks, *marked.reach));
    std::vector<bool> hidden(view.lines.size(), true);
    const auto at = [&](int lines) {
      return hidden.begin() + std::clamp(lines, 0, static_cast<int>(hidden.size()));
    };
    for (const Mark& mark : marks) {
      std::fill(at(mark.place.line - 1 - out_.context_lines()),
                at(mark.place.line + out_.context_lines()), false);
    }
    if (out_.shows_definitions()) {
      std::vector<int> lines;
      lines.reserve(marks.size());
      for (const Mark& mark : marks) lines.push_back(mark.place.line);
      show_what_is_needed(view, lines, hidden);
    }
    const std::vector<FoldView> folds = fold_rows(view, hidden, 3);
    out_.source(marked, view, source_rows(view, folds, marks));
  }

  Page page_;
  std::span<const SourceView> sources_;
  PageWriter& out_;
};

}  // namespace

void PageWriter::problem(const Problem& problem) {
  std::vector<std::string> lines{problem.title};
  for (const std::string_view line : split_lines(problem.detail)) lines.emplace_back(line);
  listing(lines);
}

std::vector<markdown::Block> short_prose(std::string_view text) {
  return markdown::read_notes(text, markdown::LineBreaks::kept);
}

void write_page(const ComposedPage& page, std::span<const SourceView> sources, PageWriter& writer) {
  BlockWriter blocks(page.page, sources, writer);
  for (const Block& next : page.blocks) std::visit(blocks, next);
}

}  // namespace casebook::evidence
