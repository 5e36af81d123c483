#include "evidence/render/text_art.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace casebook::evidence {
namespace {

constexpr int art_width = 72;

int art_column(double position) {
  return static_cast<int>(std::lround(position * (art_width - 1)));
}

/// Centred on the position, as far as the edges allow.
void put_centred(std::string& row, double position, const std::string& text) {
  const int length = std::min(static_cast<int>(text.size()), art_width);
  row.replace(std::clamp(art_column(position) - length / 2, 0, art_width - length), length, text, 0,
              length);
}

}  // namespace

std::vector<std::string> address_art(const AddressPicture& picture) {
  const std::string blank(art_width, ' ');
  std::string above = blank;
  std::string axis(art_width, '-');
  std::string below = blank;
  const int begin = art_column(picture.allocation_begin);
  const int end = art_column(picture.allocation_end);
  std::fill(axis.begin() + begin, axis.begin() + end, '=');
  for (const AddressPicture::Tick& tick : picture.ticks) {
    axis[art_column(tick.position)] = '+';
    put_centred(below, tick.position, tick.label);
  }
  axis[begin] = '[';
  axis[end] = ']';
  axis[art_column(picture.address)] = 'X';
  put_centred(above, picture.address, picture.address_label);
  put_centred(below, (picture.allocation_begin + picture.allocation_end) / 2,
              picture.allocation_label);
  for (std::string* row : {&above, &below}) row->erase(row->find_last_not_of(' ') + 1);
  return {above, axis, below};
}

std::vector<std::string> cell_art(const CellMap& map) {
  std::vector<std::string> rows(map.rows);
  for (std::size_t cell = 0; cell < map.counts.size(); ++cell) {
    if (!map.labels[cell].empty()) rows[cell / map.columns] += map.counts[cell] > 0 ? 'X' : '.';
  }
  return rows;
}

std::vector<std::string> patch_art(std::span<const DiffLine> lines) {
  std::vector<std::string> rows;
  for (const DiffLine& line : lines) {
    rows.push_back(
        line.change == Change::absent ? "@@" : change_sign(line.change) + plain_text(line.code));
  }
  return rows;
}

std::vector<std::string> stack_lines(const Stack& stack) {
  std::vector<std::string> lines;
  lines.reserve(stack.frames.size());
  for (const FrameView& frame : stack.frames) {
    lines.push_back((frame.is_user_frame ? "> " : "  ") + frame_line(frame));
  }
  return lines;
}

std::string cell_caption(const CellMap& map) { return map.title + ": " + map.caption; }

std::string newer_text(const Diff& diff) {
  std::string text;
  for (const DiffRow& row : diff.rows) {
    if (row.right.change != Change::absent) text += plain_text(row.right.code) + '\n';
  }
  return text;
}

std::string diff_caption(const Diff& diff) {
  if (diff.left_title == diff.right_title) return fmt::format("In {}:", diff.left_title);
  return fmt::format("From {} to {}:", diff.left_title, diff.right_title);
}

std::string item_lead(const markdown::Block& item) {
  const std::string marker = item.marker.substr(is_nested(item) ? 1 : 0);
  return (is_nested(item) ? "    " : "") + (marker == "* " ? "- " : marker);
}

std::string frame_line(const FrameView& frame) {
  const std::string& where = frame.place.text.empty() ? frame.module : frame.place.text;
  return where.empty() ? frame.function : fmt::format("{} in {}", frame.function, where);
}

std::string value_line(const ValueView& value) {
  const std::string truth =
      value.true_value ? fmt::format(" ({} {})", true_value_label, *value.true_value) : "";
  return fmt::format("{} = {}{}", value.name, value.text, truth);
}

char change_sign(Change change) {
  return change == Change::added ? '+' : change == Change::removed ? '-' : ' ';
}

}  // namespace casebook::evidence
