#include "evidence/walkthrough/fix_page.hpp"

#include <algorithm>

#include "evidence/walkthrough/wording.hpp"
#include "support/patch.hpp"
#include "support/text.hpp"

namespace casebook::evidence {
namespace {

using LinePair = std::pair<std::size_t, std::size_t>;

/// The longest common subsequence. Files too large for its table count as having nothing in common.
std::vector<LinePair> common_lines(const std::vector<std::string_view>& left,
                                   const std::vector<std::string_view>& right) {
  constexpr std::size_t largest_table = 1 << 24;
  const std::size_t width = right.size() + 1;
  if ((left.size() + 1) * width > largest_table) return {};
  std::vector<std::uint16_t> length((left.size() + 1) * width);
  const auto at = [&](std::size_t l, std::size_t r) -> std::uint16_t& {
    return length[l * width + r];
  };
  for (std::size_t l = left.size(); l-- > 0;) {
    for (std::size_t r = right.size(); r-- > 0;) {
      at(l, r) = left[l] == right[r] ? static_cast<std::uint16_t>(at(l + 1, r + 1) + 1)
                                     : std::max(at(l + 1, r), at(l, r + 1));
    }
  }
  std::vector<LinePair> pairs;
  for (std::size_t l = 0, r = 0; l < left.size() && r < right.size();) {
    if (left[l] == right[r]) {
      pairs.emplace_back(l++, r++);
    } else {
      ++(at(l + 1, r) >= at(l, r + 1) ? l : r);
    }
  }
  return pairs;
}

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

Diff side_by_side(const SourceFile& broken, const SourceFile& other) {
  const std::vector<CodeLine> left = highlight(broken.text);
  const std::vector<CodeLine> right = highlight(other.text);
  std::vector<LinePair> pairs = common_lines(split_lines(broken.text), split_lines(other.text));
  // A file that is only a byte-order mark has one line of text and none of code.
  std::erase_if(pairs,
                [&](LinePair p) { return p.first >= left.size() || p.second >= right.size(); });
  pairs.emplace_back(left.size(), right.size());
  const auto take = [](const std::vector<CodeLine>& lines, std::size_t& next, Change change) {
    ++next;
    return DiffLine{change, static_cast<int>(next), lines[next - 1]};
  };
  Diff diff{.left_title = printable_line(broken.name), .right_title = printable_line(other.name)};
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

/// Numbered as in the broken file, so an added line has no number.
std::vector<DiffLine> patch_lines(const Patch& patch) {
  std::vector<DiffLine> lines;
  for (const Patch::Hunk& hunk : patch.hunks) {
    if (!lines.empty()) lines.emplace_back();
    int number = hunk.first_line;
    for (const Patch::Line& line : hunk.lines) {
      const Change change = line.kind == Patch::Line::Kind::added     ? Change::added
                            : line.kind == Patch::Line::Kind::removed ? Change::removed
                                                                      : Change::same;
      const std::vector<CodeLine> code = highlight(line.text);
      lines.push_back({change, change == Change::added ? 0 : number++,
                       code.empty() ? CodeLine{} : code.front()});
    }
  }
  return lines;
}

TemptingFix tempting_fix(const Patch& patch) {
  TemptingFix fix{.title = printable_line(patch.title), .patch = patch_lines(patch)};
  for (const std::string& paragraph : paragraphs(patch.reason)) {
    fix.reason += (fix.reason.empty() ? "" : " ") + paragraph;
  }
  return fix;
}

}  // namespace

FixPage make_fix_page(const FixMaterial& material) {
  FixPage page{.fixed = side_by_side(material.broken, material.fixed)};
  if (material.learner && split_lines(*material.learner) != split_lines(material.broken.text)) {
    page.learner = side_by_side(material.broken, {"your version", *material.learner});
  }
  for (const std::string& patch : material.wrong_patches) {
    page.tempting.push_back(tempting_fix(read_patch(patch)));
  }
  return page;
}

}  // namespace casebook::evidence
