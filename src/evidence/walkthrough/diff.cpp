#include "evidence/walkthrough/diff.hpp"

#include <algorithm>

#include "support/line_diff.hpp"
#include "support/text.hpp"

namespace casebook::evidence {
namespace {

void mark_context(std::vector<DiffRow>& rows) {
  constexpr std::size_t context = 3;
  for (std::size_t index = 0; index < rows.size(); ++index) {
    if (rows[index].left.change == Change::same) continue;
    const std::size_t end = std::min(index + context + 1, rows.size());
    for (std::size_t near = index - std::min(index, context); near < end; ++near) {
      rows[near].near_change = true;
    }
  }
}

DiffLine shown_line(const Patch::Line& line, int number) {
  const Change change = line.kind == Patch::Line::Kind::added     ? Change::added
                        : line.kind == Patch::Line::Kind::removed ? Change::removed
                                                                  : Change::same;
  const std::vector<CodeLine> code = highlight(line.text);
  return {change, number, code.empty() ? CodeLine{} : code.front()};
}

}  // namespace

Diff side_by_side(const SourceFile& before, const SourceFile& after) {
  const std::vector<CodeLine> left = highlight(before.text);
  const std::vector<CodeLine> right = highlight(after.text);
  std::vector<LinePair> pairs = common_lines(split_lines(before.text), split_lines(after.text));
  // A file that is only a byte-order mark has one line of text and none of code.
  std::erase_if(pairs,
                [&](LinePair p) { return p.first >= left.size() || p.second >= right.size(); });
  pairs.emplace_back(left.size(), right.size());
  const auto take = [](const std::vector<CodeLine>& lines, std::size_t& next, Change change) {
    ++next;
    return DiffLine{change, static_cast<int>(next), lines[next - 1]};
  };
  Diff diff{.left_title = printable_line(before.name), .right_title = printable_line(after.name)};
  std::size_t l = 0;
  std::size_t r = 0;
  for (const auto& [same_left, same_right] : pairs) {
    while (l < same_left || r < same_right) {
      diff.rows.push_back({l < same_left ? take(left, l, Change::removed) : DiffLine{},
                           r < same_right ? take(right, r, Change::added) : DiffLine{}});
    }
    if (l < left.size()) {
      diff.rows.push_back({take(left, l, Change::same), take(right, r, Change::same)});
    }
  }
  mark_context(diff.rows);
  return diff;
}

Diff side_by_side(const FilePatch& change) {
  const std::string title = change.file.empty() ? "the patched file" : printable_line(change.file);
  Diff diff{title, title};
  for (const Patch::Hunk& hunk : change.patch.hunks) {
    if (!diff.rows.empty()) diff.rows.emplace_back();
    int old_number = hunk.first_line;
    int new_number = hunk.first_new_line;
    std::size_t unfilled = diff.rows.size();  // the first row with room for an added line
    for (const Patch::Line& line : hunk.lines) {
      if (line.kind == Patch::Line::Kind::removed) {
        diff.rows.push_back({shown_line(line, old_number++), {}, true});
        continue;
      }
      if (line.kind != Patch::Line::Kind::added) {
        unfilled = diff.rows.size();
        diff.rows.push_back({shown_line(line, old_number++), {}, true});
      }
      if (unfilled == diff.rows.size()) diff.rows.push_back({.near_change = true});
      diff.rows[unfilled++].right = shown_line(line, new_number++);
    }
  }
  return diff;
}

std::optional<CutDiff> cut_short(const Diff& diff, std::size_t most_rows) {
  auto end = diff.rows.begin();
  for (std::size_t kept = 0; end != diff.rows.end() && kept < most_rows; ++end) {
    if (end->near_change) ++kept;
  }
  CutDiff cut;
  for (auto row = end; row != diff.rows.end(); ++row) {
    if (row->right.change == Change::added) ++cut.added;
    if (row->left.change == Change::removed) ++cut.removed;
  }
  if (cut.added + cut.removed == 0) return std::nullopt;
  cut.start = {diff.left_title, diff.right_title, {diff.rows.begin(), end}};
  return cut;
}

std::vector<DiffLine> patch_lines(const Patch& patch) {
  std::vector<DiffLine> lines;
  for (const Patch::Hunk& hunk : patch.hunks) {
    if (!lines.empty()) lines.emplace_back();
    int number = hunk.first_line;
    for (const Patch::Line& line : hunk.lines) {
      lines.push_back(shown_line(line, line.kind == Patch::Line::Kind::added ? 0 : number++));
    }
  }
  return lines;
}

std::vector<DiffLine> unified(const Diff& diff) {
  std::vector<DiffLine> lines;
  std::vector<DiffLine> added;
  bool gap = false;
  for (const DiffRow& row : diff.rows) {
    if (row.left.change == Change::same || !row.near_change) {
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
