#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "evidence/render/text_art.hpp"
#include "support/text.hpp"
#include "viewer/pages/looks.hpp"
#include "viewer/widgets/code.hpp"
#include "viewer/widgets/controls.hpp"
#include "viewer/widgets/panels.hpp"

namespace casebook::viewer {
namespace {

using evidence::Change;
using TemptingEntry = evidence::block::TemptingFixes::Entry;

void diff_line(Column& column, const evidence::DiffLine& line, CodeRow row) {
  const Palette& colors = column.ui.colors;
  const std::string number = line.number > 0 ? std::to_string(line.number) : "";
  const Color tint = line.change == Change::removed ? colors.fault
                     : line.change == Change::added ? colors.good
                                                    : 0;
  row.code = &line.code;
  row.number = number;
  row.tint = tint;
  const Rect area = code_row(column, row);
  if (line.change == Change::absent) fill(column, area, with_alpha(colors.faint, 0.06F));
  if (tint == 0) return;
  // The sign tells the two apart without their colours.
  const Rect first_row{area.left, area.top, area.right,
                       area.top + line_height(column.ui, Font::code)};
  put_text(column, area.left + column.px(12), first_row, line.change == Change::added ? "+" : "-",
           {Font::code, tint});
}

void diff_rows(Column& column, const evidence::Diff& diff, float split, bool unfolded) {
  const auto& rows = diff.rows;
  for (auto row = rows.begin(); row != rows.end();) {
    const auto shown = std::find_if(row, rows.end(), [&](const evidence::DiffRow& candidate) {
      return unfolded || candidate.near_change;
    });
    if (shown - row > 2) {
      fold_row(column, fmt::format("[{}]", counted(shown - row, "unchanged line")),
               {Action::toggle_folds});
      row = shown;
      continue;
    }
    Column left = column.within({column.left, column.y, split});
    Column right = column.within({split + 1, column.y, column.right});
    const float height =
        std::max(height_of(left, [&](Column& dry) { diff_line(dry, row->left, {}); }),
                 height_of(right, [&](Column& dry) { diff_line(dry, row->right, {}); }));
    diff_line(left, row->left,
              {.least_height = height, .emphasis = changed_part(row->left.code, row->right.code)});
    diff_line(right, row->right,
              {.least_height = height, .emphasis = changed_part(row->right.code, row->left.code)});
    column.y += height;
    ++row;
  }
}

/// A patch with just one line of context before each change, which is enough to place it. What
/// it shares with the reference fix is paler than what it does otherwise.
void changed_lines(Column& column, const TemptingEntry& entry) {
  const std::vector<evidence::DiffLine>& patch = entry.fix.patch;
  const auto is_change = [&](std::size_t i) {
    return i < patch.size() &&
           (patch[i].change == Change::removed || patch[i].change == Change::added);
  };
  std::optional<std::size_t> last_shown;
  for (std::size_t i = 0; i < patch.size(); ++i) {
    const bool leads_in = patch[i].change == Change::same && is_change(i + 1);
    const bool names_file = patch[i].change == Change::same && patch[i].number == 0;
    if (!is_change(i) && !leads_in && !names_file) continue;
    if (last_shown && *last_shown + 1 != i) column.gap(8);
    diff_line(column, patch[i], {.strong = !entry.as_reference[i]});
    last_shown = i;
  }
}

void tempting_fix(Column& column, const TemptingEntry& entry, float split) {
  const Palette& colors = column.ui.colors;
  const Contents patch = [&](Column& part) {
    panel(part, {colors.source, colors.border, 1, 8},
          [&](Column& inner) { changed_lines(inner, entry); });
  };
  const Contents reason = [&](Column& part) {
    part.gap(4);
    put_icon(part, Icon::cross,
             {part.left + part.px(10), part.y + line_height(part.ui, Font::strong) / 2},
             colors.fault, 14);
    part.left += part.px(28);
    paragraph(part, entry.fix.title, {Font::strong, 0, Markup::prose});
    part.gap(4);
    paragraph(part, entry.fix.reason, {Font::body, colors.muted, Markup::prose});
  };
  side_by_side(column, split - column.left, patch, reason);
}

/// `buttons` stand in its heading.
void file_diff(Column& column, const evidence::Diff& diff, std::vector<Button> buttons,
               const Navigation& navigation, float split) {
  const Palette& colors = column.ui.colors;
  const Contents rows = [&](Column& part) {
    diff_rows(part, diff, split, navigation.all_folds_open);
  };

  const Rect heading = column.take(column.px(44));
  const Rect whole{column.left, heading.top, column.right,
                   heading.bottom + height_of(column, rows) + column.px(12)};
  fill(column, whole, colors.source);
  fill(column, {whole.left, heading.bottom - 1, whole.right, heading.bottom}, colors.border);
  fill(column, {whole.left, whole.bottom - 1, whole.right, whole.bottom}, colors.border);
  fill(column, {split, whole.top, split + 1, whole.bottom}, colors.border);

  const float margin = column.px(wide_page_margin);
  file_heading(column, {heading.left + margin, heading.top, split - margin, heading.bottom},
               diff.left_title, "before");
  Rect right{split + margin, heading.top, heading.right - margin, heading.bottom};
  buttons.push_back(icon_button(Icon::copy, "Copy", {Action::copy, 0, newer_text(diff)}));
  right.right = put_buttons_right(column, right, buttons);
  file_heading(column, right, diff.right_title, "after");
  column.gap(6);
  rows(column);
  column.y = whole.bottom;
}

}  // namespace

void comparison(Column& column, const evidence::block::Comparison& versions,
                const Navigation& navigation, float split) {
  const std::size_t count = versions.versions.size();
  const std::size_t shown = navigation.version % count;
  std::vector<Button> buttons;
  if (count > 1) {
    buttons.push_back({versions.versions[(shown + 1) % count].offer, {Action::toggle_version}});
  }
  for (const evidence::Diff& diff : versions.versions[shown].diffs) {
    file_diff(column, diff, std::exchange(buttons, {}), navigation, split);
  }
}

void tempting_fixes(Column& column, const evidence::block::TemptingFixes& tempting, float split) {
  paragraph(column, tempting.title, {Font::heading});
  for (const TemptingEntry& entry : tempting.entries) {
    column.gap(&entry == tempting.entries.data() ? 14 : 16);
    tempting_fix(column, entry, split);
  }
}

}  // namespace casebook::viewer
