#include "support/line_diff.hpp"

#include <algorithm>
#include <cstdint>
#include <unordered_map>

namespace casebook {
namespace {

using Stretch = std::span<const std::string_view>;

/// The longest common subsequence, by a table of all pairs.
void add_by_table(Stretch left, Stretch right, LinePair start, std::vector<LinePair>& pairs) {
  const std::size_t width = right.size() + 1;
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
  for (std::size_t l = 0, r = 0; l < left.size() && r < right.size();) {
    if (left[l] == right[r]) {
      pairs.emplace_back(start.first + l++, start.second + r++);
    } else {
      ++(at(l + 1, r) >= at(l, r + 1) ? l : r);
    }
  }
}

/// Of the lines that each side has once, the most that stand in the same order on both.
std::vector<LinePair> anchor_lines(Stretch left, Stretch right) {
  struct Seen {
    std::size_t on_left = 0;
    std::size_t on_right = 0;
    std::size_t last_right = 0;
  };
  std::unordered_map<std::string_view, Seen> seen;
  for (const std::string_view line : left) ++seen[line].on_left;
  for (std::size_t r = 0; r < right.size(); ++r) {
    Seen& line = seen[right[r]];
    ++line.on_right;
    line.last_right = r;
  }

  constexpr std::size_t no_link = SIZE_MAX;
  struct Link {
    LinePair pair;
    std::size_t before = no_link;
  };
  std::vector<Link> links;
  std::vector<std::size_t> ends;  // of the best chain of each length
  for (std::size_t l = 0; l < left.size(); ++l) {
    const Seen& line = seen[left[l]];
    if (line.on_left != 1 || line.on_right != 1) continue;
    const auto end = std::partition_point(ends.begin(), ends.end(), [&](std::size_t link) {
      return links[link].pair.second < line.last_right;
    });
    links.push_back({{l, line.last_right}, end == ends.begin() ? no_link : end[-1]});
    (end == ends.end() ? ends.emplace_back() : *end) = links.size() - 1;
  }
  std::vector<LinePair> anchors(ends.size());
  std::size_t link = ends.empty() ? no_link : ends.back();
  for (std::size_t place = anchors.size(); place-- > 0; link = links[link].before) {
    anchors[place] = links[link].pair;
  }
  return anchors;
}

void add_common(Stretch left, Stretch right, LinePair start, int depth,
                std::vector<LinePair>& pairs) {
  constexpr std::size_t largest_table = 1 << 20;
  constexpr int deepest = 8;
  if (left.empty() || right.empty()) return;
  if ((left.size() + 1) * (right.size() + 1) <= largest_table) {
    return add_by_table(left, right, start, pairs);
  }
  if (depth == deepest) return;

  const std::size_t shorter = std::min(left.size(), right.size());
  std::size_t head = 0;
  for (; head < shorter && left[head] == right[head]; ++head) {
    pairs.emplace_back(start.first++, start.second++);
  }
  std::size_t tail = 0;
  while (head + tail < shorter && left[left.size() - 1 - tail] == right[right.size() - 1 - tail]) {
    ++tail;
  }
  left = left.subspan(head, left.size() - head - tail);
  right = right.subspan(head, right.size() - head - tail);

  LinePair done;
  const auto add_up_to = [&](LinePair end) {
    add_common(left.first(end.first).subspan(done.first),
               right.first(end.second).subspan(done.second),
               {start.first + done.first, start.second + done.second}, depth + 1, pairs);
  };
  for (const LinePair& anchor : anchor_lines(left, right)) {
    add_up_to(anchor);
    pairs.emplace_back(start.first + anchor.first, start.second + anchor.second);
    done = {anchor.first + 1, anchor.second + 1};
  }
  add_up_to({left.size(), right.size()});
  for (std::size_t line = 0; line < tail; ++line) {
    pairs.emplace_back(start.first + left.size() + line, start.second + right.size() + line);
  }
}

}  // namespace

std::vector<LinePair> common_lines(Stretch left, Stretch right) {
  std::vector<LinePair> pairs;
  add_common(left, right, {}, 0, pairs);
  return pairs;
}

}  // namespace casebook
