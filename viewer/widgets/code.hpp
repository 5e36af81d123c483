#pragma once

#include <span>
#include <string_view>

#include "viewer/state/line_breaks.hpp"
#include "viewer/widgets/ui.hpp"

namespace casebook::viewer {

/// The opacity of the band behind a marked line.
inline constexpr float strong_tint = 0.14F;

/// One line of source, and how it stands out.
struct CodeRow {
  const evidence::CodeLine* code = nullptr;
  std::string_view number;
  Color tint = 0;
  bool strong = true;
  float least_height = 0;
  CodePiece emphasis;  ///< gets more of the tint
};

/// From the column's left edge to where the code begins.
float gutter_width(const Ui& ui);

/// Draws the line in its colours. A long one is wrapped, so that nothing is clipped.
/// `text_end` is set to where its last row of text ends.
Rect code_row(Column& column, const CodeRow& row, float* text_end = nullptr);

/// The row that stands for hidden lines.
void fold_row(Column& column, std::string_view label, const Request& open);

/// A tab for each file, whose press posts `choose` with that file's index as its number. Where they
/// do not all fit, arrows lead to the others. Returns where they end.
float file_tabs(const Column& column, const Rect& row, std::span<const evidence::SourceView> files,
                std::size_t chosen, Action choose);

/// A file's name and a remark, above its code. Returns where the name ends.
float file_heading(const Column& column, const Rect& row, std::string_view name,
                   std::string_view remark);

}  // namespace casebook::viewer
